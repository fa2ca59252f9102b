package sequences

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// Each file in testdata is as its format was written, and never changes.
func TestEveryFormatStillReads(t *testing.T) {
	for _, name := range []string{"testdata/format1", "testdata/format2"} {
		checkStillReads(NewWithT(t), name)
	}
}

func checkStillReads(g *WithT, name string) {
	saved, err := os.ReadFile(name + ".json")
	g.Expect(err).To(Succeed())
	want, err := os.ReadFile(name + ".txt")
	g.Expect(err).To(Succeed())
	editor := strings.NewReplacer(",", ",\r\n\r\n", `"Steps"`, `"steps"`, `"read"`, `"Read"`, `"build"`, `"BUILD"`)
	edited := "\ufeff\r\n" + editor.Replace(string(saved))
	for _, text := range []string{string(saved), edited} {
		g.Expect(Target{}.Owns([]byte(text))).To(BeTrue())
		p, err := Target{}.Decode([]byte(text))
		g.Expect(err).To(Succeed())
		g.Expect(describeSequence(p.(fuzzProgram).Sequence)).To(BeEquivalentTo(want))
	}
}

func TestABadSequenceIsRefusedWithItsCause(t *testing.T) {
	const head = `{"SequenceFormat":1,"Queues":[{}],`
	const buffer = head + `"Objects":[{"Kind":"buffer","Size":[4,1,1]}],`
	for text, want := range map[string]string{
		`{"SequenceFormat":3,"New":1}`: "its format is 3",
		`{"SequenceFormat":1}`:         "1 to 8 queues",
		head + `"Step":[]}`:            `unknown field "Step"`,
		head + `"Steps":[]} {}`:        "more text follows",
		head + `"Objects":[{"Kind":"buffer","Size":[1099511627776,1,1]}]}`:               "cannot have the size",
		head + `"Steps":[` + strings.Repeat("{},", 1<<16) + `{}]}`:                       "limit of 65536 values",
		buffer + `"Steps":[{"ID":1,"Op":"read","From":{"Object":1},"Extent":[4,1,1]}]}`:  "bytes that nothing has set",
		buffer + `"Steps":[{"ID":1,"Op":"read","From":{"Object":-1},"Extent":[4,1,1]}]}`: "lacks an operand",
	} {
		NewWithT(t).Expect(Target{}.Decode([]byte(text))).Error().To(MatchError(ContainSubstring(want)))
	}
}

func FuzzDecode(f *testing.F) {
	for _, file := range []string{"testdata/format1.json", "testdata/format2.json"} {
		saved, err := os.ReadFile(file)
		NewWithT(f).Expect(err).To(Succeed())
		f.Add(saved)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := (Target{}).Decode(data); err == nil && p.Shape() == "" {
			t.Error("a sequence has no shape")
		}
	})
}
