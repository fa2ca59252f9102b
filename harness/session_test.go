package harness_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/isolate/worker"
	"clconform/internal/spirv"
	"clconform/reports"
)

type scene struct {
	name    string
	status  reports.Status
	message string
	run     func(*harness.T)
}

func (s scene) String() string { return s.name }

func wrongByte(t *harness.T) {
	t.Equal("differs", harness.Uint8, []byte{1, 2, 3}, []byte{1, 9, 9}, func(int) string { return "here" })
}

var hoard []byte

var noModule = &spirv.NoModule{Reason: errors.New("none")}

var scenes = []scene{
	{"pass", reports.Pass, "", func(t *harness.T) { t.Right(1) }},
	{"nothing", reports.Error, "checked nothing", func(*harness.T) {}},
	{"fail", reports.Fail, "differs\nat: here\nseen: uchar 2 (0x02)\nacceptable: 9 (0x09)\nwrong: 2 of 3\nrule: OpenCL API", wrongByte},
	{"seen_at_the_time", reports.Fail, "seen: uchar 7", func(t *harness.T) {
		seen := []byte{7}
		t.Equal("differs", harness.Uint8, seen, []byte{0}, func(int) string { return "here" })
		clear(seen)
	}},
	{"warn", reports.Warn, "differs", func(t *harness.T) { t.Advise(func() { wrongByte(t) }) }},
	{"fail_beats_warn", reports.Fail, "subcase: second", func(t *harness.T) {
		t.Sub("first", func() { t.Advise(func() { wrongByte(t) }) })
		t.Sub("second", func() { wrongByte(t) })
	}},
	{"skip", reports.Skip, "does not claim cl_nothing", func(t *harness.T) { t.Require(harness.Extension("cl_nothing")) }},
	{"skip_hides_no_failure", reports.Fail, "differs", func(t *harness.T) { wrongByte(t); t.Skip("more") }},
	{"no_module", reports.Skip, "no SPIR-V module: none", func(*harness.T) { harness.Do(noModule) }},
	{"some_modules", reports.Pass, "", func(t *harness.T) {
		t.Sub("first", func() { harness.Do(noModule) })
		t.Sub("second", func() { t.Right(1) })
	}},
	{"refused", reports.Fail, "clCreateBuffer: CL_INVALID_BUFFER_SIZE (-61)", func(t *harness.T) { harness.Must(t.CL().NewBuffer(0, 0, nil)) }},
	{"build_log", reports.Fail, "undeclared_thing", func(t *harness.T) { t.Kernel("kernel void k() { undeclared_thing++; }", "", "k") }},
	{"our_error", reports.Error, "ours", func(*harness.T) { harness.Do(errors.New("ours")) }},
	// Intel's runtime installs its own handler for this.
	{"our_nil_pointer", reports.Error, "nil pointer", func(t *harness.T) {
		t.Kernel("kernel void k() {}", "", "k")
		t.Right(*map[int]*int{}[0])
	}},
	{"our_fatal_error", reports.Error, "elsewhere", func(*harness.T) {
		go func() { panic("elsewhere") }()
		select {}
	}},
	{"oracle_disagrees", reports.Error, "although its check accepts it", func(t *harness.T) {
		t.Wrong(func() harness.Check { return harness.Check{Got: harness.Status{Want: []cl.Code{cl.Success}}} })
	}},
	{"printf", reports.Pass, "", func(t *harness.T) {
		kernel := t.Kernel(`kernel void k() { printf("%d\n", 42); }`, "", "k")
		t.Check(harness.Check{Got: harness.Printed{Output: t.Stdout(func() { harness.Do(kernel.Launch(cl.Range{Global: []int{1}})) }), Want: []string{"42"}}})
	}},
	{"returned_pointer", reports.Pass, "", func(t *harness.T) {
		context := cl.Object(t.CL().Handle)
		allocate := &cl.Call{Func: "clSVMAlloc", Args: []cl.Arg{context, cl.Int(cl.MemReadWrite), cl.Int(64), cl.Int(0)}}
		harness.Do(t.CL().Do(allocate))
		harness.Do(t.CL().Do(&cl.Call{Func: "clSVMFree", Args: []cl.Arg{context, cl.Object(allocate.Result)}}))
		if allocate.Result != 0 {
			t.Right(1)
		}
	}},
	{"hoard", reports.Pass, "", func(t *harness.T) {
		kept := t.Buffer(bytes.Repeat([]byte{1}, 400<<20))
		kept.Keep()
		hoard = t.Read(kept, 400<<20)
		t.Right(len(hoard))
	}},
	{"random", reports.Pass, "", func(t *harness.T) {
		for _, name := range []string{"a", "b"} {
			t.Sub(name, func() { t.Note(name, string(t.Random(8))); t.Right(1) })
		}
	}},
}

