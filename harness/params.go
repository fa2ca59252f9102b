package harness

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Axis is one parameter and its values.
type Axis[P any] struct {
	segments []string
	set      func(p *P, value int)
}

// Over makes an axis that stores each value in a field of P. A value appears in case names as "key=value", printed by
// fmt in lower case; with an empty key it is a segment by itself.
func Over[P, V any](key string, field func(*P) *V, values ...V) Axis[P] {
	if key != "" {
		key += "="
	}
	axis := Axis[P]{set: func(p *P, i int) { *field(p) = values[i] }}
	for _, value := range values {
		axis.segments = append(axis.segments, "/"+key+strings.ToLower(fmt.Sprint(value)))
	}
	return axis
}

// Each is the parameters of a test that has just one.
func Each[P any](key string, values ...P) Params[P] {
	return Cross(Over(key, func(p *P) *P { return p }, values...))
}

// Params is a set of parameter combinations. The zero value holds one, the zero P.
//
// The quick profile is a cover of the set: every value, and every pair of values that occurs, is in some quick case.
// One more value on an axis may give a different cover. Use [Params.QuickAlso] for cases that must stay in it.
type Params[P any] struct {
	axes        []Axis[P]
	where       []func(P) bool
	cover, also func(P) bool
	singles     bool
}

// Cross is every combination of the axes' values; the last axis varies fastest.
func Cross[P any](axes ...Axis[P]) Params[P] { return Params[P]{axes: axes} }

// Where keeps the combinations that keep accepts.
func (s Params[P]) Where(keep func(P) bool) Params[P] {
	s.where = append(slices.Clone(s.where), keep)
	return s
}

// QuickAmong draws the quick profile's cover from the combinations that cheap accepts.
func (s Params[P]) QuickAmong(cheap func(P) bool) Params[P] {
	s.cover = cheap
	return s
}

// QuickAlso adds combinations to the quick profile.
func (s Params[P]) QuickAlso(add func(P) bool) Params[P] {
	s.also = add
	return s
}

// QuickOnly makes the quick profile exactly the combinations that in accepts, in place of a cover.
func (s Params[P]) QuickOnly(in func(P) bool) Params[P] { return s.QuickAmong(in).QuickAlso(in) }

// QuickSingles makes the cover one of values only, where there is no time for pairs.
func (s Params[P]) QuickSingles() Params[P] {
	s.singles = true
	return s
}

type point[P any] struct {
	value P
	name  string
	at    []int // the index on each axis
	quick bool
}

func (s Params[P]) points(prefix string, choose bool) []point[P] {
	var (
		points []point[P]
		value  P
		at     = make([]int, len(s.axes))
		walk   func(axis int, name []byte)
	)
	walk = func(axis int, name []byte) {
		if axis < len(s.axes) {
			for i, segment := range s.axes[axis].segments {
				at[axis] = i
				s.axes[axis].set(&value, i)
				walk(axis+1, append(name, segment...))
			}
		} else if !slices.ContainsFunc(s.where, func(keep func(P) bool) bool { return !keep(value) }) {
			points = append(points, point[P]{value: value, name: string(name), at: slices.Clone(at)})
		}
	}
	walk(0, append(make([]byte, 0, 256), prefix...))
	if choose {
		s.chooseQuick(points)
	}
	return points
}

// chooseQuick covers greedily: it takes first the points that bring the most pairs not yet seen.
func (s Params[P]) chooseQuick(points []point[P]) {
	first, values := make([]int, len(s.axes)), 0 // values are numbered through all the axes
	for i, axis := range s.axes {
		first[i], values = values, values+len(axis.segments)
	}
	seen := make([]bool, values*values)
	visit := func(p *point[P], take bool) (fresh int) {
		p.quick = p.quick || take
		for a, i := range p.at {
			row := seen[(first[a]+i)*values:]
			for b := a; b < len(p.at) && (b == a || !s.singles); b++ {
				if pair := &row[first[b]+p.at[b]]; !*pair {
					fresh++
					*pair = take
				}
			}
		}
		return fresh
	}
	buckets := make([][]*point[P], len(s.axes)*(len(s.axes)+1)/2+1) // by an upper bound on the fresh pairs
	top := len(buckets) - 1
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(points)) {
		switch p := &points[i]; {
		case len(s.axes) == 0 || s.also != nil && s.also(p.value):
			visit(p, true)
		case s.cover == nil || s.cover(p.value):
			buckets[top] = append(buckets[top], p)
		}
	}
	for want := top; want > 0; want-- {
		for _, p := range buckets[want] {
			if fresh := visit(p, false); fresh == want {
				visit(p, true)
			} else {
				buckets[fresh] = append(buckets[fresh], p)
			}
		}
	}
}
