package programs

import (
	"reflect"
	"testing"

	"clconform/internal/fuzz"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

var (
	everything = device{Types: tile.Types(), Features: ^tile.Feature(0), Images: true}
	flushing   = device{
		Types: tile.Types(), Features: ^tile.Feature(0), Images: true,
		Model: tile.Device{Float: tile.Arithmetic{Flush: true}, Half: tile.Arithmetic{Flush: true}},
	}
)

// draw returns a program of the newest generator.
func draw(t testing.TB, d device, seed uint64, size int) (launch.Job, *tile.Result) {
	t.Helper()
	job, want, err := generate(d, len(generators), seed, size)
	if err != nil {
		t.Fatal(err)
	}
	return job, want
}

func TestProgramsAreDefinedAndBite(t *testing.T) {
	for _, d := range []device{everything, flushing} {
		const programs = 400
		var sharp fuzz.Share
		statements, seen := 0, map[tile.Op]bool{}
		for seed := range uint64(programs) {
			job, want := draw(t, d, seed, usualSize)
			sharp.Add(sharpFloats(job.Program, want))
			statements += statementCount(job.Program)
			if dead := statementCount(job.Program) - statementCount(prune(job).Program); dead > 0 {
				t.Errorf("seed %d: %d statements feed no output", seed, dead)
			}
			for s := range job.Program.Statements() {
				seen[s.Op] = true
			}
		}
		for _, op := range tile.Ops() {
			isText := op == tile.Print || op == tile.Comment || op == tile.Raw
			if !seen[op] && !isText {
				t.Errorf("no program has %v", op)
			}
		}
		t.Logf("%.1f %% sharp, %d statements a program", sharp.Percent(), statements/programs)
		if sharp.Percent() < 90 || statements/programs < usualSize {
			t.Error("the programs are too blunt or too short")
		}
	}
}

func TestASeedGivesOneProgram(t *testing.T) {
	a, _ := draw(t, everything, 7, usualSize)
	b, _ := draw(t, everything, 7, usualSize)
	c, _ := draw(t, everything, 8, usualSize)
	if !reflect.DeepEqual(a, b) || reflect.DeepEqual(a.Program.Body, c.Program.Body) {
		t.Error("the program does not follow from the seed")
	}
}

func BenchmarkGenerate(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		draw(b, everything, seed, usualSize)
	}
}
