package harness_test

import (
	"math"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
)

func TestIntegersOf64BitsAreComparedAndPrintedExactly(t *testing.T) {
	const big = 1 << 53 // the next integer is no double
	const minusOne = math.MaxUint64
	for _, c := range []struct {
		scalar     harness.Scalar
		seen       uint64
		want       harness.Range
		holds      bool
		acceptable string
	}{
		{harness.Uint64, big, harness.Between(1, big), true, "[1, 9007199254740992]"},
		{harness.Uint64, big + 1, harness.Between(1, big), false, "[1, 9007199254740992]"},
		{harness.Int64, minusOne - big, harness.Between(-big, -big), false, "-9007199254740992"},
		{harness.Uint64, minusOne, harness.Between(0, 1<<64), true, "[0, 18446744073709551616]"},
		{harness.Uint64, big + 3, harness.Integers(big+1, big+3), true, "[9007199254740993, 9007199254740995]"},
		{harness.Uint64, big, harness.Integers(big+1, big+3), false, "[9007199254740993, 9007199254740995]"},
		{harness.Int64, 0, harness.Integers(minusOne, big+1), true, "[-1, 9007199254740993]"},
		{harness.Int64, big + 2, harness.Integers(minusOne, big+1), false, "[-1, 9007199254740993]"},
		{harness.Int8, 0xff, harness.Integers(minusOne, 1), true, "[-1, 1]"},
	} {
		seen := cl.Bytes([]uint64{c.seen})[:c.scalar.Size()]
		got := harness.Values{Scalar: c.scalar, Seen: seen, Want: [][]harness.Range{{c.want}}}
		_, acceptable := got.Describe()
		g := NewWithT(t)
		g.Expect(acceptable).To(Equal(c.acceptable))
		g.Expect(got.Holds()).To(Equal(c.holds), "%#x in %s", c.seen, acceptable)
	}
}
