package system

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAProcessorIsDescribedByItsModelAndVectorFeatures(t *testing.T) {
	const x86 = "cpu family\t: 6\nmodel\t\t: 85\nmodel name\t: Some CPU\nflags\t\t: fpu sse4_2 aes avx2\n\nmodel\t: 1\n"
	const arm = "Features\t: fp asimd aes sve\nCPU implementer\t: 0x41\nCPU part\t: 0xd40\n"
	g := NewWithT(t)
	g.Expect(describeProcessor(x86, "amd64", 2)).
		To(Equal("Some CPU, cpu family 6, model 85, amd64, threads 2, sse4_2 avx2"))
	g.Expect(describeProcessor(arm, "arm64", 4)).
		To(Equal("CPU implementer 0x41, CPU part 0xd40, arm64, threads 4, asimd sve"))
	g.Expect(describeProcessor("", "arm64", 1)).To(Equal("arm64, threads 1"))
}
