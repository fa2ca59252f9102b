package syclkernel

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/plain"
	"clconform/reference/tile"
	"clconform/suites/internal/sycl"
)

// This file makes the reproducer of a failure: one C++ file with the kernel, its inputs and the check that failed.

var (
	//go:embed repro.cpp.txt
	reproText     string
	reproTemplate = template.Must(template.New("repro").
			Funcs(template.FuncMap{"bytes": byteList, "float": floatLiteral}).Parse(reproText))
)

// byteList leaves out the zeros at the end.
func byteList(data []byte) string {
	const perLine = 32
	var lines []string
	for line := range slices.Chunk(bytes.TrimRight(data, "\x00"), perLine) {
		lines = append(lines, strings.ReplaceAll(strings.Trim(fmt.Sprint(line), "[]"), " ", ","))
	}
	return strings.Join(lines, ",\n  ")
}

func floatLiteral(x float64) string {
	if math.IsInf(x, 0) {
		return fmt.Sprintf("%+.0f * INFINITY", math.Copysign(1, x))
	}
	return strconv.FormatFloat(x, 'x', -1, 64)
}

// argument is an argument of the kernel in a reproducer.
type argument struct {
	Name   string
	Memory bool
	Data   []byte
	Value  int
}

// wrongValue is the element that a reproducer checks.
type wrongValue struct {
	Argument, Offset  int
	Bits, Type        string // its C++ types
	Range             harness.Range
	Where, Acceptable string
}

// locate finds the value of a failed check among the tensors that the kernel left. It returns nil for another check.
func (k Kernel) locate(check harness.Check, seen [][]byte) *wrongValue {
	values, ok := check.Got.(harness.Values)
	if !ok {
		return nil
	}
	for number, a := range k.code.Arguments {
		offset := int(cl.Address(values.Seen) - cl.Address(seen[a.Tensor]))
		if !a.Memory || offset < 0 || offset >= len(seen[a.Tensor]) {
			continue
		}
		t := k.Program.Tensors[a.Tensor].Type
		w := &wrongValue{
			Argument: number, Offset: offset, Bits: fmt.Sprintf("uint%d_t", 8*t.Size()), Type: t.String(),
			Range: values.Want[0][0], Where: strings.Join(strings.Fields(check.Where), " "),
		}
		if t == tile.Half {
			w.Type = "sycl::half"
		}
		_, w.Acceptable = values.Describe()
		return w
	}
	return nil
}

// standalone returns the text of a reproducer. Without a wrong value, it checks only that the kernel builds and runs.
func (k Kernel) standalone(flags string, wrong *wrongValue) []byte {
	var arguments []argument
	for _, a := range k.code.Arguments {
		name, n := k.Program.Tensors[a.Tensor].Name, k.Tensors[a.Tensor]
		if !a.Memory {
			name += " " + a.Component.String()
		}
		arguments = append(arguments, argument{name, a.Memory, n.Data, n.Component(a.Component)})
	}
	reversed := func(size [3]int) string { return fmt.Sprintf("%d, %d, %d", size[2], size[1], size[0]) }
	var text bytes.Buffer
	harness.Do(reproTemplate.Execute(&text, map[string]any{
		"Flags": flags, "Prelude": ckw.SYCLPrelude(), "Source": k.code.Source, "Name": k.code.Name,
		"Arguments": arguments, "Global": reversed(k.Global), "Local": reversed(k.Local), "Wrong": wrong,
	}))
	return text.Bytes()
}

// reproducer's command is a subshell, so that it can be pasted at a prompt.
func (k Kernel) reproducer(t *harness.T, check harness.Check, seen [][]byte) *harness.Export {
	compiler := sycl.Compiler(t)
	flags := plain.Shell(compiler.FlagsFor(programText)...)
	return &harness.Export{
		Files: map[string][]byte{"repro.cpp": k.standalone(plain.Line(flags), k.locate(check, seen))},
		Command: fmt.Sprintf(`(c=%s; c=$(command -v "${SYCL_COMPILER:-$c}") || exit 2; `+
			`"$c" repro.cpp -o repro -Wl,-rpath,"${c%%/*}/../lib" %s || exit 1; `+
			`./repro "$DEVICE" || { test $? = 2 && exit 2; exit 1; })`,
			plain.Shell(filepath.Base(compiler.Path)), flags),
	}
}
