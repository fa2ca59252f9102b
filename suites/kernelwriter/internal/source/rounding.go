package source

import (
	"math"
	"slices"
	"strconv"
)

// hardRounding is a division and a square root of floats, whose usual approximations are not correctly rounded.
type hardRounding struct {
	Dividend, Divisor int
	width             int
}

// HardRoundings lists three for each vector width.
func (models) HardRoundings() (all []hardRounding) {
	for n := 1000; len(all) < 3*len(widths); n++ {
		h := hardRounding{n, n/7 + 3, widths[len(all)%len(widths)]}
		x, y := float32(h.Dividend), float32(h.Divisor)
		if float32(x*(1/y)) != h.quotient() && float32(x*(1/h.root())) != h.root() {
			all = append(all, h)
		}
	}
	return all
}

func (h hardRounding) quotient() float32 { return float32(h.Dividend) / float32(h.Divisor) }

// root may round twice, because a float64 has more than twice the bits of a float32.
func (h hardRounding) root() float32 { return float32(math.Sqrt(float64(h.Dividend))) }

// Suffix is what follows "float" in the name of the type.
func (h hardRounding) Suffix() string {
	if h.width == 1 {
		return ""
	}
	return strconv.Itoa(h.width)
}

// Quotient gives the bits of the quotient, in each component.
func (h hardRounding) Quotient() string { return h.bits(h.quotient()) }

// Root gives the bits of the dividend's square root, in each component.
func (h hardRounding) Root() string { return h.bits(h.root()) }

func (h hardRounding) bits(x float32) string {
	return result(slices.Repeat([]int{int(math.Float32bits(x))}, h.width))
}