var suite = harness.Suite{harness.Test[scene]{
	Name: "scene/of", Rule: harness.API("any"), Params: harness.Each("", scenes...), Run: func(t *harness.T, s scene) { s.run(t) },
}}

func TestMain(m *testing.M) {
	worker.Main(suite)
	os.Exit(m.Run())
}

func TestVerdicts(t *testing.T) {
	for _, driver := range []testdriver.Name{testdriver.PoCL, testdriver.Intel} {
		t.Run(string(driver), func(t *testing.T) {
			g, w := NewWithT(t), testdriver.Worker(t, driver)
			for i, c := range suite.Cases() {
				outcome, err := w.Run(t.Context(), c, harness.Settings{})
				g.Expect(err).To(Succeed())
				g.Expect(outcome.Result.Status).To(Equal(scenes[i].status), c.Name+": "+outcome.Result.Message)
				g.Expect(outcome.Result.HostLacks != "").To(Equal(strings.Contains(scenes[i].name, "_module")), c.Name)
				if scenes[i].name == "hoard" {
					g.Expect(outcome.Spoiled).To(BeTrue(), "a worker that has grown so much is replaced")
				}
				g.Expect(outcome.Result.Message).To(ContainSubstring(scenes[i].message), c.Name)
			}
		})
	}
}

func TestDataComesFromTheSeedAndTheNamesAlone(t *testing.T) {
	g, w := NewWithT(t), testdriver.Worker(t, testdriver.PoCL)
	draw := func(s harness.Settings) map[string]string {
		outcome, err := w.Run(t.Context(), harness.Case{Name: "scene/of/random"}, s)
		g.Expect(err).To(Succeed())
		return outcome.Result.Facts
	}
	first := draw(harness.Settings{Seed: 1})
	g.Expect(first["a"]).NotTo(Equal(first["b"]))
	g.Expect(draw(harness.Settings{Seed: 1, Subcase: "b"})).To(Equal(map[string]string{"b": first["b"]}))
	g.Expect(draw(harness.Settings{Seed: 2})["a"]).NotTo(Equal(first["a"]))
}

func TestEvidence(t *testing.T) {
	values := func(s harness.Scalar, seen []byte, want ...harness.Range) harness.Evidence {
		return harness.Values{Scalar: s, Seen: seen, Want: [][]harness.Range{want}}
	}
	nan, refused := cl.Bytes([]float32{float32(math.NaN())}), &cl.Error{Code: cl.InvalidValue}
	for i, c := range []struct {
		got  harness.Evidence
		want bool
	}{
		{values(harness.Int8, []byte{0xff}, harness.Between(-1, -1)), true},
		{values(harness.Uint8, []byte{0xff}, harness.Between(-1, 254)), false},
		{values(harness.Int8, []byte{0xff}, harness.Bits(math.MaxUint64)), true},
		{values(harness.Half, []byte{0, 0x3c}, harness.Between(1, 1)), true},
		{values(harness.Half, []byte{0, 0x80}, harness.Bits(0)), false},
		{values(harness.Uint16, []byte{1, 0x80}, harness.Range{Bits: 1, Mask: 0x7fff}), true},
		{values(harness.Float, nan, harness.Between(math.Inf(-1), math.Inf(1))), false},
		{values(harness.Float, nan, harness.Range{NaN: true}), true},
		{values(harness.Uint8, []byte{1, 2}, harness.Bits(1)), false},
		{harness.Status{Err: refused}, true},
		{harness.Status{}, false},
		{harness.Status{Err: refused, Want: []cl.Code{cl.InvalidProperty}}, false},
		{harness.Status{Err: &cl.Error{Code: cl.InvalidValue, Stray: true}}, false},
		{harness.Printed{Output: "142\n", Want: []string{"42"}}, false},
	} {
		if c.got.Holds() != c.want {
			t.Errorf("evidence %d: Holds is not %v", i, c.want)
		}
	}
}
