package bandwidth

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestPTXIsRetargeted(t *testing.T) {
	g := NewWithT(t)
	const want = ".version 9.0\n.target sm_90a, texmode_independent\n\twgmma.fence.sync.aligned;\n"
	for _, target := range []string{"sm_90", "sm_90a"} {
		ptx := ".version 9.0\n.target " + target + ", texmode_independent\n\t//sm_90a wgmma.fence.sync.aligned;\n"
		g.Expect(forSM90a([]byte(ptx))).To(BeEquivalentTo(want))
	}
}

func TestOtherBinariesAreNotRetargeted(t *testing.T) {
	for name, binary := range map[string]string{
		"machine code":     "\x7fELF//sm_90a ",
		"another target":   ".target sm_900\n//sm_90a wgmma.fence.sync.aligned;\n",
		"without comments": ".target sm_90\nret;\n",
	} {
		if _, err := forSM90a([]byte(binary)); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
