package launch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tile"
)

// StrayStore is the cause of a failure outside the elements that a program stores.
const StrayStore = "an element that no work-item stores has changed"

// Expect computes the expected results of a job (a generated kernel with its launch). It runs the kernel in an
// interpreter on the host, with the arithmetic of the device under test.
func Expect(t *harness.T, j Job) *tile.Result {
	model := Model(t.Device())
	model.Relaxed = t.Settings().Relaxations()
	return harness.Must(model.Run(j.Program, j.Launch))
}

// Run builds a job's kernel alone and runs it; see [Execute].
func Run(t *harness.T, j Job, m harness.BuildMode) [][]byte {
	SaveForShrinking(t, j, m)
	k := harness.Must(j.Emit())
	t.Require(buildNeeds(j.Program, k)...)
	return Execute(t, harness.Must(t.ProgramAs(m, k.Source, options(t.Device(), j.Program))), k, j)
}

// SaveForShrinking saves a job and its build mode for `clconform repro` to shrink, if the run asks for that. The file
// is a program in the fuzzer's format 1.
func SaveForShrinking(t *harness.T, j Job, m harness.BuildMode) {
	if s := t.Settings(); s.JobFile != "" && !t.Failed() {
		saved := harness.Must(json.Marshal(struct {
			Job
			Build harness.BuildMode
		}{j, cmp.Or(m, s.Build)}))
		harness.Do(os.WriteFile(s.JobFile, saved, 0o600))
	}
}

// Check runs a job and compares its tensors (the kernel's buffers and images) with the interpreter's. It skips a job
// that exceeds the device's features or limits.
func Check(t *harness.T, j Job, m harness.BuildMode) {
	t.Require(j.needs()...)
	// A device may pad structs more than the interpreter assumes. That is a warning, and the job cannot be checked.
	if buildLayoutQueries(t, m, j.Program).padsMore(t, j.Program) {
		return
	}
	want := Expect(t, j)
	Compare(t, j, want, Run(t, j, m))
}

// Compare checks every element of the tensors that [Execute] returned, including those that no work-item stores.
func Compare(t *harness.T, j Job, want *tile.Result, seen [][]byte) {
	t.DespiteRelaxations(func() { compare(t, j, want, seen) })
}

func compare(t *harness.T, j Job, want *tile.Result, seen [][]byte) {
	relaxed := t.Settings().Relaxations()
	for tensor, values := range want.Tensors {
		a := j.Program.Tensors[tensor]
		wrongResult := "wrong " + a.Type.String() + " result"
		for i, v := range values {
			if want.Unspecified(tensor, i) {
				continue
			}
			if a.Type.Accepts(v, a.Type.Get(seen[tensor], i)) {
				t.Right(1)
				continue
			}
			got := harness.Values{
				Scalar: harness.ScalarOf(a.Type.Number()), Seen: seen[tensor][i*a.Type.Size():][:a.Type.Size()],
				Want: [][]harness.Range{{acceptable(a.Type, v)}},
			}
			if got.Holds() { // an interval of several numbers accepts a zero of either sign
				t.Right(1)
				continue
			}
			explain := func(cause string) harness.Check {
				where := position(a, j.Tensors[tensor], i)
				if want.Written[tensor][i] && j.Explain != nil {
					where += "\n" + j.Explain(tensor, i)
				}
				return harness.Check{Cause: cause, Where: where, Got: got}
			}
			assumes := want.Assumes(tensor, i)
			// The relaxations also apply to a value that is only loaded and stored.
			if want.Written[tensor][i] && a.Type.IsFloat() && relaxed.Affect(a.Type.Format(), v.Float) {
				assumes |= tile.StrictArithmetic
			}
			switch warning := warningCause(t.Device(), assumes); {
			case warning != "":
				// Inside Advise, a wrong value is only a warning.
				t.Advise(func() { t.Wrong(func() harness.Check { return explain(warning) }) })
			case want.Written[tensor][i]:
				t.WrongBy(wrongResult, func() harness.Check { return explain(wrongResult) })
			default:
				t.WrongBy(StrayStore, func() harness.Check { return explain(StrayStore) })
			}
		}
	}
}

// warningCause gives the cause of a warning if an expected value depends on behaviour that the device's version of
// OpenCL does not require. Otherwise it gives an empty string. A SYCL device is nil.
func warningCause(d *cl.Device, assumes tile.Assumption) string {
	switch {
	case assumes&tile.StrictArithmetic != 0:
		return "a result differs, but it assumes arithmetic that the build options have relaxed"
	case assumes&tile.OpenCLAccuracy != 0:
		return "a result differs, but it assumes the accuracy that OpenCL demands of a function or a division"
	case assumes&tile.NaNSaturatesToZero != 0 && d != nil && d.Version < 310:
		return "a result differs, but it assumes that a saturating conversion turns NaN into 0"
	case assumes&tile.NarrowVectorsWrap != 0:
		return "a result differs, but it assumes that char and short vectors wrap on overflow"
	}
	return ""
}

func acceptable(t tile.Type, v tile.Value) harness.Range {
	f := v.Float
	if !t.IsFloat() || !f.NaN && t.Accepts(t.Value(t.Bits(v)), v) {
		return harness.Bits(t.Bits(v))
	}
	return harness.Range{Lo: f.Lo, Hi: f.Hi, NaN: f.NaN}
}

func position(a tile.Argument, n tile.Tensor, index int) string {
	var at [4]int
	rest := index*a.Type.Size() - n.Offset
	for d := len(at) - 1; d >= 0; d-- {
		if n.Dims[d] > 1 && n.Strides[d] > 0 || d == 0 {
			at[d], rest = rest/n.Strides[d], rest%n.Strides[d]
		}
	}
	return fmt.Sprintf("tensor %s, x=%d y=%d z=%d batch=%d", a.Name, at[0], at[1], at[2], at[3])
}
