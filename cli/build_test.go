package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// Both launch one small kernel. The second fails on Intel's runtime however it is built.
const (
	small  = "subgroup/layout/ids/size=any/group=128"
	faulty = "subgroup/layout/ids/size=4/group=5x7"
)

// newBuilder is a user with a SPIR-V front end and an empty cache.
func newBuilder(t *testing.T, driver testdriver.Name) *user {
	testdriver.FrontEnd(t)
	return newUser(t, driver).with("XDG_CACHE_HOME=" + t.TempDir())
}

func (u *user) script(name, body string) string {
	u.write(name, "#!/bin/sh\n"+body+"\n")
	u.Expect(os.Chmod(u.path(name), 0o700)).To(Succeed())
	return u.path(name)
}

// A reproducer contains the calls that were made, so it shows that each mode uses its own calls.
func TestAReproducerUsesTheCallsOfItsBuildMode(t *testing.T) {
	for mode, calls := range map[string][]string{
		"optimised":         {`WithSource\(context,`, `clBuildProgram\(.*"-DMARK=1 -D ROUTE`},
		"unoptimised":       {`WithSource\(context,`, `clBuildProgram\(.*-cl-opt-disable`},
		"reloaded":          {`WithSource\(context\d+,`, `WithBinary\(.*binary_of\(`},
		"linked":            {`clCompileProgram\(.*"-DMARK=1`, `= clLinkProgram\(`},
		"spirv":             {`load\("module\d+.spv"`, `clCreateProgramWithIL\(`},
		"spirv_unoptimised": {`load\("module\d+.spv"`, `clCreateProgramWithIL\(`},
	} {
		t.Run(mode, func(t *testing.T) {
			u := newBuilder(t, testdriver.Intel)
			u.clconform(0, "repro", faulty, "--build", mode, "--build-options", "-DMARK=1", "--out", "bug")
			for _, call := range calls {
				u.Expect(u.read("bug/repro.c")).To(MatchRegexp(call))
			}
			u.exec(0, "cc", "-Werror", "bug/repro.c", "-lOpenCL")
			u.Expect(u.exec(1, "./a.out")).To(ContainSubstring("seen"))
			if mode != "optimised" {
				u.Expect(u.read("bug/report.md")).To(ContainSubstring("--build " + mode + " --build-options -DMARK=1"))
			}
			if !strings.HasPrefix(mode, "spirv") {
				return
			}
			u.Expect(u.read("bug/repro.c")).NotTo(ContainSubstring("clCreateProgramWithSource"))
			sources, _ := filepath.Glob(u.path("bug/module*.cl"))
			u.Expect(sources).To(HaveLen(1))
			level := "-O2"
			if mode == "spirv_unoptimised" {
				level = "-O0"
			}
			u.Expect(os.ReadFile(sources[0])).To(And(ContainSubstring(level+" -cl-std"), ContainSubstring("void ids(")))
		})
	}
}

func TestOptionsThatWouldRaiseFalseAlarmsAreRefused(t *testing.T) {
	u := newUser(t, testdriver.Intel)
	for _, option := range []string{
		"-ffast-math", "-cl-single-precision-constant", "-ffp-contract=fast", "-cl-std=CL1.1", "-Werror",
	} {
		u.Expect(u.clconform(2, "run", small, "--build-options", "-g "+option)).
			To(MatchRegexp(`: ` + option + ` .*leave it out`))
	}
	u.Expect(u.clconform(2, "fuzz", "--build-options", strings.Repeat("-g ", 2000))).
		To(ContainSubstring("limit is 4096"))
	u.Expect(u.clconform(2, "run", small, "--build-options", "-cl-no-such")).
		To(ContainSubstring("the driver builds nothing"))
	u.Expect(u.clconform(2, "run", small, "--build", "quickly")).To(ContainSubstring("choose among optimised"))
	u.clconform(0, "run", small, "--build-options", "-cl-std=CL1.2") // the case's own version takes precedence
}

