package rounding

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/internal/userfile/piglit"
)

// nudges has the number of ULP by which Nudge moves a value. It is far more than the error of any one operation, and
// far less than what Compare takes as near.
var nudges = map[harness.Scalar]uint64{harness.Half: 1, harness.Float: 64, harness.Double: 64}

// Nudge returns a copy of an input in which the floating-point values are slightly changed. A result that then changes
// a lot is one that rounding can change a lot. Whole numbers stay, because a kernel may use them as indices.
// So do the values of a type that is less precise than the kernel, because their nudge would be more than it may round.
func Nudge(trust piglit.Trust, memory []byte) []byte {
	nudged, random := slices.Clone(memory), rand.New(rand.NewPCG(1, 1))
	for v := range values(trust.Members, len(memory)) {
		x := v.number(memory)
		isRounded := v.isFloat() && bitsOf[v.scalar] >= trust.Precision
		if !isRounded || x == math.Trunc(x) || !(math.Abs(x) > 2*leastNormal[v.scalar]) {
			continue
		}
		bits := v.bits(memory) + nudges[v.scalar]
		if random.IntN(2) == 0 {
			bits = v.bits(memory) - nudges[v.scalar]
		}
		copy(v.bytes(nudged), binary.LittleEndian.AppendUint64(nil, bits))
	}
	return nudged
}
