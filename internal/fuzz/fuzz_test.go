package fuzz

import (
	"reflect"
	"slices"
	"testing"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

var (
	everything = Target{Types: tile.Types()[1:]}
	flushing   = Target{Types: tile.Types()[1:], Model: tile.Device{Float: tile.Arithmetic{Flush: true}, Half: tile.Arithmetic{Flush: true}}}
)

func generate(t testing.TB, target Target, seed uint64, size int) (launch.Job, *tile.Result) {
	t.Helper()
	job, want, err := Generate(target, seed, size)
	if err != nil {
		t.Fatal(err)
	}
	return job, want
}

func TestProgramsAreDefinedAndBite(t *testing.T) {
	for _, target := range []Target{everything, flushing} {
		const programs = 400
		var bite Bite
		statements, seen := 0, map[tile.Op]bool{}
		for seed := range uint64(programs) {
			job, want := generate(t, target, seed, Size)
			bite.Count(job.Program, want)
			statements += Operations(job.Program)
			if dead := Operations(job.Program) - Operations(prune(job).Program); dead > 0 {
				t.Errorf("seed %d: %d statements feed no output", seed, dead)
			}
			for s := range job.Program.Statements() {
				seen[s.Op] = true
			}
		}
		for _, op := range tile.Ops() {
			if text := op == tile.Print || op == tile.Comment || op == tile.Raw; !seen[op] && !text {
				t.Errorf("no program has %v", op)
			}
		}
		t.Logf("%.1f %% sharp, %d statements a program", bite.Percent(), statements/programs)
		if bite.Percent() < 90 || statements/programs < Size {
			t.Error("the programs are too blunt or too short")
		}
	}
}

func TestASeedGivesOneProgram(t *testing.T) {
	a, _ := generate(t, everything, 7, Size)
	b, _ := generate(t, everything, 7, Size)
	c, _ := generate(t, everything, 8, Size)
	if !reflect.DeepEqual(a, b) || reflect.DeepEqual(a.Program.Body, c.Program.Body) {
		t.Error("the program does not follow from the seed")
	}
}

// miscompiled reports whether a compiler that turns one operation into another gives a wrong result.
func miscompiled(j launch.Job, from, to tile.Op) bool {
	wrong := edit(j, func(_ int, s tile.Stmt) []tile.Stmt {
		if s.Op == from {
			s.Op = to
		}
		return []tile.Stmt{s}
	})
	want, _ := everything.Model.Run(j.Program, j.Launch)
	got, err := everything.Model.Run(wrong.Program, wrong.Launch)
	if err != nil {
		return false
	}
	for tensor, values := range got.Tensors {
		t := j.Program.Tensors[tensor].Type
		if !slices.EqualFunc(want.Tensors[tensor], values, func(want, got tile.Value) bool { return t.Accepts(want, t.Value(t.Bits(got))) }) {
			return true
		}
	}
	return false
}

func TestShrinkFindsAPlantedMiscompile(t *testing.T) {
	for _, planted := range [][2]tile.Op{{tile.Xor, tile.BitOr}, {tile.Round, tile.Floor}, {tile.LessEqual, tile.Less}, {tile.Sub, tile.Max}} {
		fails := func(j launch.Job) bool { return miscompiled(j, planted[0], planted[1]) }
		for seed, shrunk := uint64(0), 0; shrunk < 2; seed++ {
			job, _ := generate(t, everything, seed, 200)
			if !fails(job) {
				continue
			}
			shrunk++
			tries := 0
			small := Shrink(everything.Model, job, func(j launch.Job) bool { tries++; return fails(j) })
			t.Logf("%v, seed %d: %d to %d in %d tries", planted, seed, Operations(job.Program), Operations(small.Program), tries)
			if Operations(small.Program) > 5 || !fails(small) {
				t.Errorf("%v, seed %d: %d statements are left, failing: %v", planted, seed, Operations(small.Program), fails(small))
			}
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		generate(b, everything, seed, Size)
	}
}
