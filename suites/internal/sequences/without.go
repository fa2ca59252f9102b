package sequences

import (
	"slices"

	"clconform/reference/memory"
)

const rectangular = "rect"

// features are what the fuzzer can be told to leave out of its sequences. The names are those in a listing.
var features = []string{
	string(memory.SubBuffer), string(memory.Tensor), string(memory.TensorView), string(memory.SVM),
	string(memory.Image1D), string(memory.Image1DBuffer), string(memory.Image1DArray),
	string(memory.Image2D), string(memory.Image2DArray), string(memory.Image3D),
	string(memory.Used), string(memory.Allocated), string(memory.WithProperties), string(memory.Legacy),
	string(memory.Unaligned), string(memory.Fenced), string(memory.ReadOnly),
	string(memory.Copy), string(memory.Fill), string(memory.Kernel), rectangular,
	string(memory.MapRead), string(memory.MapWrite), string(memory.MapInvalidate),
	string(memory.Migrate), string(memory.MigrateToHost), string(memory.Discard),
	string(memory.Free), string(memory.Release),
	string(memory.Marker), string(memory.Barrier), string(memory.Hold),
}

// exclusion is the features that one run of the fuzzer leaves out.
type exclusion []string

func (x exclusion) excludes(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(x, word) })
}

func (x exclusion) excludesObject(o memory.Object) bool {
	return x.excludes(string(o.Kind), string(o.Source), string(o.Maker), string(o.Placement))
}

func (x exclusion) excludesStep(step memory.Step) bool {
	return x.excludes(string(step.Op), string(step.Placement)) || step.Rect && x.excludes(rectangular)
}
