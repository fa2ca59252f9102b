package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// applicationStatus is what testdata/application.c exits with.
const applicationStatus = 5

func withApplication(t *testing.T) *user {
	u := newUser(t, testdriver.Intel)
	source, _ := filepath.Abs("testdata/application.c")
	u.exec(0, "cc", "-w", "-o", "application", source, "-lOpenCL", "-pthread")
	u.write("include/factor.h", "#define FACTOR 3\n")
	return u
}

func (u *user) tests(dir string) (names []string) {
	files, _ := filepath.Glob(u.path(dir + "/*.program_test"))
	for _, file := range files {
		names = append(names, strings.TrimSuffix(filepath.Base(file), ".program_test"))
	}
	return names
}

// expectedSum is the application's sum of the values that a test expects in an argument.
func (u *user) expectedSum(dir, kernel string, argument int) string {
	line := regexp.MustCompile(fmt.Sprintf(`arg_out: %d .* file "(.*?)"`, argument))
	file := line.FindStringSubmatch(u.read(dir + "/" + kernel + "-1.program_test"))
	u.Expect(file).NotTo(BeNil(), kernel)
	var sum uint32
	for _, b := range []byte(u.read(filepath.Join(dir, file[1]))) {
		sum = 31*sum + uint32(b)
	}
	return fmt.Sprintf("%s %d\n", kernel, sum)
}

func TestACapturedLaunchComputesWhatTheApplicationDid(t *testing.T) {
	u := withApplication(t)
	plain := u.exec(applicationStatus, "./application", "kinds")
	u.Expect(u.clconform(applicationStatus, "capture", "--out", "first", "--", "./application", "kinds")).
		To(Equal(plain + "clconform: captured 5 tests of 5 kernels, with 0.0 MiB of data, in first\n"))
	// The folder needs neither its place nor the application's headers.
	u.Expect(os.Rename(u.path("first"), u.path("moved"))).To(Succeed())
	u.Expect(os.RemoveAll(u.path("include"))).To(Succeed())

	u.Expect(u.clconform(0, "expect", "moved")).To(ContainSubstring("to 5 tests"))
	for kernel, argument := range map[string]int{"values": 0, "aliases": 0, "add": 0, "images": 3} {
		u.Expect(plain).To(ContainSubstring(u.expectedSum("moved", kernel, argument)))
	}
	u.clconform(0, "run", "--files", "moved", "--out", "out")
	u.Expect(u.results("out")).To(And(HaveLen(5), HaveEach(HaveField("Status", reports.Pass))))

	// It is a gate now. The SVM of walk gets another address in each process, and so do the pointers to it.
	u.hostile("", "", "HOSTILE_FROM=write_imageui(a,b,c)", "HOSTILE_TO=").clconform(1, "run", "--files", "moved")
	walk := u.read("moved/" + regexp.MustCompile(`programs/\w+\.cl`).FindString(u.read("moved/walk-1.program_test")))
	u.write("moved/programs/changed.cl", strings.Replace(walk, "value + 1", "value + 2", 1))
	u.write("moved/walk-1.program_test", regexp.MustCompile(`programs/\w+\.cl`).
		ReplaceAllString(u.read("moved/walk-1.program_test"), "programs/changed.cl"))
	u.clconform(0, "repro", "files/walk-1.program_test/launch", "--files", "moved", "--out", "bug", "--shrink", "0")
	u.Expect(u.exec(1, "sh", "-c", "cd bug && cc repro.c -lOpenCL && ./a.out")).To(ContainSubstring("seen 43"))
}

func TestCaptureKeepsItsLimits(t *testing.T) {
	u := withApplication(t)
	const twice = "./application repeat; ./application repeat"
	u.clconform(applicationStatus, "capture", "--out", "all", "--", "sh", "-c", twice)
	u.Expect(u.tests("all")).To(HaveLen(5), "equal launches are saved once, in all processes together")

	u.Expect(u.clconform(applicationStatus, "capture", "--out", "two", "--launches", "2", "./application", "repeat")).
		To(ContainSubstring("left out: see two/capture.txt"))
	u.Expect(u.tests("two")).To(ConsistOf("add-1", "add-2"))
	u.Expect(u.read("two/capture.txt")).To(ContainSubstring("add: launches past the limit of --launches"))

	u.clconform(applicationStatus, "capture", "--out", "refused", "./application", "refused")
	u.Expect(u.tests("refused")).To(BeEmpty())
	u.Expect(u.read("refused/capture.txt")).To(ContainSubstring("add: the driver has refused the launch"))
}

func TestCaptureSurvivesUserEventsAndCrashes(t *testing.T) {
	u := withApplication(t)
	printed := u.clconform(applicationStatus, "capture", "--out", "gated", "./application", "gated")
	u.clconform(0, "expect", "gated")
	u.Expect(printed).To(ContainSubstring(u.expectedSum("gated", "add", 0)))

	const segmentationFault = 128 + 11
	u.clconform(segmentationFault, "capture", "--out", "crash", "./application", "crash")
	u.Expect(u.clconform(2, "run", "--files", "crash", "--reference", testdriver.File(t, testdriver.Intel))).
		To(MatchRegexp(`\.cl:5: the kernel is at fault, says Oclgrind: Invalid write`))
}

func TestCaptureDoesNotWaitForTheApplication(t *testing.T) {
	u := withApplication(t)
	printed := u.clconform(applicationStatus, "capture", "--out", "flagged",
		"timeout", "60", "./application", "flagged")
	u.clconform(0, "expect", "flagged")
	u.Expect(printed).To(ContainSubstring(u.expectedSum("flagged", "add", 0)))

	u.clconform(applicationStatus, "capture", "--out", "stuck", "--launches", "2", "./application", "stuck")
	u.Expect(u.read("stuck/capture.txt")).To(And(
		ContainSubstring("add: the application ended before"), ContainSubstring("add: launches past the limit")))
}

func TestACapturedBinaryIsOnlyForItsDevice(t *testing.T) {
	u := withApplication(t)
	u.Expect(u.clconform(applicationStatus, "capture", "--out", "cached", "./application", "cached")).
		To(ContainSubstring("empty that cache"))
	u.clconform(0, "run", "--files", "cached", "--out", "same")
	u.Expect(u.results("same")).To(ConsistOf(HaveField("Status", reports.Pass)))
	other := newUser(t, testdriver.PoCL7)
	other.Expect(other.clconform(3, "run", "--files", u.path("cached"))).
		To(ContainSubstring("a device that matches"))
}

func TestCaptureNamesWhatItLacks(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.Expect(u.clconform(2, "capture", "--out", "a", "./missing")).To(ContainSubstring("cannot run the application"))
	u.Expect(u.with("PATH=", "XDG_CACHE_HOME="+t.TempDir()).clconform(3, "capture", "--out", "b", "/bin/true")).
		To(ContainSubstring("no C compiler"))
	u.write("full/file", "")
	u.Expect(u.clconform(2, "capture", "--out", "full", "/bin/true")).To(ContainSubstring("not an empty folder"))

	testdriver.Slow(t, "a C compiler")
	u.Expect(u.clconform(7, "capture", "--out", "c", "sh", "-c", "exit 7", "--bisect")).
		To(ContainSubstring("the layer was never loaded"))
}

func TestCapturedTestsOfFormat2StillRun(t *testing.T) {
	u := newUser(t, testdriver.PoCL7)
	u.clconform(0, "run", "--files", filepath.Join(testdriver.Root(), "suites/files/testdata/captured"), "--out", "out")
	u.Expect(u.results("out")).To(And(HaveLen(5), HaveEach(HaveField("Status", reports.Pass))))
}
