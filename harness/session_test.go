package harness_test

import (
	"bytes"
	"errors"
	"fmt"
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

type verdictCase struct {
	name    string
	status  reports.Status
	message string
	run     func(*harness.T)
}

func (s verdictCase) String() string { return s.name }

func wrongByte(t *harness.T) {
	t.Equal("differs", harness.Uint8, []byte{1, 2, 3}, []byte{1, 9, 9}, func(int) string { return "here" })
}

const wrongByteMessage = `differs
at: here
seen: uchar 2 (0x02)
acceptable: 9 (0x09)
wrong: 2 of 3
rule: OpenCL API`

// large keeps host memory alive, so that the worker grows.
var large []byte

var noModule = &spirv.NoModule{Reason: errors.New("none")}

var verdictCases = []verdictCase{
	{"pass", reports.Pass, "", func(t *harness.T) { t.Right(1) }},
	{"nothing", reports.Error, "checked nothing", func(*harness.T) {}},
	{"fail", reports.Fail, wrongByteMessage, wrongByte},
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
	{"skip", reports.Skip, "does not claim cl_nothing", func(t *harness.T) {
		t.Require(harness.Extension("cl_nothing"))
	}},
	{"skip_hides_no_failure", reports.Fail, "differs", func(t *harness.T) { wrongByte(t); t.Skip("more") }},
	{"no_module", reports.Skip, "no SPIR-V module: none", func(*harness.T) { harness.Do(noModule) }},
	{"some_modules", reports.Pass, "", func(t *harness.T) {
		t.Sub("first", func() { harness.Do(noModule) })
		t.Sub("second", func() { t.Right(1) })
	}},
	{"refused", reports.Fail, "clCreateBuffer: CL_INVALID_BUFFER_SIZE (-61)", func(t *harness.T) {
		harness.Must(t.CL().NewBuffer(0, 0, nil))
	}},
	{"build_log", reports.Fail, "undeclared_thing", func(t *harness.T) {
		t.Kernel("kernel void k() { undeclared_thing++; }", "", "k")
	}},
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
		output := t.Stdout(func() { harness.Do(kernel.Launch(cl.Range{Global: []int{1}})) })
		t.Check(harness.Check{Got: harness.Printed{Output: output, Want: []string{"42"}}})
	}},
	{"returned_pointer", reports.Pass, "", func(t *harness.T) {
		context := cl.Object(t.CL().Handle)
		args := []cl.Arg{context, cl.Int(cl.MemReadWrite), cl.Int(64), cl.Int(0)}
		allocate := &cl.Call{Func: "clSVMAlloc", Args: args}
		harness.Do(t.CL().Do(allocate))
		harness.Do(t.CL().Do(&cl.Call{Func: "clSVMFree", Args: []cl.Arg{context, cl.Object(allocate.Result)}}))
		if allocate.Result != 0 {
			t.Right(1)
		}
	}},
	{"large", reports.Pass, "", func(t *harness.T) {
		buffer := t.Buffer(bytes.Repeat([]byte{1}, 400<<20))
		buffer.Keep()
		large = t.Read(buffer, 400<<20)
		t.Right(len(large))
	}},
	{"random", reports.Pass, "", func(t *harness.T) {
		for _, name := range []string{"a", "b"} {
			t.Sub(name, func() { t.Note(name, string(t.Random(8))); t.Right(1) })
		}
	}},
}

var verdictTest = harness.Test[verdictCase]{
	Name:   "session/of",
	Rule:   harness.API("any"),
	Params: harness.Each("", verdictCases...),
	Run:    func(t *harness.T, s verdictCase) { s.run(t) },
}

type span struct{ size, offset, setups int }

// spanTest notes the parameters of each subcase. It fails where the offset is 1, and skips where it is 2.
var spanTest = harness.Test[span]{
	Name:   "session/span",
	Rule:   harness.API("any"),
	Params: harness.Combine(func(s *span) harness.Fields { return harness.Fields{harness.Vary("size", &s.size, 4)} }),
	Subcases: harness.Combine(func(s *span) harness.Fields {
		return harness.Fields{harness.Vary("offset", &s.offset, 0, 1, 2, 3, 4)}
	}).Where(func(s span) bool { return s.offset < s.size }),
	Setup: func(_ *harness.T, s *span) { s.setups++ },
	Run: func(t *harness.T, s span) {
		t.Note(fmt.Sprint(s), "ran")
		switch s.offset {
		case 1:
			wrongByte(t)
		case 2:
			t.Skip("this offset")
		}
	},
}

func TestMain(m *testing.M) {
	worker.Main(harness.Suite{verdictTest, spanTest})
	os.Exit(m.Run())
}

func TestVerdicts(t *testing.T) {
	for _, driver := range []testdriver.Name{testdriver.PoCL, testdriver.Intel} {
		t.Run(string(driver), func(t *testing.T) {
			g, w := NewWithT(t), testdriver.Worker(t, driver)
			for i, c := range (harness.Suite{verdictTest}).Cases() {
				outcome, err := w.Run(t.Context(), c, harness.Settings{})
				g.Expect(err).To(Succeed())
				g.Expect(outcome.Result.Status).To(Equal(verdictCases[i].status), c.Name+": "+outcome.Result.Message)
				g.Expect(outcome.Result.HostLacks != "").To(Equal(strings.Contains(c.Name, "_module")), c.Name)
				if verdictCases[i].name == "large" {
					g.Expect(outcome.Spoiled).To(BeTrue(), "a worker that has grown so much is replaced")
				}
				g.Expect(outcome.Result.Message).To(ContainSubstring(verdictCases[i].message), c.Name)
			}
		})
	}
}

func TestDataComesFromTheSeedAndTheNamesAlone(t *testing.T) {
	g, w := NewWithT(t), testdriver.Worker(t, testdriver.Fake)
	draw := func(s harness.Settings) map[string]string {
		outcome, err := w.Run(t.Context(), harness.Case{Name: "session/of/random"}, s)
		g.Expect(err).To(Succeed())
		return outcome.Result.Facts
	}
	first := draw(harness.Settings{Seed: 1})
	g.Expect(first["a"]).NotTo(Equal(first["b"]))
	g.Expect(draw(harness.Settings{Seed: 1, Subcase: "b"})).To(Equal(map[string]string{"b": first["b"]}))
	g.Expect(draw(harness.Settings{Seed: 2})["a"]).NotTo(Equal(first["a"]))
}

func TestDeclaredSubcasesRunOneByOne(t *testing.T) {
	g, w := NewWithT(t), testdriver.Worker(t, testdriver.Fake)
	c := harness.Case{Name: "session/span/size=4"}
	all, err := w.Run(t.Context(), c, harness.Settings{})
	g.Expect(err).To(Succeed())
	g.Expect(all.Result.Facts).To(Equal(map[string]string{
		"{4 0 1}": "ran", "{4 1 1}": "ran", "{4 2 1}": "ran", "{4 3 1}": "ran",
	}))
	g.Expect(all.Result.Subcases).To(Equal(3))
	g.Expect(all.Subcase).To(Equal("offset 1"))

	one, err := w.Run(t.Context(), c, harness.Settings{Subcase: all.Subcase})
	g.Expect(err).To(Succeed())
	g.Expect(one.Result.Facts).To(Equal(map[string]string{"{4 1 1}": "ran"}))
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
