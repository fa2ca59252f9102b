package launch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tile"
)

// StrayStore is the cause of a failure outside the elements that a program stores.
const StrayStore = "an element that no work-item stores has changed"

// Expect interprets a job for the device under test.
func Expect(t *harness.T, j Job) *tile.Result {
	return harness.Must(Model(t.Device()).Run(j.Program, j.Launch))
}

// Run builds a job's kernel alone and runs it; see [Execute].
func Run(t *harness.T, j Job, m harness.BuildMode) [][]byte {
	Offer(t, j, m)
	k := harness.Must(ckw.Emit(j.Program))
	t.Require(room(j.Program, k)...)
	return Execute(t, harness.Must(t.ProgramAs(m, k.Source, options(t.Device(), j.Program))), k, j)
}

// Offer saves a job for `clconform repro` to shrink: as a program of the fuzzer's first format, and how it is built.
func Offer(t *harness.T, j Job, m harness.BuildMode) {
	if s := t.Settings(); s.JobFile != "" && !t.Failed() {
		saved := harness.Must(json.Marshal(struct {
			Job
			Build harness.BuildMode
		}{j, cmp.Or(m, s.Build)}))
		harness.Do(os.WriteFile(s.JobFile, saved, 0o600))
	}
}

// Check runs a job and holds its tensors against the interpreter's. It skips a job that is beyond the device.
func Check(t *harness.T, j Job, m harness.BuildMode) {
	t.Require(j.needs()...)
	if buildLayoutQueries(t, m, j.Program).padsMore(t, j.Program) {
		return
	}
	want := Expect(t, j)
	Compare(t, j, want, Run(t, j, m))
}

// Compare checks every element of the tensors that [Execute] returned, those that
// no work-item stores included.
func Compare(t *harness.T, j Job, want *tile.Result, seen [][]byte) {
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
			if got.Holds() { // a range of several numbers does not tell the zeros apart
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
			switch excuse := excuse(t.Device(), want.Assumes(tensor, i)); {
			case excuse != "":
				t.Advise(func() { t.Wrong(func() harness.Check { return explain(excuse) }) })
			case want.Written[tensor][i]:
				t.WrongBy(wrongResult, func() harness.Check { return explain(wrongResult) })
			default:
				t.WrongBy(StrayStore, func() harness.Check { return explain(StrayStore) })
			}
		}
	}
}

// excuse gives the cause of a warning if an expected value rests on something that the
// device's version does not demand, or else "".
func excuse(d *cl.Device, assumes tile.Assumption) string {
	switch {
	case assumes&tile.NaNSaturatesToZero != 0 && d.Version < 310:
		return "a result differs that rests on a saturated NaN being 0, as it should be"
	case assumes&tile.NarrowVectorsWrap != 0:
		return "a result differs that rests on char or short vectors wrapping"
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
