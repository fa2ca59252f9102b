package images

import (
	"fmt"

	"clconform/harness"
	"clconform/reference/texel"
	"clconform/suites/internal/climage"
	"clconform/suites/internal/slice"
)

// groups says whether a range may end in a partial work-group.
type groups string

const (
	uniform    groups = "uniform"
	nonUniform groups = "non_uniform"
)

// slicing is one case. outputs is the number of images that the tensor is split into.
type slicing struct {
	typ     texel.Type
	groups  groups
	tensor  slice.Tensor
	outputs int
}

func (s slicing) config() slice.Config {
	return slice.Config{
		Tensor:     s.tensor,
		Outputs:    max(s.outputs, 1),
		Half:       s.typ == texel.HalfFloat,
		NonUniform: s.groups == nonUniform,
	}
}

func (s slicing) program() string { return fmt.Sprint("images/slice ", s.typ, " ", s.groups) }

// start builds the kernels, and packs a random tensor into an image.
func (s slicing) start(t *harness.T) *slice.Slicer {
	c := s.config()
	if feature := c.Lacks(t.Device()); feature != "" {
		t.Skip(feature)
	}
	t.Require(harness.GlobalMemory(c.Bytes() / 2 * 3)) // the tensor, its image and the outputs
	program := harness.Must(t.Program(slice.Source, c.Options(t.Device())))
	return harness.Must(slice.New(t.CL(), program, c, t.Rand().Uint64()))
}

// sliceTests checks the kernels that pack a tensor into an image and that split it by channel into several images.
// Package slice has the kernels, and computes the expected bytes.
func sliceTests() harness.Suite {
	rule := harness.OpenCLC("Conversion Rules")
	types := harness.Over("type", func(s *slicing) *texel.Type { return &s.typ }, texel.Float, texel.HalfFloat)
	ranges := harness.Over("groups", func(s *slicing) *groups { return &s.groups }, uniform, nonUniform)
	tensors := func(values ...[4]int) harness.Axis[slicing] {
		all := make([]slice.Tensor, len(values))
		for i, v := range values {
			all[i] = slice.Tensor{N: v[0], H: v[1], W: v[2], C: v[3]}
		}
		return harness.Over("tensor", func(s *slicing) *slice.Tensor { return &s.tensor }, all...)
	}
	return harness.Suite{harness.Test[slicing]{
		Name: "images/slice/pack", Rule: rule, Program: slicing.program,
		Params: harness.Cross(types, ranges, tensors(
			[4]int{1, 1, 1, 1}, [4]int{2, 3, 5, 2}, [4]int{1, 4, 33, 7}, [4]int{3, 5, 7, 13}, [4]int{1, 8, 64, 16},
		)),
		Run: func(t *harness.T, s slicing) {
			seen, want, err := s.start(t).Input()
			harness.Do(err)
			t.Equal("wrong element in a packed tensor", climage.WordScalar(s.typ), seen, want, func(i int) string {
				return fmt.Sprintf("component %d of texel %d", i%4, i/4)
			})
		},
	}, harness.Test[slicing]{
		Name: "images/slice/channels", Rule: rule, Program: slicing.program,
		Params: harness.Cross(types, ranges,
			tensors([4]int{1, 1, 1, 8}, [4]int{2, 5, 7, 24}, [4]int{3, 11, 13, 96}, [4]int{1, 32, 32, 32},
				[4]int{1, 32, 32, 256}, [4]int{1, 128, 128, 32}),
			harness.Over("outputs", func(s *slicing) *int { return &s.outputs }, 2, 3, 4, 8),
		).Where(func(s slicing) bool { return s.config().Validate() == nil }),
		Run: sliceChannels,
	}}
}

func sliceChannels(t *harness.T, s slicing) {
	slicer := s.start(t)
	local := [3]int{4, 4, 2}
	if !harness.Must(slicer.Kernel.Fits(local[:]...)) {
		local = [3]int{1, 1, 1}
	}
	harness.Do(slicer.Launch(local))
	for k := range s.outputs {
		seen, want, err := slicer.Output(k)
		harness.Do(err)
		t.Equal("wrong element in a slice", climage.WordScalar(s.typ), seen, want, func(i int) string {
			return fmt.Sprintf("component %d of texel %d of output %d", i%4, i/4, k)
		})
	}
}
