package functions

import (
	"slices"

	"clconform/harness"
	"clconform/suites/internal/ctype"
	"clconform/suites/internal/subgroups"
)

// This file lists the types with which the functions are called.

type (
	element = ctype.Type
	group   = subgroups.Group
)

var (
	u16   = ctype.Scalar(harness.Uint16)
	u32   = ctype.Scalar(harness.Uint32)
	u32x4 = ctype.Vector(harness.Uint32, 4)

	wideInts   = elements(harness.Int32, harness.Uint32, harness.Int64, harness.Uint64)
	narrowInts = elements(harness.Int8, harness.Uint8, harness.Int16, harness.Uint16)
	floats     = elements(harness.Float, harness.Half, harness.Double)
	anyInt     = slices.Concat(wideInts, narrowInts)
	anyScalar  = slices.Concat(anyInt, floats)
	anyVector  = widened(anyScalar, 1, 2, 3, 4, 8, 16)
	predicates = elements(harness.Int32)
	ballots    = []element{u32x4}

	intelShuffled = slices.Concat(
		widened(elements(harness.Int32, harness.Uint32, harness.Float, harness.Int16, harness.Uint16),
			1, 2, 3, 4, 8, 16),
		widened(elements(harness.Int8, harness.Uint8), 1, 2, 4, 8, 16),
		elements(harness.Int64, harness.Uint64, harness.Half, harness.Double),
	)
)

func elements(scalars ...harness.Scalar) (all []element) {
	for _, s := range scalars {
		all = append(all, ctype.Scalar(s))
	}
	return all
}

// widened returns each of the scalar types with each of the vector widths.
func widened(scalars []element, counts ...int) (all []element) {
	for _, e := range scalars {
		for _, count := range counts {
			all = append(all, ctype.Vector(e.Scalar, count))
		}
	}
	return all
}
