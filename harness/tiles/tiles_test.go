package tiles_test

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/tiles"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/isolate/worker"
	"clconform/reference/tile"
	"clconform/reports"
)

// kernelCase is a kernel for one work-item, with one buffer of four ints.
type kernelCase struct {
	name    string
	status  reports.Status
	message string
	write   func(w *ckw.Writer, out ckw.Tensor, launch *tile.Launch)
}

func (s kernelCase) String() string { return s.name }

func store(w *ckw.Writer, to ckw.Tensor, v ckw.Tile) { w.Store(to, v, tile.Sampler{}, ckw.At{}) }

// storeImage stores one texel to an image of the given width.
func storeImage(texels int) func(*ckw.Writer, ckw.Tensor, *tile.Launch) {
	return func(w *ckw.Writer, _ ckw.Tensor, launch *tile.Launch) {
		store(w, w.Image("image", tile.Float), ckw.Constant(w, tile.Float, []float64{1, 2, 3, 4}))
		launch.Tensors = append(launch.Tensors, tile.NewTensor(tile.Float, 4*texels))
	}
}

var kernelCases = []kernelCase{
	{"xor", reports.Pass, "", func(w *ckw.Writer, out ckw.Tensor, _ *tile.Launch) {
		v := w.Tile("v", tile.Int32, 1, 1)
		w.Assign(v, w.Int(3))
		w.Apply(v, tile.Xor, v, v)
		store(w, out, v)
	}},
	{"image", reports.Pass, "", storeImage(2)},
	{"wide_image", reports.Skip, "an image of 131072 by 1", storeImage(1 << 17)},
	{"many_images", reports.Skip, "200 images to write", func(w *ckw.Writer, out ckw.Tensor, launch *tile.Launch) {
		for range 200 {
			storeImage(1)(w, out, launch)
		}
	}},
	{"local_memory", reports.Skip, "bytes of local memory", func(w *ckw.Writer, out ckw.Tensor, _ *tile.Launch) {
		w.Local("vast", tile.Int64, 1<<16, 16)
		store(w, out, w.Int(1))
	}},
	{"group", reports.Skip, "", func(w *ckw.Writer, out ckw.Tensor, launch *tile.Launch) {
		id := w.Tile("id", tile.Int32, 1, 1)
		w.GlobalID(id, 0)
		w.If(id, tile.Equal, w.Int(0), func() { store(w, out, id) })
		launch.Global[0], launch.Local[0] = 1<<16, 1<<16
	}},
	{"mistake", reports.Error, "written wrongly: store(", func(w *ckw.Writer, out ckw.Tensor, _ *tile.Launch) {
		store(w, out, ckw.Scalar(w, tile.Half, 1))
	}},
	{"missing_tensor", reports.Error, "takes 2 tensors, not 1", func(w *ckw.Writer, _ ckw.Tensor, _ *tile.Launch) {
		store(w, w.Buffer("second", tile.Int32), w.Int(1))
	}},
	{"no_store", reports.Error, "stores to no tensor", func(*ckw.Writer, ckw.Tensor, *tile.Launch) {}},
	{"undefined", reports.Error, "division by zero", func(w *ckw.Writer, out ckw.Tensor, _ *tile.Launch) {
		v := w.Tile("v", tile.Int32, 1, 1)
		w.Apply(v, tile.Div, w.Int(1), w.Int(0))
		store(w, out, v)
	}},
}

var suite = harness.Suite{rounding, harness.Test[kernelCase]{
	Name:   "vendor/kernel",
	Rule:   harness.OpenCLC("any"),
	Params: harness.Each("", kernelCases...),
	Run: func(t *harness.T, s kernelCase) {
		w, one := ckw.New(s.name), [3]int{1, 1, 1}
		launch := tile.Launch{Global: one, Local: one, Tensors: []tile.Tensor{tile.NewTensor(tile.Int32, 4)}}
		s.write(w, w.Buffer("out", tile.Int32), &launch)
		tiles.Check(t, w, launch)
	},
}}

func TestMain(m *testing.M) {
	worker.Main(suite)
	os.Exit(m.Run())
}

func run(t *testing.T, w *isolate.Worker, name string, build harness.BuildMode) reports.Result {
	t.Helper()
	outcome, err := w.Run(t.Context(), harness.Case{Name: name}, harness.Settings{Build: build})
	NewWithT(t).Expect(err).To(Succeed())
	return outcome.Result
}

func faulty(t *testing.T, fault string) *isolate.Worker {
	config := testdriver.Config(t, testdriver.PoCL)
	config.Fault = fault
	w := isolate.NewWorker(config)
	t.Cleanup(w.Close)
	return w
}

const roundFloats = "vendor/round/type=float"

func TestCheckTellsARightDriverFromAWrongOne(t *testing.T) {
	g := NewWithT(t)
	right := run(t, testdriver.Worker(t, testdriver.PoCL), roundFloats, harness.Optimised)
	g.Expect(right.Status).To(Equal(reports.Pass), right.Message)
	g.Expect(right.Checks).To(BeEquivalentTo(64))

	wrong := run(t, faulty(t, "kernelwriter/round-ties-to-even"), roundFloats, harness.Optimised)
	g.Expect(wrong.Status).To(Equal(reports.Fail))
	g.Expect(wrong.Message).To(ContainSubstring("wrong float result\nat: tensor data, x=1 y=0"))
}

func TestCheckBuildsInTheRunsMode(t *testing.T) {
	g, w := NewWithT(t), faulty(t, "kernelwriter/wrong-only-unoptimised")
	g.Expect(run(t, w, "vendor/kernel/xor", harness.Optimised).Status).To(Equal(reports.Pass))
	g.Expect(run(t, w, "vendor/kernel/xor", harness.Unoptimised).Status).To(Equal(reports.Fail))
}

func TestCheckSkipsATypeThatTheDeviceLacks(t *testing.T) {
	result := run(t, testdriver.Worker(t, testdriver.Rusticl), "vendor/round/type=half", harness.Optimised)
	NewWithT(t).Expect(result.Message).To(Equal("the device does not claim cl_khr_fp16"))
}

func TestCheckBlamesTheRightParty(t *testing.T) {
	g, w := NewWithT(t), testdriver.Worker(t, testdriver.PoCL)
	for _, s := range kernelCases {
		result := run(t, w, "vendor/kernel/"+s.name, harness.Optimised)
		g.Expect(result.Status).To(Equal(s.status), "%s: %s", s.name, result.Message)
		g.Expect(result.Message).To(ContainSubstring(s.message))
	}
}
