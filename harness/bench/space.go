package bench

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

// Launch is one way to launch a kernel.
type Launch struct {
	Local []int `json:"local"`
	Items int   `json:"items,omitempty"` // how many items each work-item handles, if that can vary
}

// Size is the number of work-items in a group.
func (l Launch) Size() int {
	size := 1
	for _, n := range l.Local {
		size *= n
	}
	return size
}

func (l Launch) String() string {
	if l.Local == nil {
		return ""
	}
	text := "local " + strings.ReplaceAll(strings.Trim(fmt.Sprint(l.Local), "[]"), " ", "x")
	if l.Items > 1 {
		text += fmt.Sprintf(", %d items", l.Items)
	}
	return text
}

// Space is the launches that the tuner may try in its search for the fastest. The tuner reaches them from the default
// by doubling and halving its sizes.
type Space struct {
	// Key identifies the kernel in the tuner's cache, together with the case's name. Put the kernel's source in it.
	Key string
	// Default is the launch that is used without tuning. It is first reduced to the device's limits.
	Default Launch
	// Fixed keeps the default even when tuning is on.
	Fixed bool
	// Extent is the global size in each dimension. A local size stays below twice that.
	Extent []int
	// Items lists the choices of Launch.Items, if any.
	Items []int
	// Kernel gives the kernel for a value of Launch.Items. Its largest work-group size limits the launch. Work
	// on another [Queue] has none, and checks that limit in Legal.
	Kernel func(items int) *cl.Kernel
	// Legal, if set, narrows the space further.
	Legal func(Launch) bool
}

// allows tells whether the device, the kernel and the space allow a launch.
func (s Space) allows(l Launch) bool {
	if len(l.Local) != len(s.Extent) || l.Items != s.Default.Items && !slices.Contains(s.Items, l.Items) {
		return false
	}
	for i, n := range l.Local {
		if n < 1 || n/2 >= s.Extent[i] {
			return false
		}
	}
	if s.Legal != nil && !s.Legal(l) {
		return false
	}
	return s.Kernel == nil || harness.Must(s.Kernel(l.Items).Fits(l.Local...))
}

// start halves the default launch until it is legal: first where it is larger than the global size, and then on its
// longest side.
func (s Space) start(t *harness.T) Launch {
	l := Launch{slices.Clone(s.Default.Local), s.Default.Items}
	if l.Local == nil {
		return l
	}
	for i := range l.Local {
		for l.Local[i]/2 >= s.Extent[i] && l.Local[i] > 1 {
			l.Local[i] /= 2
		}
	}
	for !s.allows(l) {
		if l.Size() <= 1 {
			t.Skip("a work-group size that this benchmark can use")
		}
		l.Local[slices.Index(l.Local, slices.Max(l.Local))] /= 2
	}
	return l
}

// neighbours lists the launches that are one step away, whether or not they are legal.
func (s Space) neighbours(l Launch) (near []Launch) {
	// step adds l with the local size doubled in one dimension and halved in another. Either may be none.
	step := func(double, halve, items int) {
		next := Launch{slices.Clone(l.Local), items}
		if double >= 0 {
			next.Local[double] *= 2
		}
		if halve >= 0 {
			next.Local[halve] /= 2
		}
		near = append(near, next)
	}
	const none = -1
	if at := slices.Index(s.Items, l.Items); at >= 0 {
		for _, i := range []int{at + 1, at - 1} {
			if i >= 0 && i < len(s.Items) {
				step(none, none, s.Items[i])
			}
		}
	}
	for double := none; double < len(l.Local); double++ {
		for halve := none; halve < len(l.Local); halve++ {
			if double != halve {
				step(double, halve, l.Items)
			}
		}
	}
	return near
}