func TestTheBuildIsPartOfTheResults(t *testing.T) {
	u := newUser(t, testdriver.Intel)
	run := func(status int, out string, flags ...string) string {
		args := []string{"run", "subgroup/layout/ids/size=any", "subgroup/layout/helper", "--out", out}
		return u.clconform(status, append(args, flags...)...)
	}
	run(0, "plain")
	run(0, "linked", "--build", "linked", "--build-options", "-DA")
	u.Expect(u.read("linked/results.jsonl")).To(ContainSubstring(`"build":{"mode":"linked","options":"-DA"}`))
	u.Expect(run(2, "linked", "--resume", "--build", "linked")).
		To(ContainSubstring(`the build "linked -DA", not "linked"`))
	u.Expect(run(2, "plain", "--resume", "--build", "linked")).To(ContainSubstring(`the build "optimised"`))
	run(0, "linked", "--resume", "--build", "linked", "--build-options", "-DA")
	u.Expect(u.clconform(0, "compare", "plain", "linked")).To(MatchRegexp(`From .* to .*, built linked -DA`))

	u.clconform(0, "run", "subgroup/layout", "--shard", "1/2", "--out", "first")
	u.clconform(0, "run", "subgroup/layout", "--shard", "2/2", "--out", "second", "--build", "reloaded")
	u.Expect(u.clconform(1, "report", "first", "second", "--check")).
		To(ContainSubstring("built reloaded: missing shard 1/2"))
}

func TestEachBuildIsTunedSeparately(t *testing.T) {
	u := newUser(t, testdriver.Intel)
	for _, flags := range [][]string{nil, {"--build", "linked"}, {"--build-options", "-DA"}, nil} {
		const name = "bandwidth/slice/type=float/shape=1x128x128x128/local=tuned"
		u.clconform(0, append([]string{"bench", name, "--tuner-cache", "tuner.json"}, flags...)...)
	}
	u.Expect(strings.Count(u.read("tuner.json"), `"kernel"`)).To(Equal(3))
}

func TestAMissingFrontEndSaysWhatToInstall(t *testing.T) {
	const sample = "subgroup/build/scan/build=spirv"
	u := newUser(t, testdriver.Intel).with("PATH=" + t.TempDir())
	u.Expect(u.clconform(3, "run", small, "--build", "spirv")).To(ContainSubstring("install clang and llvm-spirv"))
	u.Expect(u.clconform(0, "run", small, sample, "--out", "out")).
		To(ContainSubstring("1 skipped or cut short because the host lacks a tool or a SPIR-V module"))
	u.Expect(u.results("out")[sample].Message).To(ContainSubstring("install clang and llvm-spirv"))
}

