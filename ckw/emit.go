package ckw

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"clconform/reference/tile"
)

// Kernel is emitted OpenCL C 1.2. The sources of kernels with different names
// can be joined into one program.
type Kernel struct {
	Name      string // of the kernel function: the program's name after "ckw_"
	Source    string
	Arguments []Argument // to bind, in order
}

// Argument is one parameter of an emitted kernel. Only what the kernel uses is one.
type Argument struct {
	Tensor int // the tensor's number
	// Memory marks the tensor's buffer or image. Any other argument is a cl_int
	// that holds Component.
	Memory    bool
	Component tile.Component
}

type emitter struct {
	*tile.Program
	body      strings.Builder
	depth     int
	variables map[int]bool
	arguments map[Argument]bool
	stored    map[int]bool
	half      bool
}

// Emit turns a program into OpenCL C, or says why it is not valid.
func Emit(p *tile.Program) (*Kernel, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	e := &emitter{Program: p, variables: map[int]bool{}, arguments: map[Argument]bool{}, stored: map[int]bool{}}
	e.block(p.Body)
	k := &Kernel{Name: "ckw_" + p.Name}
	k.Arguments = slices.SortedFunc(maps.Keys(e.arguments), func(a, b Argument) int {
		if a.Tensor == b.Tensor && a.Memory != b.Memory {
			return map[bool]int{true: -1, false: 1}[a.Memory]
		}
		return cmp.Or(a.Tensor-b.Tensor, cmp.Compare(a.Component, b.Component))
	})
	declarations := e.declarations()
	source := "#pragma OPENCL FP_CONTRACT OFF\n"
	if e.half {
		source += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	}
	k.Source = fmt.Sprintf("%s\nkernel void %s(%s)\n{\n%s%s}\n", source, k.Name, e.parameters(k.Arguments), declarations, &e.body)
	return k, nil
}

func (e *emitter) parameters(arguments []Argument) string {
	var list []string
	for _, a := range arguments {
		kind := "int "
		switch image, stored := e.Tensors[a.Tensor].Image, e.stored[a.Tensor]; {
		case !a.Memory:
		case image && stored:
			kind = "write_only image2d_t "
		case image:
			kind = "read_only image2d_t "
		case stored:
			kind = "global uchar *"
		default:
			kind = "global const uchar *"
		}
		list = append(list, "\n    "+kind+e.argument(a))
	}
	return cmp.Or(strings.Join(list, ","), "void")
}

func (e *emitter) declarations() string {
	var out strings.Builder
	for _, i := range slices.Sorted(maps.Keys(e.variables)) {
		t := e.Tiles[i]
		kind := e.typeName(t.Type, t.Width)
		if t.Kind == tile.Local {
			fmt.Fprintf(&out, "    local %s %s[%d];\n", kind, e.tileName(i), t.Height)
			continue
		}
		if t.Type == tile.Bool && t.Width == 1 {
			kind = "bool"
		}
		names := make([]string, t.Height)
		for r := range names {
			names[r] = e.rowName(i, r)
		}
		fmt.Fprintf(&out, "    %s %s;\n", kind, strings.Join(names, ", "))
	}
	if out.Len() > 0 {
		out.WriteByte('\n')
	}
	return out.String()
}

func (e *emitter) line(format string, args ...any) {
	e.body.WriteString(strings.Repeat("    ", e.depth))
	fmt.Fprintf(&e.body, format+"\n", args...)
}

func (e *emitter) indented(write func()) {
	e.depth++
	write()
	e.depth--
}

func (e *emitter) block(body []tile.Stmt) {
	e.indented(func() {
		for i := range body {
			e.statement(&body[i])
		}
	})
}

func (e *emitter) statement(s *tile.Stmt) {
	switch s.Op {
	case tile.If:
		e.branch(s)
	case tile.For:
		e.line("for (; %s; %s %s= %s) {", e.condition(s), e.place(s.Dst, 0), operators[s.Step], e.row(s.Args[2], 0))
		e.block(s.Body)
		e.line("}")
	case tile.Return:
		e.line("return;")
	case tile.GlobalID, tile.LocalID, tile.GroupID:
		e.line("%s = get_%v(%d);", e.place(s.Dst, 0), s.Op, s.Dim)
	case tile.Barrier:
		e.line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);")
	case tile.MatMul:
		e.matMul(s)
	case tile.Load, tile.Store:
		e.access(s)
	case tile.LoadLocal, tile.StoreLocal:
		e.accessLocal(s)
	case tile.Print:
		e.print(s)
	case tile.Comment:
		e.comment(s.Text)
	case tile.Raw:
		e.raw(s)
	default:
		for r := range s.Dst.Height {
			e.line("%s = %s;", e.place(s.Dst, r), e.expression(s, r))
		}
	}
}

