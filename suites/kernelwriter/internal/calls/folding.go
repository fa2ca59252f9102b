package calls

import (
	"math/rand/v2"
	"slices"
	"sync"

	"clconform/harness"
	"clconform/reference/numeric"
	"clconform/suites/internal/builtin"
	"clconform/suites/internal/ctype"
)

// foldingCalls has each function, operator and conversion with operands of which the compiler knows something.
var foldingCalls = sync.OnceValue(func() (calls []call) {
	for _, f := range operationsOnValues() {
		for turn, known := range []builtin.Knowledge{builtin.AllConstant, builtin.SomeConstant, builtin.InRange} {
			v := variant{known: known}
			switch {
			case known == builtin.SomeConstant && len(f.Arguments) == 1:
			case f.Section == builtin.Conversions || f.Section == builtin.Vectors || f.Form == builtin.ScalarOperand:
				calls = append(calls, rotated(f, v, turn)...)
			default:
				calls = append(calls, alternating(scalarAndVector(f, v, turn), turn+int(seedOf(f.Title())%2))...)
			}
		}
	}
	return withQuick(calls, append(onOtherTypes(inRange, "convert_float"), quickFolding...), operationsOnValues())
})

// alternating keeps the calls on float and int. Of each other type it keeps the scalar or the vector, in turns.
func alternating(calls []call, turn int) []call {
	return slices.DeleteFunc(calls, func(c call) bool {
		if c.Type.Scalar == harness.Float || c.Type.Scalar == harness.Int32 || len(c.Widths) == 1 {
			return false
		}
		return (c.Type.Count == c.Widths[0]) == ((turn+int(c.Type.Scalar))%2 == 0)
	})
}

var (
	allConstant  = variant{known: builtin.AllConstant}
	someConstant = variant{known: builtin.SomeConstant}
	inRange      = variant{known: builtin.InRange}
)

// quickFolding has the calls for which compilers have the most rules.
var quickFolding = []quickRow{
	{allConstant, float1, `
		round rint fmod fmin ldexp frexp ilogb fma sign convert_int_sat_rte convert_uchar_sat convert_int_rtn
		vstore_half_rtz sqrt rsqrt exp2 log2 cos`},
	{allConstant, int1, "mul_hi rotate clz add_sat hadd abs convert_float_rtz convert_uchar_sat"},
	{allConstant, uchar4, "rotate clz mad_sat"},
	{allConstant, ctype.Vector(harness.Double, 8), "convert_ulong_sat_rte"},
	{someConstant, float1, "pow pown rootn ldexp fma fmax clamp operator_mul operator_div operator_add"},
	{someConstant, int1, "rotate mul_hi clamp mul24"},
	{someConstant, int4, "shuffle select"},
	{inRange, float1, "fmin floor sqrt isnan copysign operator_greater_equal operator_sub convert_uchar_sat"},
	{inRange, int1, "abs clz mul_hi add_sat operator_div operator_mod operator_shift_right convert_uchar_sat"},
	{inRange, uint1, "operator_less"},
}

// siteKey is all that a call's sites depend on.
type siteKey struct {
	call
	device builtin.Device
	seed   uint64
}

// cachedSites saves choosing the sites of a whole batch again for each of its cases.
var cachedSites sync.Map

// sites returns the places at which the kernel makes the call. They depend only on the seed, because the cases of a
// batch share the kernel. It returns nil for a call whose operands are plain variables.
func (c call) sites(t *harness.T) []builtin.Site {
	if c.known == "" {
		return nil
	}
	key := siteKey{c, c.model(t), t.Settings().Seed}
	sites, found := cachedSites.Load(key)
	if !found {
		sites = c.Sites(key.device, c.known, rand.New(rand.NewPCG(key.seed, seedOf(c.name()))))
		cachedSites.Store(key, sites)
	}
	return sites.([]builtin.Site)
}

// mayBeRewritten tells whether the build options let the compiler combine the call with the code of its operands. No
// limit covers the result.
func (c call) mayBeRewritten(relaxed numeric.Relaxations) bool {
	return c.known != "" && relaxed.Allow(numeric.UnsafeMath)
}
