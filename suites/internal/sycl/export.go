package sycl

import (
	_ "embed"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	host "clconform/internal/sycl"
	"clconform/internal/text/plain"
	"clconform/reference/numeric"
)

// This file makes the reproducer of a failed SYCL case: the program, its input, and a judge, which is a C function that
// repeats the failed check.

var (
	//go:embed judge.c.txt
	judgeMain string
	//go:embed values.c.txt
	valuesJudge string
)

// replay returns a shell command that builds and runs the program on the first device, or the one that $DEVICE
// names, and then runs the commands in more. It is a subshell, so that it can be pasted at a prompt.
func (r run) replay(more string) *harness.Export { return r.replayUnder("", more) }

// hang returns the reproducer of a request that gets no answer. The command timeout says when it stops the program.
func (r run) hang() *harness.Export { return r.replayUnder(`timeout -v -k 5 "$TIME_LIMIT" `, "") }

func (r run) replayUnder(wrapper, more string) *harness.Export {
	files := host.Sources(r.program)
	files["input"] = r.input
	return &harness.Export{Files: files, Command: fmt.Sprintf(
		`(c=%s; c=$(command -v "${SYCL_COMPILER:-$c}") || exit 2; `+
			`"$c" program.cpp -o program -Wl,-rpath,"${c%%/*}/../lib" %s || exit 1; `+
			`%s./program "$DEVICE" input output || { case $? in %d|%d) exit 2;; esac; exit 1; }%s)`,
		plain.Shell(filepath.Base(r.compiler.Path)), plain.Shell(r.compiler.FlagsFor(r.program)...),
		wrapper, host.DeviceLacks, host.HostLacks, more)}
}

// export returns a reproducer: the replay, followed by a C program that repeats the check on the replay's output.
func (r run) export(check harness.Check) *harness.Export {
	judge := check.Export
	if values, ok := check.Got.(harness.Values); ok && judge == nil {
		judge = judgeOf(values)
	}
	if judge == nil {
		return r.replay("; echo This reproducer cannot judge its output.; exit 2")
	}
	files := map[string][]byte{"judge.c": []byte(strings.Replace(judgeMain, "/* JUDGE */", judge.Judge, 1))}
	command := "; cc judge.c -o judge -lm || exit 2; ./judge"
	for i, data := range judge.Data {
		file, offset := "output", int(cl.Address(data)-cl.Address(r.output))
		if offset < 0 || offset >= len(r.output) {
			file, offset = fmt.Sprint("data", i), 0
			files[file] = data
		}
		command += fmt.Sprintf(" %s %d %d", file, offset, len(data))
	}
	x := r.replay(command)
	maps.Copy(x.Files, files)
	return x
}

// judgeOf returns a judge for a comparison of values. In values.c.txt, kind is 0 for unsigned, 1 for signed and 2 for
// floating-point values.
func judgeOf(v harness.Values) *harness.Export {
	var kind uint64
	if v.Scalar >= harness.Half {
		kind = 2
	} else if v.Scalar >= harness.Int8 {
		kind = 1
	}
	var ranges []uint64
	for _, alternative := range v.Want {
		for _, r := range alternative {
			lo, hi := math.Float64bits(r.Lo), math.Float64bits(r.Hi)
			ranges = append(ranges, lo, hi, numeric.FromBool[uint64](r.NaN), r.Bits, r.Mask)
		}
	}
	typ := []uint64{kind, uint64(v.Scalar.Size())}
	return &harness.Export{Judge: valuesJudge, Data: [][]byte{v.Seen, cl.Bytes(typ), cl.Bytes(ranges)}}
}
