package tensorext

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/reference/tensor"
)

// This file makes random tensor descriptors, and simplifies one that fails. The extension has two sources: its C
// header, and an unapproved Khronos draft.

// What the draft guarantees of every device.
const (
	guaranteedRank     = 4
	guaranteedElements = 65536 // and the largest stride
)

// packed is a small tensor in a random dimension order.
func packed(r *rand.Rand, dtype tensor.DType, rank int) tensor.Descriptor {
	shape := make([]uint64, rank)
	for i := range shape {
		shape[i] = 1 + r.Uint64N(harness.OneOf[uint64](r, 3, 3, 9))
	}
	return tensor.New(dtype, shape...).InOrder(r.Perm(rank)...)
}

// pitched returns d with padded strides. The draft's formula for the smallest stride has two readings, and the strides
// exceed both.
func pitched(r *rand.Rand, d tensor.Descriptor) tensor.Descriptor {
	d.Layout = tensor.Pitched
	step, previous := uint64(1), uint64(0)
	for k := range d.Rank - 1 {
		extent := d.Shape[d.Leading[k]]
		step, previous = step*max(extent, previous)+1+r.Uint64N(3), extent
		d.Strides[k] = step
	}
	return d
}

// draftAllows applies the draft's own conditions on strides, word for word.
func draftAllows(d tensor.Descriptor) bool {
	if d.Layout != tensor.Pitched || d.Rank < 2 {
		return true
	}
	for i := range d.Rank - 2 {
		if d.Strides[i+1] < d.Shape[d.Leading[i]]*d.Strides[i] {
			return false
		}
	}
	return d.Strides[0] >= d.Shape[d.Leading[0]] && slices.Max(d.Strides[:d.Rank-1]) <= guaranteedElements
}

// valid returns a random descriptor that the header allows, with any properties. It has no padding, and may have a
// named machine-learning layout such as NHWC.
func valid(r *rand.Rand, dtypes []tensor.DType) tensor.Descriptor {
	d := packed(r, harness.OneOf(r, dtypes...), 1+r.IntN(guaranteedRank))
	if m := tensor.MLType(1 + r.IntN(int(tensor.NHWC))); m.Rank() == int(d.Rank) {
		d = d.As(m)
	}
	if r.IntN(3) == 0 {
		for i, p := range r.Perm(3)[:1+r.IntN(3)] {
			d.Properties[i] = tensor.Property(p + 1)
		}
	}
	return d
}

// elementsOverlap reports whether two elements of a pitched tensor certainly have the same address. That is so if
// stride[k+1] = n * stride[k], for an n below the extent of the dimension that has stride[k].
func elementsOverlap(d tensor.Descriptor) bool {
	order := geometry(d.Padded()).Order
	step := uint64(1)
	for k, stride := range d.Strides[:d.Rank-1] {
		if stride%step == 0 && stride/step < d.Shape[order[k]] && d.Shape[order[k+1]] > 1 {
			return true
		}
		step = stride
	}
	return false
}

// complexity orders descriptors from simple to complex.
func complexity(d tensor.Descriptor) float64 {
	score := 1e4*float64(d.Rank) + float64(d.DType)/100
	for i, extent := range d.Extents() {
		score += math.Log2(1+float64(extent)) + math.Log2(1+float64(d.Strides[i]))
	}
	for _, p := range d.Properties {
		score += math.Log2(1 + float64(p))
	}
	return score
}

// distinctDescriptors calls next n times, and returns the distinct descriptors that keep accepts, simplest first. A
// crash ends a case before anything can be shrunk, and this order makes it happen on a small descriptor.
func distinctDescriptors(n int, keep func(tensor.Descriptor) bool, next func() tensor.Descriptor) []tensor.Descriptor {
	type scored struct {
		*tensor.Descriptor
		complexity float64
	}
	var found []scored
	seen := map[string]bool{}
	for range n {
		if d := next(); keep(d) && !seen[d.String()] {
			seen[d.String()] = true
			found = append(found, scored{&d, complexity(d)})
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(a.complexity, b.complexity) })
	all := make([]tensor.Descriptor, len(found))
	for i := range all {
		all[i] = *found[i].Descriptor
	}
	return all
}

// simpler lists the descriptors that are one step simpler than d.
func simpler(d tensor.Descriptor) (all []tensor.Descriptor) {
	edit := func(change func(*tensor.Descriptor)) {
		c := d
		change(&c)
		if complexity(c) < complexity(d) {
			all = append(all, c)
		}
	}
	for dim := range d.Extents() {
		if d.Rank <= tensor.MaxRank {
			edit(func(c *tensor.Descriptor) { dropDimension(c, dim) })
		}
		edit(func(c *tensor.Descriptor) { c.Shape[dim] /= 2 })
		edit(func(c *tensor.Descriptor) { c.Shape[dim]-- })
		edit(func(c *tensor.Descriptor) { c.Strides[dim] /= 2 })
		edit(func(c *tensor.Descriptor) { c.Strides[dim]-- })
		if d.Layout == tensor.Pitched {
			edit(func(c *tensor.Descriptor) { c.Shape[dim]--; *c = c.Padded() })
		}
	}
	for i := range d.Properties {
		edit(func(c *tensor.Descriptor) { *c = c.With(slices.Delete(c.Properties[:], i, i+1)...) })
	}
	return all
}

func dropDimension(d *tensor.Descriptor, dim int) {
	level := slices.Index(d.Leading[:d.Rank-1], uint32(dim))
	if level < 0 {
		level = max(int(d.Rank)-2, 0)
	}
	_ = slices.Delete(d.Shape[:], dim, dim+1) // each moves the rest of its array down
	_ = slices.Delete(d.Leading[:], level, level+1)
	_ = slices.Delete(d.Strides[:], level, level+1)
	d.Rank--
	for i, leading := range d.Leading {
		if leading > uint32(dim) {
			d.Leading[i]--
		}
	}
}

// shrink simplifies d step by step for as long as it still fails.
func shrink(d tensor.Descriptor, fails func(tensor.Descriptor) bool) tensor.Descriptor {
	for range 200 {
		candidates := simpler(d)
		i := slices.IndexFunc(candidates, fails)
		if i < 0 {
			break
		}
		d = candidates[i]
	}
	return d
}
