package calls

import (
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"sync"

	"clconform/harness"
	"clconform/reference/numeric"
	"clconform/suites/internal/builtin"
)

// quickCalls selects every function on every scalar type, and enough vector calls to cover every type, every form and
// most widths. The selection is seeded by the function's name, so that adding a function does not change the others.
var quickCalls = sync.OnceValue(func() map[call]bool {
	type group struct {
		title   string
		section builtin.Section
	}
	forms, functions := map[group][]*builtin.Function{}, builtin.All()
	for i := range functions {
		g := group{functions[i].Title(), functions[i].Section}
		forms[g] = append(forms[g], &functions[i])
	}
	quick := map[call]bool{}
	for g, rows := range forms {
		hasItsVector := false
		for _, c := range coveringCalls(rows, seedOf(g.title)) {
			if c.Type.Count > 1 && c.needsOneWidthOnly() {
				if hasItsVector {
					continue
				}
				hasItsVector = true
			}
			quick[c] = true
		}
	}
	return quick
})

// needsOneWidthOnly reports whether the call is of a maths function of low accuracy. These are slow to build, and a
// driver usually makes them from the accurate function on float, which has its own cases.
func (c call) needsOneWidthOnly() bool {
	isFast := strings.HasPrefix(c.Name, "half_") || strings.HasPrefix(c.Name, "native_")
	return c.Section == builtin.Maths && c.Form == builtin.Plain && (isFast || c.Type.Scalar == harness.Half)
}

func seedOf(name string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return hash.Sum64()
}

// coveringCalls greedily selects calls that cover every type, width and form. It first takes the calls that add a new
// type, a new width and a new form at once. A form is an overload, such as one address space.
func coveringCalls(forms []*builtin.Function, seed uint64) (calls []call) {
	var all []call
	for _, f := range forms {
		all = append(all, callsOf(f)...)
	}
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	type typeKey struct {
		scalar harness.Scalar
		vector bool
	}
	coveredTypes, coveredWidths, coveredForms := map[typeKey]bool{}, map[int]bool{}, map[builtin.Form]bool{}
	for wanted := 3; wanted > 0; wanted-- {
		for _, c := range all {
			k := typeKey{c.Type.Scalar, c.Type.Count > 1}
			added := numeric.FromBool[int](!coveredTypes[k]) +
				numeric.FromBool[int](!coveredWidths[c.Type.Count]) +
				numeric.FromBool[int](!coveredForms[c.Form])
			if added == wanted {
				coveredTypes[k], coveredWidths[c.Type.Count], coveredForms[c.Form] = true, true, true
				calls = append(calls, c)
			}
		}
	}
	return calls
}
