package programs

import (
	"reflect"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/ckw"
	"clconform/internal/fuzz"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

var (
	fullDevice = device{Types: tile.Types(), Features: ^tile.Feature(0), Images: true}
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

// statistics counts what a sample of programs contains.
type statistics struct {
	statements, dead int
	checkable        fuzz.Share
	ops              map[tile.Op]bool
	traits           map[string]int // the programs that have each
}

const samplePrograms = 400

func gatherStatistics(t *testing.T, d device, version int) statistics {
	c := statistics{ops: map[tile.Op]bool{}, traits: map[string]int{}}
	for seed := range uint64(samplePrograms) {
		job, want, err := generate(d, version, seed, usualSize)
		if err != nil {
			t.Fatal(err)
		}
		c.checkable.Add(checkableFloats(job.Program, want))
		c.statements += statementCount(job.Program)
		c.dead += statementCount(job.Program) - statementCount(prune(job).Program)
		for s := range job.Program.Statements() {
			c.ops[s.Op] = true
		}
		for _, trait := range gather(job.Program, traitsOf) {
			c.traits[trait]++
		}
	}
	return c
}

func TestProgramsAreDefinedAndTheirResultsAreCheckable(t *testing.T) {
	g := NewWithT(t)
	for _, d := range []device{fullDevice, flushing} {
		for version := 1; version <= len(generators); version++ {
			c := gatherStatistics(t, d, version)
			g.Expect(c.checkable.Percent()).To(BeNumerically(">", 90))
			g.Expect(c.statements / samplePrograms).To(BeNumerically(">", 40))
			g.Expect(c.dead).To(BeNumerically("<", c.statements/100), "statements that feed no output")
		}
	}
}

func TestEachPartOfTheLanguageIsInSomeProgramsAndNotInAll(t *testing.T) {
	g := NewWithT(t)
	c := gatherStatistics(t, fullDevice, len(generators))
	for _, op := range tile.Ops() {
		isText := op == tile.Print || op == tile.Comment || op == tile.Raw
		g.Expect(c.ops[op] || isText).To(BeTrue(), "no program has %v", op)
	}
	for trait, programs := range c.traits {
		g.Expect(programs).To(BeNumerically("<", samplePrograms*9/10), trait)
	}
}

func TestProgramsUseOnlyWhatADeviceSupports(t *testing.T) {
	g := NewWithT(t)
	for seed := range uint64(samplePrograms) {
		job, _ := draw(t, minimalDevice, seed, usualSize)
		g.Expect(job.Program.Features()).To(BeZero(), "seed %d", seed)
		kernel, err := ckw.Emit(job.Program)
		g.Expect(err).To(Succeed())
		g.Expect(kernel.Source).NotTo(MatchRegexp(`long|half|double|image`), "seed %d", seed)
	}
}

func TestASeedGivesOneProgram(t *testing.T) {
	a, _ := draw(t, fullDevice, 7, usualSize)
	b, _ := draw(t, fullDevice, 7, usualSize)
	c, _ := draw(t, fullDevice, 8, usualSize)
	if !reflect.DeepEqual(a, b) || reflect.DeepEqual(a.Program.Body, c.Program.Body) {
		t.Error("the program does not follow from the seed")
	}
}

func BenchmarkGenerate(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		draw(b, fullDevice, seed, usualSize)
	}
}
