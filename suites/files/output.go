package files

import (
	"bytes"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/userfile"
	"clconform/internal/userfile/piglit"
	"clconform/internal/userfile/rounding"
)

// checkOutput compares an argument's content with its arg_out line. With mustDiffer, at least one value must be wrong.
func checkOutput(t *harness.T, a piglit.Argument, seen []byte, mustDiffer bool) {
	const cause = userfile.WrongResult
	differs := false
	if !mustDiffer && bytes.Equal(seen, a.Content(nil)) {
		t.Right(a.Components())
		return
	}
	for i := range a.Components() {
		got := a.Evidence(seen, i)
		switch holds := got.Holds(); {
		case mustDiffer:
			differs = differs || !holds
		case holds:
			t.Right(1)
		default:
			t.WrongBy(cause, func() harness.Check {
				where := fmt.Sprintf("value %d of argument %s, line %d", i, a.Name, a.Line)
				return harness.Check{Cause: cause, Where: where, Got: got}
			})
		}
	}
	switch {
	case differs:
		t.Right(1)
	case mustDiffer:
		t.Check(harness.Check{
			Cause: "a test passes although the file expects it to fail",
			Where: fmt.Sprintf("argument %s, line %d", a.Name, a.Line),
			Got:   harness.Finding{Seen: "the values that the file lists", Acceptable: "any others"},
		})
	}
}

// checkTrusted compares an argument's content with that of a trusted run. before is its content before the launch.
func checkTrusted(t *harness.T, a piglit.Argument, before, seen []byte) {
	report := func(cause string, tally rounding.Tally) {
		where := fmt.Sprintf("byte %d of argument %s, line %d", tally.Offset, a.Name, a.Line)
		explain := func() harness.Check { return harness.Check{Cause: cause, Where: where, Got: tally.First} }
		for range tally.Count {
			t.WrongBy(cause, explain)
		}
	}
	d := rounding.Compare(a, before, a.Data, seen)
	t.Right(d.Equal)
	if d.Far.Count > a.Trust.Outliers {
		t.Right(d.Near.Count)
		report(userfile.WrongResult, d.Far)
		return
	}
	t.Advise(func() {
		report("a result differs, but rounding can change it that much", d.Far)
		report("a result differs only as floating-point arithmetic may", d.Near)
	})
}

// guardOf returns the guard bytes that follow a buffer's content, so that a kernel that overruns the buffer does not
// damage the worker for other files. They differ for each argument, so that a copy from one guard to another is
// noticed.
func guardOf(a piglit.Argument, size int) []byte {
	return bytes.Repeat([]byte{0xcb + byte(a.Index)}, size)
}

// checkGuard warns if the guard bytes have changed, and asks for a new worker process. It is only a warning, because
// the file's kernel may be at fault as well as the driver.
func checkGuard(t *harness.T, a piglit.Argument, buffer *cl.Mem, guard []byte) {
	seen := make([]byte, len(guard))
	harness.Do(buffer.Read(a.Bytes(), seen))
	if bytes.Equal(seen, guard) {
		return
	}
	t.Spoil()
	t.Advise(func() {
		t.Equal("a kernel writes past the end of a buffer", harness.Uint8, seen, guard, func(i int) string {
			return fmt.Sprintf("byte %d after argument %s, line %d", i, a.Name, a.Line)
		})
	})
}
