package subgroups

import (
	"fmt"
	"slices"
	"strings"
)

// Group is a local size. The dimensions that it does not have are 0.
type Group [3]int

// Local returns the local size without the unused dimensions.
func (g Group) Local() []int { return slices.DeleteFunc(g[:], func(n int) bool { return n == 0 }) }

// Items returns the number of work-items in the work-group.
func (g Group) Items() int { return g[0] * max(g[1], 1) * max(g[2], 1) }

func (g Group) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(g.Local()), "[]"), " ", "x")
}

// Times returns the global size of n work-groups along the first dimension.
func (g Group) Times(n int) []int {
	g[0] *= n
	return g.Local()
}
