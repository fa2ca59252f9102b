package programs

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/ckw"
	"clconform/internal/fuzz"
	"clconform/reference/tile"
)

func TestASavedSYCLKernelBelongsToItsTarget(t *testing.T) {
	g, saved := NewWithT(t), fixture(t, 4)
	g.Expect(SYCL{}.Owns([]byte("\ufeff" + saved))).To(BeTrue())
	g.Expect(SYCL{}.Owns([]byte(fixture(t, 3)))).To(BeFalse())

	p, err := SYCL{}.Decode([]byte(saved))
	g.Expect(err).To(Succeed())
	g.Expect(p.(kernel).job.SYCL).To(HaveValue(Equal(ckw.USM)))
	g.Expect(p.Save()).To(BeEquivalentTo(saved))
	g.Expect(p.Listing(0)).To(HaveField("Name", "kernel.cpp"))

	for want, change := range map[string][2]string{
		"no kind of memory":                    {`"usm"`, `"svm"`},
		"no SYCL program":                      {`"usm"`, `null`},
		"no form for the spelling underscores": {`"digraphs"`, `"underscores"`},
	} {
		_, err := SYCL{}.Decode([]byte(strings.Replace(saved, change[0], change[1], 1)))
		g.Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestRandomProgramsKeepToWhatTheSYCLDeviceAndTheCampaignHave(t *testing.T) {
	g := NewWithT(t)
	d := syclDevice{device{Types: tile.Types(), Features: ^tile.Feature(0)}, true}
	tally := func(d syclDevice, without ...string) (usm, rounded int) {
		for seed := range uint64(16) {
			job, _, err := d.generate(fuzz.Batch{Generator: 3, Without: without}, seed)
			g.Expect(err).To(Succeed())
			k, err := job.Emit()
			g.Expect(err).To(Succeed())
			usm += strings.Count(k.Source, "bytes, true,")
			rounded += strings.Count(k.Source, "mode::")
		}
		return usm, rounded
	}
	usm, rounded := tally(d)
	g.Expect(usm).To(Equal(8))
	g.Expect(rounded).To(BeNumerically(">", 0))

	usm, rounded = tally(d, withoutBuffers, withoutRounding)
	g.Expect(usm).To(Equal(16))
	g.Expect(rounded).To(BeZero())

	d.USM = false
	usm, _ = tally(d)
	g.Expect(usm).To(BeZero())
}
