package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness/cl"
	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// The tests run the test binary itself as the clconform command, on real drivers.
const asCommand = "CLCONFORM_TEST_AS_COMMAND"

// versionVariable makes the command claim another version.
const versionVariable = "CLCONFORM_TEST_VERSION"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		if !slices.Contains(os.Args, "--version") {
			// Without a version, each command would first compute a digest of this large executable.
			version = cmp.Or(os.Getenv(versionVariable), "test")
		}
		Main()
	}
	os.Exit(m.Run())
}

// Two cases that build nothing and pass on the fake driver and on the system's PoCL.
// Only the second calls clCreateSubBuffer.
const (
	cheapCases    = "tensor_ext/absent"
	propertyCase  = cheapCases + "/property"
	subBufferCase = cheapCases + "/view"
)

// user runs commands in a folder of their own.
type user struct {
	*WithT
	t   *testing.T
	dir string
	env []string
}

func newUser(t *testing.T, driver testdriver.Name) *user {
	t.Helper()
	u := &user{WithT: NewWithT(t), t: t, dir: t.TempDir()}
	vendors := "OCL_ICD_VENDORS=" + testdriver.File(t, driver)
	return u.with(os.Environ()...).with(asCommand+"=1", "TMPDIR="+t.TempDir(), "OCL_ICD_FILENAMES=", vendors)
}

func (u *user) with(env ...string) *user {
	changed := *u
	changed.env = slices.Concat(u.env, env)
	return &changed
}

func (u *user) on(driver testdriver.Name) *user {
	return u.with("OCL_ICD_VENDORS=" + testdriver.File(u.t, driver))
}

// faulty makes the fake driver misbehave in each call to a function.
func (u *user) faulty(at cl.Func, does fakedriver.Action) *user {
	return u.misbehaving(fakedriver.Misbehaviour{At: at, Does: does})
}

// faultyOnce makes the fake driver misbehave in one call, and again after the file "mark" has been removed.
func (u *user) faultyOnce(at cl.Func, does fakedriver.Action) *user {
	return u.misbehaving(fakedriver.Misbehaviour{At: at, Does: does, Once: true})
}

func (u *user) misbehaving(m fakedriver.Misbehaviour) *user {
	m.Mark = u.path("mark")
	name, value := m.Variable()
	return u.with(name + "=" + value)
}

// hostile puts the layer testdata/hostile.c in front of a real driver. Unlike the fake driver, it crashes in C code,
// and it also affects a reproducer.
func (u *user) hostile(at, does string, env ...string) *user {
	layer := u.path("hostile.so")
	if _, err := os.Stat(layer); err != nil {
		out, err := exec.Command("cc", "-shared", "-fPIC", "-o", layer, "testdata/hostile.c").CombinedOutput()
		u.Expect(err).To(Succeed(), string(out))
	}
	mark := "HOSTILE_MARK=" + u.path("mark")
	return u.with("OPENCL_LAYERS="+layer, "HOSTILE_AT="+at, "HOSTILE_DOES="+does, mark).with(env...)
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) write(name, content string) {
	u.Expect(os.MkdirAll(filepath.Dir(u.path(name)), 0o700)).To(Succeed())
	u.Expect(os.WriteFile(u.path(name), []byte(content), 0o600)).To(Succeed())
}

func (u *user) read(name string) string {
	content, _ := os.ReadFile(u.path(name)) // a missing file reads as empty
	return string(content)
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), program, args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

func self() string {
	path, _ := os.Executable()
	return path
}

// exec runs a program, checks its exit status, and returns all that it printed.
func (u *user) exec(status int, program string, args ...string) string {
	u.t.Helper()
	cmd := u.command(program, args...)
	out, _ := cmd.CombinedOutput()
	u.Expect(cmd.ProcessState.ExitCode()).To(Equal(status), "%v printed:\n%s", args, out)
	return string(out)
}

func (u *user) clconform(status int, args ...string) string {
	u.t.Helper()
	return u.exec(status, self(), args...)
}

// results reads a folder's results, and checks that no case has two.
func (u *user) results(dir string) map[string]reports.Result {
	u.t.Helper()
	r, err := reports.NewReader(strings.NewReader(u.read(filepath.Join(dir, reports.FileName))))
	u.Expect(err).To(Succeed())
	all := map[string]reports.Result{}
	for {
		result, err := r.Next()
		if errors.Is(err, io.EOF) {
			return all
		}
		u.Expect(err).To(Succeed())
		u.Expect(all).NotTo(HaveKey(result.Name))
		all[result.Name] = result
	}
}

func TestUsageErrors(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.write("file", "a(b\n")
	u.clconform(0, "run", cheapCases, "--out", "done")
	for _, c := range []struct {
		status     int
		args, want string
	}{
		{2, "run no/such", "no case matches"},
		{2, "run --profile slow", "the profiles are"},
		{2, "run --shard 0/2", "I from 1 to N"},
		{2, "run -j 0", "from 1 to"},
		{2, "run --timeout 0s", "positive"},
		{2, "run --resume", "needs --out"},
		{2, "run --driver missing.icd", "give an .icd file"},
		{2, "run --baseline file", "file:1:"},
		{2, "run --skips file", "file:1:"},
		{2, "run --out file/sub", "give --out another"},
		{2, "run --out done", "already holds a run"},
		{2, "run --out done --resume --seed 2", "seed 1, not 2"},
		{2, "report file", "not a clconform results file"},
		{2, "report done --format pdf", "the formats are"},
		{2, "report done --output done/results.jsonl", "would replace"},
		{2, "repro images --out r", "not the whole name"},
		{2, "frobnicate", "unknown command"},
		{1, "repro " + subBufferCase + " --out r", "the case passes"},
		{3, "run --device nothing", "`clconform devices`"},
		{3, "run tensor_ext/view", "every selected case was skipped"},
	} {
		u.Expect(u.clconform(c.status, strings.Fields(c.args)...)).To(ContainSubstring(c.want))
	}
	u.Expect(u.with("OCL_ICD_VENDORS="+t.TempDir()).clconform(3, "devices")).To(ContainSubstring("install a driver"))
	u.Expect(u.results("done")).To(HaveLen(2))
}

func TestEachDriverGetsItsOwnProcess(t *testing.T) {
	u := newUser(t, testdriver.PoCL)
	u.write("file", "no library")
	u.Expect(u.clconform(3, "run", "--driver", "file")).To(ContainSubstring("does not load"))
	all := u.with("OCL_ICD_VENDORS=" + filepath.Dir(testdriver.File(t, testdriver.Intel)))
	u.Expect(all.clconform(0, "devices", "--json")).
		To(And(ContainSubstring(`"driver": "7.1"`), ContainSubstring("Intel(R) OpenCL"), ContainSubstring("Oclgrind")))
	u.Expect(all.clconform(0, "run", subBufferCase, "--device", "all")).To(MatchRegexp(`total .*1 pass.* skip`))
	u.Expect(all.clconform(1, "run", propertyCase, "--device", "intel")).
		To(MatchRegexp(`again: clconform run \S+ --seed 1 --device \d`))
}
