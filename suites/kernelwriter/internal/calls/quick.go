package calls

import (
	"hash/fnv"
	"slices"
	"sync"

	"clconform/suites/internal/ctype"
	"clconform/suites/kernelwriter/internal/builtin"
)

func (c call) quick() bool { return quickCalls()[c] }

// quickCalls has every function on every type as a scalar, and as vectors that together have every type, width and
// form. They are dealt by the function's name, so that a new function changes no other's.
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
		hash := fnv.New32a()
		hash.Write([]byte(g.title))
		for _, c := range dealt(rows, int(hash.Sum32()%1000)) {
			quick[c] = true
		}
	}
	return quick
})

func dealt(forms []*builtin.Function, turn int) []call {
	calls := slices.DeleteFunc(callsOf(forms[0]), func(c call) bool { return c.Type.Count > 1 })
	vectors := func(f *builtin.Function) []int {
		return slices.DeleteFunc(slices.Clone(f.Widths), func(width int) bool { return width == 1 })
	}
	for i := range max(len(forms), len(forms[0].Types), len(vectors(forms[0]))) {
		f := forms[(turn+i)%len(forms)]
		if widths := vectors(f); len(widths) > 0 {
			typ := ctype.Vector(f.Types[i%len(f.Types)], widths[(turn/7+i)%len(widths)])
			calls = append(calls, call{builtin.Call{Function: f, Type: typ}})
		}
	}
	return calls
}
