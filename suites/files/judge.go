package files

import (
	"bytes"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/files/internal/piglit"
)

// judge holds what an argument holds against what its line expects. With mustDiffer, some value must be wrong.
func judge(t *harness.T, a piglit.Argument, seen []byte, mustDiffer bool) {
	const cause = "wrong result"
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
				where := fmt.Sprintf("value %d of argument %d, line %d", i, a.Index, a.Line)
				return harness.Check{Cause: cause, Where: where, Got: got}
			})
		}
	}
	switch {
	case differs:
		t.Right(1)
	case mustDiffer:
		t.Check(harness.Check{
			Cause: "a test passes that must fail", Where: fmt.Sprintf("argument %d, line %d", a.Index, a.Line),
			Got: harness.Finding{Seen: "the values that the file lists", Acceptable: "any others"},
		})
	}
}

// guardOf is what follows a buffer's content, so that a kernel which overruns it does not damage the worker for other
// files. It is different for each argument, so that a copy from one guard to another shows.
func guardOf(a piglit.Argument, size int) []byte {
	return bytes.Repeat([]byte{0xcb + byte(a.Index)}, size)
}

// judgeGuard only warns, since the file's kernel may be at fault as well as the driver.
func judgeGuard(t *harness.T, a piglit.Argument, buffer *cl.Mem, guard []byte) {
	seen := make([]byte, len(guard))
	if harness.Do(buffer.Read(a.Bytes(), seen)); bytes.Equal(seen, guard) {
		return
	}
	t.Spoil()
	t.Advise(func() {
		t.Equal("a kernel writes past the end of a buffer", harness.Uint8, seen, guard, func(i int) string {
			return fmt.Sprintf("byte %d after argument %d, line %d", i, a.Index, a.Line)
		})
	})
}
