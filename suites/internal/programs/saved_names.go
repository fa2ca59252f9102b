package programs

import (
	"fmt"
	"strings"

	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// nameTable has the names under which the values of an enumeration are saved. A released name never changes.
type nameTable[E comparable] struct {
	what  string // the enumeration's name, for error messages
	names map[E]string
}

var (
	opNames       = ownNames("operation", tile.Ops()...)
	typeNames     = ownNames("type", tile.Types()...)
	roundingNames = ownNames("rounding mode",
		numeric.NearestEven, numeric.TowardZero, numeric.TowardPositive, numeric.TowardNegative)
	componentNames = ownNames("component",
		tile.Offset, tile.Stride0, tile.Stride1, tile.Stride2, tile.Stride3, tile.Stride4,
		tile.Dim0, tile.Dim1, tile.Dim2, tile.Dim3, tile.Dim4, tile.Dim1xDim2, tile.Dim2xDim3, tile.Dim1xDim2xDim3)
	kindNames = nameTable[tile.Kind]{"kind of tile", map[tile.Kind]string{
		tile.Private:   "private",
		tile.Constant:  "constant",
		tile.Parameter: "parameter",
		tile.Local:     "local",
		tile.Object:    "object",
		tile.Passed:    "passed",
		tile.Pointer:   "pointer",
	}}
	spaceNames = ownNames("address space",
		tile.PrivateSpace, tile.LocalSpace, tile.GlobalSpace, tile.ConstantSpace, tile.GenericSpace)
	inliningNames = nameTable[tile.Inlining]{"inlining", map[tile.Inlining]string{
		tile.Plain:    "plain",
		tile.Inline:   "inline",
		tile.NoInline: "noinline",
	}}
	layoutNames = nameTable[tile.Layout]{"layout", map[tile.Layout]string{
		tile.Dim0Dim1Dim2:   "dim0_dim1_dim2",
		tile.Dim0Dim1xDim21: "dim0_dim1xdim2_1",
	}}
	borderXNames = nameTable[tile.BorderX]{"border mode in x", map[tile.BorderX]string{
		tile.NoBorderX:      "none",
		tile.OverlappingMin: "overlapping_min",
	}}
	borderYNames = nameTable[tile.BorderY]{"border mode in y", map[tile.BorderY]string{
		tile.NoBorderY:            "none",
		tile.ClampToBorderMaxOnly: "clamp_to_border_max_only",
		tile.SkipLessThanZero:     "skip_less_than_zero",
	}}
)

type selfNamed interface {
	comparable
	fmt.Stringer
}

func ownNames[E selfNamed](what string, values ...E) nameTable[E] {
	v := nameTable[E]{what: what, names: map[E]string{}}
	for _, value := range values {
		v.names[value] = value.String()
	}
	return v
}

// optionalName is "" for the zero value, which a file leaves out.
func (v nameTable[E]) optionalName(value E) string {
	var zero E
	if value == zero {
		return ""
	}
	return v.names[value]
}

// resolver turns names into values. It records an error for the first name that it does not know.
type resolver struct{ err error }

// value looks up a name, in any letter case.
func (v nameTable[E]) value(r *resolver, name string) (none E) {
	for value, known := range v.names {
		if strings.EqualFold(name, known) {
			return value
		}
	}
	if r.err == nil {
		r.err = fmt.Errorf("this release knows no %s named %.64q", v.what, name)
	}
	return none
}

// optionalValue is the zero value for a name that is left out.
func (v nameTable[E]) optionalValue(r *resolver, name string) (zero E) {
	if name == "" {
		return zero
	}
	return v.value(r, name)
}
