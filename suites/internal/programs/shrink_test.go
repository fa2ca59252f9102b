package programs

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/fuzz"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// miscompilation is a compiler that turns one operation into another.
type miscompilation struct{ from, to tile.Op }

// givesWrongResult reports whether the miscompilation changes the result of a job.
func (m miscompilation) givesWrongResult(j launch.Job) bool {
	wrong := clone(j)
	for s := range wrong.Program.Statements() {
		if s.Op == m.from {
			s.Op = m.to
		}
	}
	want, _ := fullDevice.Model.Run(j.Program, j.Launch)
	got, err := fullDevice.Model.Run(wrong.Program, wrong.Launch)
	if err != nil {
		return false
	}
	for tensor, values := range got.Tensors {
		t := j.Program.Tensors[tensor].Type
		accepts := func(want, got tile.Value) bool { return t.Accepts(want, t.Value(t.Bits(got))) }
		if !slices.EqualFunc(want.Tensors[tensor], values, accepts) {
			return true
		}
	}
	return false
}

func isNever[T any](T) bool { return false }

func TestShrinkFindsAnInjectedMiscompilation(t *testing.T) {
	for _, injected := range []miscompilation{
		{tile.Xor, tile.BitOr},
		{tile.Round, tile.Floor},
		{tile.LessEqual, tile.Less},
		{tile.Sub, tile.Max},
	} {
		for seed, shrunk := uint64(0), 0; shrunk < 2; seed++ {
			job, _ := draw(t, fullDevice, seed, 200)
			if !injected.givesWrongResult(job) {
				continue
			}
			shrunk++
			s := shrinker{model: fullDevice.Model, fails: injected.givesWrongResult, isKnown: isNever[launch.Job]}
			small := s.shrink(job)
			left, fails := statementCount(small.Program), injected.givesWrongResult(small)
			if left > 5 || !fails {
				t.Errorf("%v to %v, seed %d: %d statements are left, failing: %v", injected.from, injected.to, seed,
					left, fails)
			}
		}
	}
}

// crashesOn simulates a compiler that crashes on an operation.
func crashesOn(op tile.Op) func(fuzz.Program) bool {
	return func(p fuzz.Program) bool {
		statements := slices.Collect(p.(kernel).job.Program.Statements())
		return slices.ContainsFunc(statements, func(s *tile.Stmt) bool { return s.Op == op })
	}
}

func TestTheShapeOfAShrunkCrashNamesItsOperation(t *testing.T) {
	g := NewWithT(t)
	for op, shapes := range map[tile.Op][]string{
		tile.Erf:       {"float erf", "half erf"},
		tile.Mod:       {"integer mod"},
		tile.Barrier:   {"barrier"},
		tile.Load:      {"moves alone", "image"},
		tile.Atomic:    {"atomic"},
		tile.Switch:    {"switch"},
		tile.Call:      {"call"},
		tile.AsyncCopy: {"async copy"},
	} {
		crashes := crashesOn(op)
		for seed, shrunk := uint64(0), 0; shrunk < 3; seed++ {
			job, _ := draw(t, fullDevice, seed, usualSize)
			k := kernel{job: job, generator: 1}
			if !crashes(k) {
				continue
			}
			shrunk++
			saved := mustDecode(t, mustSave(t, k.Shrink(crashes, isNever).(kernel)))
			g.Expect(saved.Shape()).To(BeElementOf(shapes), "seed %d", seed)
			g.Expect(statementCount(saved.job.Program)).To(BeNumerically("<=", 5))
			g.Expect(saved.generator).To(Equal(1))
		}
	}
}
