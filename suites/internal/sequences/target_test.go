package sequences

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// testdata/format1.json is as format 1 was written, and never changes.
func TestFormat1StillReads(t *testing.T) {
	g := NewWithT(t)
	saved, err := os.ReadFile("testdata/format1.json")
	g.Expect(err).To(Succeed())
	want, err := os.ReadFile("testdata/format1.txt")
	g.Expect(err).To(Succeed())
	editor := strings.NewReplacer(",", ",\r\n\r\n", `"Steps"`, `"steps"`, `"read"`, `"Read"`)
	edited := "\ufeff\r\n" + editor.Replace(string(saved))
	for _, text := range []string{string(saved), edited} {
		g.Expect(Target{}.Owns([]byte(text))).To(BeTrue())
		p, err := Target{}.Decode([]byte(text))
		g.Expect(err).To(Succeed())
		g.Expect(listing(p.(program).Sequence)).To(BeEquivalentTo(want))
	}
}

func TestABadSequenceIsRefusedWithItsCause(t *testing.T) {
	const head = `{"SequenceFormat":1,"Queues":[{}],`
	const buffer = head + `"Objects":[{"Kind":"buffer","Size":[4,1,1]}],`
	for text, want := range map[string]string{
		`{"SequenceFormat":2,"New":1}`: "its format is 2",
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
	saved, err := os.ReadFile("testdata/format1.json")
	NewWithT(f).Expect(err).To(Succeed())
	f.Add(saved)
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := (Target{}).Decode(data); err == nil && p.Shape() == "" {
			t.Error("a sequence has no shape")
		}
	})
}
