package cli

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/spirv"
	"clconform/reports"
)

// withoutOutputs is a file with a kernel whose body is on line 11, and a test that has no expected values.
func withoutOutputs(outputType, body string) string {
	return `/*!
[config]
kernel_name: k
global_size: 16
local_size: 8
[test]
arg_in: 0 buffer uchar[256] repeat 0
arg_in: 1 buffer float[16] repeat 0.3 1.7 2.9
!*/
kernel void k(global ` + outputType + ` *out, global const float *in) { int i = get_global_id(0);
` + body + "\n}\n"
}

// miscompiling gives the run a driver whose mad_hi is mad_sat, whose sin is 2^-20 too large, whose cos is sin, and
// whose work-items run in another order.
func (u *user) miscompiling() *user {
	return u.hostile("", "", "HOSTILE_FROM=mad_hi", "HOSTILE_TO=mad_sat\n"+
		"#define sin(x) (sin(x) * (1 + 0x1p-20f))\n#define cos(x) sin(x)\n#define atomic_inc(p) (15 - atomic_inc(p))")
}

func TestTheReferenceTellsWhoseFaultItIs(t *testing.T) {
	testdriver.FrontEnd(t)
	testdriver.File(t, testdriver.Oclgrind)
	const atFault = `k.cl:11: the kernel is at fault, says Oclgrind: `
	kernels := map[string]struct {
		outputType, body string
		status           reports.Status
		message          string
	}{
		"right":  {"int", "out[i] = 3 * i;", reports.Pass, ""},
		"wrong":  {"int", "out[i] = mad_hi(i, i, 1);", reports.Fail, "Oclgrind finds no race.*\nreference: "},
		"cosine": {"float", "out[i] = cos(in[i]);", reports.Fail, "wrong result"},
		"sine":   {"float", "out[i] = sin(in[i]);", reports.Warn, "differs only as floating-point arithmetic may"},
		"chaos": {
			"float", "float x = in[i]; for (int n = 0; n < 60; n++) x = 3 * sin(3 * x); out[i] = x;",
			reports.Warn, "rounding can change it that much",
		},
		"order":        {"int", "out[i] = atomic_inc(out + 16);", reports.Warn, "varies from run to run"},
		"linear_order": {"int", "out[get_global_linear_id()] = atomic_inc(out + 16);", reports.Warn, "varies from run"},
		"order_and_wrong": {
			"int", "out[i] = atomic_inc(out + 16); ((global int *)in)[i] = mad_hi(i, i, 1);",
			reports.Fail, "argument 1",
		},
		"order_and_chaos": {
			"float", "float x = in[i]; for (int n = 0; n < 60; n++) x = 3 * sin(3 * x);" +
				"out[atomic_inc((global int *)out + 16)] = x;",
			reports.Warn, "varies from run to run",
		},
		"doubles_from_floats": {"double", "out[i] = cos((double)in[i]);", reports.Fail, "wrong result"},
		"swap_loop": {
			"int", "int x; do x = *(volatile global int *)out; while (atomic_cmpxchg(out, x, x + i) != x);",
			reports.Pass, "",
		},
		"race":          {"int", "out[i] = out[i ^ 1] + 1;", reports.Error, atFault + "Read-write data race"},
		"past_the_end":  {"int", "out[i] = in[i + 1];", reports.Error, atFault + "Invalid read"},
		"uninitialised": {"int", "local int x[8]; out[i] = x[i % 8];", reports.Error, atFault + "Uninitialized value"},
	}
	u := newUser(t, testdriver.Intel)
	for name, k := range kernels {
		u.write("mine/"+name+"/k.cl", withoutOutputs(k.outputType, k.body))
	}
	// The reference is the same driver, so only the layer can make them differ.
	reference := testdriver.File(t, testdriver.Intel)
	u.miscompiling().clconform(2, "run", "--files", "mine", "--reference", reference, "--out", "out")
	results := u.results("out")
	for name, k := range kernels {
		result := results["files/"+name+"/k.cl/test1"]
		u.Expect(result.Status).To(Equal(k.status), "%s: %s", name, result.Message)
		u.Expect(result.Message).To(MatchRegexp(k.message), name)
	}
	u.Expect(results["files/wrong/k.cl/test1"].Message).To(ContainSubstring("--reference " + reference))
	u.Expect(u.miscompiling().clconform(2, "run", "--files", "mine", "--out", "out", "--resume")).
		To(ContainSubstring("it was run with the reference"))

	u.Expect(u.miscompiling().clconform(1, "repro", "files/k.cl/test1", "--files", "mine/sine",
		"--reference", reference, "--out", "bug")).To(ContainSubstring("no fault of the driver"))
	u.Expect(u.clconform(0, "expect", "mine/race", "mine/right")).
		To(And(ContainSubstring("no expected values: mine/race/"+atFault), ContainSubstring("to 1 test")))
	u.Expect(u.clconform(0, "expect", "mine/chaos")).To(ContainSubstring("argument 0: rounding can change too many"))
}

