package sequences

import (
	"slices"

	"clconform/reference/lifecycle"
	"clconform/reference/memory"
)

// These words stand for fields of a step or an object.
const (
	rectangular = "rect"
	indirect    = "indirect"
	immutable   = "immutable"
	addressed   = "addressed"
	broken      = "broken"
)

// features are what `fuzz --without` can leave out of the random sequences. Each is the word that describes such an
// object or step in the text of a sequence.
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

	string(memory.FineSVM), string(memory.SystemSVM),
	string(memory.HostUSM), string(memory.DeviceUSM), string(memory.SharedUSM),
	string(memory.HostRead), string(memory.HostWrite), indirect, addressed, immutable,
	string(memory.Pipe), string(memory.Signal), string(memory.CreateCommandBuffer), string(memory.Update),
	string(memory.CreateDeviceQueue), string(memory.ReleaseDeviceQueue), string(memory.SetDefaultQueue),

	string(memory.ProgramCall), string(lifecycle.FromIL), string(lifecycle.FromBinary), string(lifecycle.Specialise),
	string(lifecycle.Compile), string(lifecycle.LinkLibrary), string(lifecycle.CreateKernels), string(lifecycle.Clone),
	string(lifecycle.QueryProgram), string(lifecycle.QueryKernel), string(lifecycle.UnloadCompiler),
	string(lifecycle.ReleaseContext), broken,
}

// exclusion is the features that one run of the fuzzer leaves out.
type exclusion []string

func (x exclusion) excludes(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(x, word) })
}

func (x exclusion) excludesObject(o memory.Object) bool {
	return x.excludes(string(o.Kind), string(o.Source), string(o.Maker), string(o.Placement)) ||
		o.Immutable && x.excludes(immutable) || o.Addressed && x.excludes(addressed)
}

func (x exclusion) excludesStep(step memory.Step) bool {
	return x.excludes(string(step.Op), string(step.Placement), string(step.Call.Op)) ||
		step.Rect && x.excludes(rectangular) || step.Indirect && x.excludes(indirect) ||
		step.Call.Broken && x.excludes(broken)
}
