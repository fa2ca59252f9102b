package repro

import (
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/text/plain"
)

// finalCheck is the check with which a reproducer (a C program that repeats a case's calls) ends. The C functions that
// it calls, such as judge_values, are in repro.c.tmpl.
type finalCheck struct {
	Steps      int      // how many steps (recorded calls) lead up to it
	LastStatus bool     // it is about the last step's status, so that step may fail
	Captures   bool     // it is about what the kernels print
	Unjudged   bool     // the reproducer cannot repeat it, and only prints what the suite saw
	Judge      string   // C source, outside any function
	Statements []string // they end by returning the exit status
	Files      []string

	At       string // a line on the inputs that led to the values, if it is about values
	WordSize int    // of those values

	Command string // if set, it runs the reproducer, and of the other fields only Files is used
}

// Conclude records the check that the reproducer is to end with, in place of any earlier one.
func (r *Recorder) Conclude(check harness.Check) {
	final := finalCheck{Steps: len(r.steps)}
	s := new(step) // collects files
	switch got := check.Got.(type) {
	case harness.Values:
		r.values(&final, got)
	case harness.Status:
		r.status(&final, got)
	case harness.Breached:
		r.overrun(&final, got.Breach)
	case harness.Printed:
		lines := make([]string, len(got.Want))
		for i, line := range got.Want {
			lines[i] = plain.C(line)
		}
		final.Captures = true
		final.Statements = []string{fmt.Sprintf("return judge_printed(POINTERS(%s, NULL));", strings.Join(lines, ", "))}
	}
	if check.Export != nil {
		final = r.exported(s, check.Export)
	}
	if got, ok := check.Got.(harness.Values); ok {
		final.WordSize = got.Scalar.Size()
		if where, _, _ := strings.Cut(check.Where, "\n"); where != "" {
			final.At = "at: " + plain.Cut(plain.Line(where), 300)
		}
	}
	final.Files = append(final.Files, s.Files...)
	if final.Statements == nil && final.Command == "" {
		seen, acceptable := check.Got.Describe()
		final.Unjudged = true
		final.Statements = []string{fmt.Sprintf("return cannot_judge(%s, %s);", plain.C(seen), plain.C(acceptable))}
	}
	text, err := json.Marshal(final)
	r.fail(err)
	r.save(finalCheckFile, text)
}

func (r *Recorder) values(final *finalCheck, v harness.Values) {
	seen, ok := r.locate(v.Seen)
	if !ok {
		return
	}
	kind := "UNSIGNED"
	if v.Scalar >= harness.Half {
		kind = "FLOATING"
	} else if v.Scalar >= harness.Int8 {
		kind = "SIGNED"
	}
	final.Statements = []string{"static const struct range acceptable[] = {"}
	if runtime.GOOS == "windows" { // MSVC's NAN is not a constant in every version
		final.Statements = []string{"const struct range acceptable[] = {"}
	}
	for _, alternative := range v.Want {
		for _, want := range alternative {
			final.Statements = append(final.Statements, "\t{"+rangeFields(want, v.Scalar)+"},")
		}
	}
	const judge = "return judge_values(%s, %s, %d, %d, acceptable, %d);"
	size := v.Scalar.Size()
	final.Statements = append(final.Statements, "};",
		fmt.Sprintf(judge, seen, kind, size, len(v.Seen)/size, len(v.Want)))
}

// rangeFields initialises a struct range.
func rangeFields(want harness.Range, s harness.Scalar) string {
	switch {
	case want.Following != 0 && runtime.GOOS == "windows": // there a long double cannot hold every 64-bit integer
		return fmt.Sprintf(".bits = %#xu, .following = %du", want.Bits, want.Following)
	case want.Following != 0:
		return fmt.Sprintf(".lo = %s, .hi = %s", integer(want.Bits, s), integer(want.Bits+want.Following, s))
	case want.Mask != 0:
		return fmt.Sprintf(".bits = %#xu, .mask = %#xu", want.Bits, want.Mask&(math.MaxUint64>>(64-8*s.Size())))
	}
	fields := fmt.Sprintf(".lo = %s, .hi = %s", double(want.Lo), double(want.Hi))
	if want.NaN {
		fields += ", .nan = 1"
	}
	return fields
}