func (e *emitter) condition(s *tile.Stmt) string {
	return e.row(s.Args[0], 0) + " " + operators[s.Compare] + " " + e.row(s.Args[1], 0)
}

func (e *emitter) branch(s *tile.Stmt) {
	e.line("if (%s) {", e.condition(s))
	e.block(s.Body)
	for len(s.Else) == 1 && s.Else[0].Op == tile.If {
		s = &s.Else[0]
		e.line("} else if (%s) {", e.condition(s))
		e.block(s.Body)
	}
	if len(s.Else) > 0 {
		e.line("} else {")
		e.block(s.Else)
	}
	e.line("}")
}

func (e *emitter) matMul(s *tile.Stmt) {
	for y := range s.Dst.Height {
		for x := range s.Dst.Width {
			sum := e.place(columns(s.Dst, x, 1), y)
			for k := range s.Args[0].Width {
				e.line("%s = fma(%s, %s, %[1]s);", sum, e.row(columns(s.Args[0], k, 1), y), e.row(columns(s.Args[1], k, 1), x))
			}
		}
	}
}

func (e *emitter) raw(s *tile.Stmt) {
	for r := range max(1, s.Dst.Height) {
		var pairs []string
		if s.Dst.Height > 0 {
			pairs = []string{"$0", e.place(s.Dst, r)}
		}
		for i, a := range s.Args {
			pairs = append(pairs, "$"+strconv.Itoa(i+1), "("+e.broadcast(a, r, s.Dst.Width)+")")
		}
		for line := range strings.Lines(strings.NewReplacer(pairs...).Replace(s.Text)) {
			e.line("%s", strings.TrimSuffix(line, "\n"))
		}
	}
}

// comment keeps each line of text in a block comment on one line of source, where
// neither a backslash nor a trigraph can splice lines.
func (e *emitter) comment(text string) {
	for line := range strings.Lines(text) {
		quoted := strconv.QuoteToASCII(strings.TrimSuffix(line, "\n"))
		line = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
		for _, pair := range []string{"*/", "/*", "??", "??"} { // twice for overlapping pairs
			line = strings.ReplaceAll(line, pair, pair[:1]+" "+pair[1:])
		}
		e.line("/* %s */", line)
	}
}

func (e *emitter) print(s *tile.Stmt) {
	directives, _ := tile.ParseFormat(s.Text) // the program is valid
	var format, args strings.Builder
	for i, d := range directives {
		format.WriteString(escape(d.Text))
		if d.Verb != 0 {
			format.WriteString(conversion(d, e.TypeOf(s.Args[i]), s.Args[i].Width))
			args.WriteString(", " + e.row(s.Args[i], 0))
		}
	}
	e.line(`printf("%s"%s);`, &format, &args)
}

func conversion(d tile.Directive, t tile.Type, width int) string {
	out := "%" + d.Flags
	if d.Width > 0 {
		out += strconv.Itoa(d.Width)
	}
	if d.Precision >= 0 {
		out += "." + strconv.Itoa(d.Precision)
	}
	length := map[int]string{1: "hh", 2: "h", 4: "hl", 8: "l"}[t.Size()]
	if width > 1 {
		out += "v" + strconv.Itoa(width)
	} else if t.IsFloat() || length == "hl" {
		length = ""
	}
	return out + length + string(d.Verb)
}

// escape spells literal text inside the format string of printf.
func escape(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		switch {
		case c == '%':
			out.WriteString("%%")
		case c == '\n':
			out.WriteString(`\n`)
		case c == '"' || c == '\\' || c == '?':
			out.WriteString(`\` + string(c))
		case c < ' ' || c > '~':
			fmt.Fprintf(&out, `\%03o`, c)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}