func TestACustomFrontEndGetsTheDeviceAndItsErrorsAreSkips(t *testing.T) {
	u := newBuilder(t, testdriver.Intel)
	u.clconform(0, "repro", faulty, "--build", "spirv", "--out", "bug")
	modules, _ := filepath.Glob(u.path("bug/*.spv"))
	u.clconform(0, "run", small, "--build", "spirv")
	cache := strings.TrimPrefix(u.env[len(u.env)-1], "XDG_CACHE_HOME=")
	trial, _ := filepath.Glob(filepath.Join(cache, "clconform/spirv/*/*.spv"))
	// Each script gives the trial a real module, and does something else with the case's kernel.
	frontEnd := func(name, body string) string {
		forTrial := `if grep -q trial "$1"; then cp $(grep -l trial ` + strings.Join(trial, " ") + `) "$2"; exit; fi`
		return u.script(name, forTrial+"\n"+body)
	}

	slow := frontEnd("slow",
		`echo "$@ $SPIRV_VERSION $DEVICE_EXTENSIONS" >>`+u.path("log")+`; sleep 3; cp `+modules[0]+` "$2"`)
	u.clconform(1, "run", faulty, "--build", "spirv", "--spirv-compiler", slow, "--timeout", "2s", "--out", "slow.out")
	u.Expect(u.clconform(1, "run", faulty, "--build", "spirv", "--spirv-compiler", slow)).
		To(ContainSubstring("--spirv-compiler " + slow))
	u.Expect(u.read("log")).
		To(MatchRegexp(`^kernel.cl kernel.spv -O2 -cl-std=CL3.1 .*-DS=4 .*1\.4 .*cl_khr_fp16.*\n$`), "called once")

	u.Expect(u.clconform(2, "run", faulty, "--build", "spirv", "--out", "slow.out", "--resume")).
		To(ContainSubstring(`"spirv with slow"`))

	for name, c := range map[string][2]string{
		"fails": {"echo error: no such type >&2; exit 1", "fails: error: no such type"},
		"idle":  {"true", "wrote no file"},
		"text":  {`cp "$1" "$2"`, "not SPIR-V"},
		"short": {`head -c 400 ` + modules[0] + ` >"$2"`, "cut short"},
		"foreign": {
			`spirv-dis ` + modules[0] + ` | sed 's/64 OpenCL$/64 Simple/' | spirv-as --target-env spv1.2 -o "$2" -`,
			"memory model is not Physical64 OpenCL",
		},
		"invalid": {
			`spirv-dis ` + modules[0] + ` | grep -v OpMemoryModel | spirv-as --target-env spv1.2 -o "$2" -`,
			"spirv-val: error",
		},
	} {
		compiler := frontEnd(name, c[0])
		u.clconform(3, "run", faulty, "--build", "spirv", "--spirv-compiler", compiler, "--out", name+".out")
		u.Expect(u.results(name + ".out")[faulty]).
			To(And(HaveField("Status", reports.Skip), HaveField("Message", ContainSubstring(c[1]))))
	}
}

func TestSPIRVNeedsTheDeviceToTakeItButNoCompiler(t *testing.T) {
	u := newBuilder(t, testdriver.PoCL7).
		hostile("", "", "HOSTILE_102e=EMBEDDED_PROFILE", "HOSTILE_1028=0", "HOSTILE_103e=0")
	u.clconform(3, "run", small)
	u.clconform(0, "run", small, "--build", "spirv")
	u.Expect(newBuilder(t, testdriver.PoCL3).clconform(3, "run", "subgroup/layout/group_limit", "--build", "spirv")).
		To(ContainSubstring("does not claim SPIR-V"))
}

func TestFuzzAndSelftestTakeEveryMode(t *testing.T) {
	u := newBuilder(t, testdriver.Intel)
	u.Expect(u.clconform(0, "fuzz", "--programs", "2", "--build", "linked,spirv")).NotTo(ContainSubstring("skipped"))
	// The options make the compiler wrong, and so must be in the line that repeats the finding.
	out := u.clconform(1, "fuzz", "--programs", "1", "--shrink", "0s",
		"--build", "spirv", "--build-options", "-Dget_global_id(d)=0")
	u.Expect(out).To(MatchRegexp(`again: .* --build spirv .*--build-options '-Dget_global_id\(d\)=0'`))
	u.clconform(0, "selftest", "kernelwriter/third-local-id-is-second", "--build", "spirv")
}

func TestASYCLCompilerThatBuildsNothingGivesSkips(t *testing.T) {
	const sample = "subgroup/sycl/load/memory=global/full_group=false/values=uintx1"
	u := newUser(t, testdriver.Intel).with("XDG_CACHE_HOME=" + t.TempDir())
	for name, c := range map[string]struct {
		script, message string
		exit            int
		status          reports.Status
	}{
		"idle":    {"true", "there is no SYCL compiler that works: idle cannot build", 3, reports.Skip},
		"refuses": {"echo error: no licence; exit 1", "trivial program: error: no licence", 3, reports.Skip},
		"choosy": {
			`grep -q group_load program.cpp && exit 1; printf '#!/bin/sh\nexit 64' >program; chmod +x program`,
			"a valid SYCL program does not build", 1, reports.Fail,
		},
	} {
		u.clconform(c.exit, "run", sample, "--sycl-compiler", u.script(name, c.script), "--out", name+".out")
		result := u.results(name + ".out")[sample]
		u.Expect(result).To(And(HaveField("Status", c.status), HaveField("Message", ContainSubstring(c.message))))
	}
}
