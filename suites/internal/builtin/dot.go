package builtin

import (
	"fmt"
	"math/big"
	"math/rand/v2"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/ctype"
)

// dotFeature returns the requirement that a device claims one of the features of cl_khr_integer_dot_product.
func dotFeature(feature string) harness.Need {
	need := harness.Extension(feature)
	need.Covers = append(need.Covers, "cl_khr_integer_dot_product")
	return need
}

// dotProducts returns the table rows for the integer dot products of four bytes. The bytes are either a vector, or
// packed into a uint. In a row, on sets the types, needing sets the device's feature, and taking sets an operand's test
// values.
func dotProducts() (rows []Function) {
	const feature = "__opencl_c_integer_dot_product_input_4x8bit"
	word := vectorOf(harness.Uint32)
	nearLimits := values{edges: func(int) []int64 { return integerEdges(32) }, draw: nearALimit}
	for _, c := range []struct {
		signs            string
		form             Form
		left, right, sum harness.Scalar
	}{
		{"uu", Plain, harness.Uint8, harness.Uint8, harness.Uint32},
		{"ss", Plain, harness.Int8, harness.Int8, harness.Int32},
		{"us", "mixed", harness.Uint8, harness.Int8, harness.Int32},
		{"su", "mixed", harness.Int8, harness.Uint8, harness.Int32},
	} {
		total := vectorOf(c.sum).scalar()
		results := returns(total, dotProduct(c.left, c.right))
		add := func(name string, accumulator ...Operand) {
			vectors := Function{
				Name: name, Form: c.form, Widths: []int{4},
				Arguments: append([]Operand{gentype, vectorOf(c.right)}, accumulator...), Results: results,
			}
			packed := Function{
				Name: fmt.Sprintf("%s_4x8packed_%s_%v", name, c.signs, c.sum), Widths: []int{1},
				Arguments: append([]Operand{word, word}, accumulator...), Results: results,
			}
			rows = append(rows,
				vectors.on(c.left).needing(dotFeature(feature)),
				packed.on(harness.Uint32).needing(dotFeature(feature+"_packed")))
		}
		add("dot")
		add("dot_acc_sat", total.taking(nearLimits))
	}
	return rows
}

// nearALimit returns an accumulator so close to a limit of its type that a dot product can saturate it.
func nearALimit(r *rand.Rand, _ int) int64 { return r.Int64N(2)<<31 + ofAnyLength(r, 18) }

// dotProduct returns the model, which computes the exact result. An argument of one component is packed, and a third
// argument is the accumulator.
func dotProduct(left, right harness.Scalar) model {
	factor := func(s harness.Scalar, arg lanes.Value, i int) bigInt {
		if len(arg) == 1 {
			return bigIntOf(ctype.Scalar(s).Number(), arg[0]>>(8*i)&0xff)
		}
		return bigIntOf(ctype.Scalar(s).Number(), arg[i])
	}
	return func(e evaluation, args []lanes.Value) []Acceptable {
		n, sum := e.result.Number(), bigInt{new(big.Int)}
		if len(args) == 3 {
			sum = bigIntOf(n, args[2][0])
		}
		for i := range 4 {
			sum = sum.plus(factor(left, args[0], i).times(factor(right, args[1], i)))
		}
		// Accept only the sum, clamped to the range of the result's type.
		return []Acceptable{sum.saturated(n).in(n)}
	}
}
