package bandwidth

import (
	"bytes"
	"testing"

	. "github.com/onsi/gomega"
)

func TestASYCLDeviceMayReportUnlimitedMemory(t *testing.T) {
	q := syclQueue{facts: syclFactsOf(bytes.Repeat([]byte{0xff}, 8*factWords))}
	q.facts.cache = 1
	const limit = 64 << 20
	NewWithT(t).Expect(q.bufferSize(measuredFootprint(q.Memory(), limit), 2)).To(Equal(limit / 4))
}
