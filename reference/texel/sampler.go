package texel

import (
	"fmt"

	"clconform/reference/numeric"
)

// Address is an addressing mode. Its values are those of cl_addressing_mode.
type Address uint32

// The addressing modes.
const (
	AddressNone Address = 0x1130 + iota
	ClampToEdge
	Clamp
	Repeat
	MirroredRepeat
)

// String returns the mode as "none" or "clamp_to_edge".
func (a Address) String() string {
	if a < AddressNone || a > MirroredRepeat {
		return fmt.Sprintf("%#x", uint32(a))
	}
	return [...]string{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"}[a-AddressNone]
}

// Wraps reports whether the mode repeats the image beyond its edges.
func (a Address) Wraps() bool { return a == Repeat || a == MirroredRepeat }

// outside stands for the index of a texel beyond the image.
const outside = -1

// place maps an index on the unbounded grid to one in an axis of size n.
func (a Address) place(i, n int) int {
	if uint(i) < uint(n) {
		return i
	}
	switch a {
	case ClampToEdge:
		return min(max(i, 0), n-1)
	case Repeat:
		if i %= n; i < 0 {
			i += n
		}
		return i
	case MirroredRepeat:
		if i < 0 {
			i = -1 - i
		}
		i %= 2 * n
		return min(i, 2*n-1-i)
	default:
		return outside
	}
}

// Filter is a filter mode. Its values are those of cl_filter_mode.
type Filter uint32

// The filter modes.
const (
	Nearest Filter = 0x1140 + iota
	Linear
)

// String returns "nearest" or "linear".
func (f Filter) String() string {
	if f < Nearest || f > Linear {
		return fmt.Sprintf("%#x", uint32(f))
	}
	return [...]string{"nearest", "linear"}[f-Nearest]
}

// Sampler says how coordinates become texels.
type Sampler struct {
	Filter     Filter
	Address    Address
	Normalized bool
}

// Exact reports whether the specification demands that reads through this sampler select exactly the right texel. Only
// such a sampler may be given integer coordinates.
func (s Sampler) Exact() bool { return s.Filter == Nearest && !s.Normalized && !s.Address.Wraps() }

// Defined reports whether the specification defines reads of a format through the sampler.
func (s Sampler) Defined(f Format) bool {
	return (s.Filter == Nearest || s.Filter == Linear && !f.Type.Class().Integer()) &&
		s.Address >= AddressNone && s.Address <= MirroredRepeat && (s.Normalized || !s.Address.Wraps())
}

// Precision holds the tolerances for reading an image.
type Precision struct {
	// Result is what the read returns: Binary32, or Binary16 for read_imageh.
	// Integer formats ignore it.
	Result numeric.Format
	// ReadULPs bounds the conversion of a normalized channel.
	ReadULPs float64
	// SubtexelBits is the least number of fraction bits in a coordinate, and so in a filter weight. It does not apply
	// to a [Sampler.Exact] sampler. With 8, a filtered result may also be off by one step of the image's format; each
	// bit fewer doubles that.
	SubtexelBits int
}

// FullProfile returns the precision asked of a full-profile device: the specification's 1.5 ULP, and 8 subtexel bits
// where it sets no bound.
func FullProfile() Precision { return Precision{ReadULPs: 1.5, SubtexelBits: 8} }
