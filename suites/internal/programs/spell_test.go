package programs

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/ckw"
	"clconform/internal/fuzz"
	"clconform/internal/launch"
)

func mustEmit(t *testing.T, j launch.Job) *ckw.Kernel {
	t.Helper()
	k, err := j.Emit()
	NewWithT(t).Expect(err).To(Succeed())
	return k
}

func TestVersion3SpellsTheProgramsOfVersion2(t *testing.T) {
	g := NewWithT(t)
	unused := ckw.Spellings()
	for seed := range uint64(samplePrograms) {
		plain, _, _ := generate(fullDevice, 2, seed, usualSize)
		spelled, _, _ := generate(fullDevice, 3, seed, usualSize)
		g.Expect(spelled.Program).To(Equal(plain.Program))
		g.Expect(spelled.Launch).To(Equal(plain.Launch))
		g.Expect(mustEmit(t, spelled).Arguments).To(Equal(mustEmit(t, plain).Arguments), "seed %d", seed)
		unused = slices.DeleteFunc(unused, func(s ckw.Spelling) bool {
			i := slices.Index(spelled.Style.Spellings, s)
			return i >= 0 && !sameSource(spelled, withoutSpellings(spelled, i, 1))
		})
	}
	g.Expect(unused).To(BeEmpty(), "spellings that change no program")
}

// crashesOnText simulates a compiler that crashes on a source with all the pieces of text.
func crashesOnText(t *testing.T, pieces ...string) func(fuzz.Program) bool {
	return func(p fuzz.Program) bool {
		source := mustEmit(t, p.(kernel).job).Source
		return !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(source, piece) })
	}
}

func TestShrinkKeepsOnlyTheSpellingsThatAFaultNeeds(t *testing.T) {
	g := NewWithT(t)
	for _, c := range []struct {
		pieces []string
		needs  []ckw.Spelling
	}{
		{[]string{"barrier("}, nil},
		{[]string{"^="}, []ckw.Spelling{ckw.CompoundAssignment}},
		{[]string{"goto top"}, []ckw.Spelling{ckw.LoopAsGoto}},
		{[]string{"enum {", `= '\`}, []ckw.Spelling{ckw.CharacterLiteral, ckw.Enumerator}},
	} {
		crashes := crashesOnText(t, c.pieces...)
		for seed, shrunk := uint64(0), 0; shrunk < 3; seed++ {
			job, _ := draw(t, fullDevice, seed, usualSize)
			k := kernel{job: job}
			if !crashes(k) {
				continue
			}
			shrunk++
			saved := mustDecode(t, mustSave(t, k.Shrink(crashes, isNever).(kernel)))
			g.Expect(crashes(saved)).To(BeTrue())
			g.Expect(saved.job.Style.Spellings).To(Equal(c.needs), "seed %d", seed)
			g.Expect(saved.Shape()).To(HaveSuffix(strings.Join(convert(c.needs, ckw.Spelling.String), ", ")))
			g.Expect(statementCount(saved.job.Program)).To(BeNumerically("<=", 5), "%v, seed %d", c.needs, seed)
		}
	}
}

// A failing case hands its job to the shrinker in this form.
func TestAJobKeepsItsStyleInJSON(t *testing.T) {
	g := NewWithT(t)
	job, _ := draw(t, fullDevice, 1, usualSize)
	data, err := json.Marshal(job)
	g.Expect(err).To(Succeed())
	g.Expect(job.Style.Spellings).NotTo(BeEmpty())
	g.Expect(mustDecode(t, string(data)).job.Style).To(Equal(job.Style))
}