func TestADriverDoesNotExcuseItsOwnHang(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faulty("clBuildProgram", fakedriver.Hang).with("PATH=")
	u.write("k.cl", withoutOutputs("int", "out[i] = i;"))
	u.clconform(1, "run", "--files", "k.cl", "--reference", testdriver.File(t, testdriver.Fake), "--timeout", "500ms",
		"--out", "out")
	u.Expect(u.results("out")).To(ConsistOf(HaveField("Status", reports.Timeout)))
}

func TestExpectReadsWhatAModuleDoes(t *testing.T) {
	testdriver.FrontEnd(t)
	u := newUser(t, testdriver.Intel)
	frontEnd, _ := spirv.Find("")
	target := spirv.Target{Versions: []spirv.Version{spirv.NewVersion(1, 0)}, OpenCL: 120, AddressBits: 64}
	bodies := map[string]string{"counts": "atomic_inc(out);", "appends": "out[1 + atomic_inc(out)] = i;"}
	for name, body := range bodies {
		configuration, source, _ := strings.Cut(withoutOutputs("int", body)[len("/*!\n[config]"):], "!*/")
		module, err := frontEnd.Compile(spirv.Job{Target: target, Source: source})
		u.Expect(err).NotTo(HaveOccurred())
		u.write(name+".spv", string(module))
		u.write(name+".program_test", "[config]\nprogram_il_file: "+name+".spv"+configuration)
	}
	u.Expect(u.clconform(0, "expect", ".")).To(MatchRegexp("appends.*may depend on the order of atomic operations"))
	u.Expect(u.read("counts.program_test")).To(And(ContainSubstring("arg_out"), Not(ContainSubstring("precision"))))
}

func TestReproDoesNotBlameTheDriverForARace(t *testing.T) {
	testdriver.File(t, testdriver.Oclgrind)
	u := newUser(t, testdriver.Intel)
	racy := withoutOutputs("int", "out[i] = out[i ^ 1] + 1;")
	const output = "arg_out: 0 buffer int[16] repeat 1"
	u.write("k.cl", strings.Replace(racy, "arg_in: 0 buffer uchar[256] repeat 0", output, 1))
	u.Expect(u.clconform(2, "repro", "files/k.cl/test1", "--files", "k.cl", "--out", "bug")).
		To(ContainSubstring("k.cl:11: the kernel is at fault"))
	u.Expect(u.path("bug/report.md")).NotTo(BeAnExistingFile())
}

func TestReproShrinksAUsersKernel(t *testing.T) {
	testdriver.FrontEnd(t)
	_, err := exec.LookPath("cvise")
	testdriver.Require(t, "C-Vise", err == nil)
	u := newUser(t, testdriver.Intel).miscompiling()
	// Without the line that sets x, the result would differ too, but the kernel would be at fault.
	const body = "int x[2];\nout[i + 16] = in[i];\nx[i & 1] = 7;\nout[i] = mad_hi(x[i & 1], 9, 1);"
	u.write("k.cl", withoutOutputs("int", body))
	reference := testdriver.File(t, testdriver.Intel)
	u.clconform(0, "repro", "files/k.cl/test1", "--files", "k.cl", "--reference", reference, "--out", "bug",
		"--shrink", "10s")
	test := u.read("bug/shrunk/test.program_test")
	source := u.read("bug/shrunk/" + regexp.MustCompile(`programs/\w+\.cl`).FindString(test))
	u.Expect(test).To(ContainSubstring("global_size: 1\n"))
	u.Expect(source).To(And(ContainSubstring("mad_hi"), Not(ContainSubstring("[config]"))))
	u.Expect(u.read("bug/report.md")).To(ContainSubstring("shrunk: from 15 lines"))
	u.clconform(1, "run", "--files", "bug/shrunk", "--reference", reference)
	u.with("OPENCL_LAYERS=").clconform(0, "run", "--files", "bug/shrunk", "--reference", reference)
	u.exec(1, "sh", "-c", "cd bug && cc repro.c -lOpenCL && ./a.out")
}