// integer returns a C constant of type long double for the integer of type s that has these bits.
func integer(bits uint64, s harness.Scalar) string {
	unused := 64 - 8*s.Size()
	if s >= harness.Int8 {
		return fmt.Sprintf("%d.0L", int64(bits)<<unused>>unused)
	}
	return fmt.Sprintf("%d.0L", bits<<unused>>unused)
}

// overrun repeats the call that wrote outside its memory, with guard bytes around that memory.
func (r *Recorder) overrun(final *finalCheck, breach *cl.Breach) {
	for i, s := range slices.Backward(r.steps) {
		argument, ok := s.blocks[breach.Overrun]
		if !ok {
			continue
		}
		size, skew := len(breach.Overrun.Bytes), cl.Address(breach.Overrun.Bytes)%4096
		args := slices.Clone(s.args)
		args[argument] = "memory"
		final.Steps, final.Statements = i, slices.Concat(s.Prepare, []string{
			fmt.Sprintf("void *memory = guarded(%d, %d);", size, skew),
			fmt.Sprintf("%s(%s);", s.function, strings.Join(args, ", ")),
			fmt.Sprintf("return judge_guards(memory, %d);", size),
		})
		final.Files = s.Files
		return
	}
}

var specials = strings.NewReplacer("+Inf", "INFINITY", "-Inf", "-INFINITY", "NaN", "NAN")

func double(v float64) string { return specials.Replace(fmt.Sprintf("%.17g", v)) }

// status ends the reproducer at the latest call that gave the wrong status.
func (r *Recorder) status(final *finalCheck, got harness.Status) {
	for i, s := range slices.Backward(r.steps) {
		if got.Err != nil && (s.Func != got.Err.Func || s.Code != got.Err.Code) {
			continue
		}
		codes, want := make([]string, len(got.Want)), "NULL"
		for j, code := range got.Want {
			codes[j] = constantText(api.Status, uint64(code))
		}
		if len(codes) > 0 {
			want = fmt.Sprintf("(cl_int[]){%s}", strings.Join(codes, ", "))
		}
		if s.Result != "" && s.Func != "clLinkProgram" { // that may return a program with its error
			final.Statements = []string{fmt.Sprintf("if (mismatched(%s)) return FAULT;", s.Result)}
		}
		_, acceptable := got.Describe()
		final.Steps, final.LastStatus = i+1, true
		final.Statements = append(final.Statements, fmt.Sprintf("return judge_status(%s, %s, %d, %s);",
			plain.C(string(s.Func)), want, len(codes), plain.C(acceptable)))
		return
	}
}

// exported makes the final check from C code or a command that the test has supplied itself.
func (r *Recorder) exported(s *step, x *harness.Export) finalCheck {
	if x.Command != "" {
		for name, content := range x.Files {
			r.file(s, name, content)
		}
		return finalCheck{Command: x.Command}
	}
	data, sizes := make([]string, len(x.Data)), make([]string, len(x.Data))
	for i, b := range x.Data {
		if g, offset := r.find(b); g != nil {
			data[i] = g.at(offset)
		} else {
			data[i] = r.pointer(s, cl.Data(b).Block)
		}
		sizes[i] = fmt.Sprint(len(b))
	}
	call := fmt.Sprintf("return judge(POINTERS(%s), (size_t[]){%s});",
		strings.Join(append(data, "NULL"), ", "), strings.Join(append(sizes, "0"), ", "))
	return finalCheck{Steps: len(r.steps), Judge: x.Judge, Statements: append(s.Prepare, call)}
}
