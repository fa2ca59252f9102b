package cli

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
)

func TestADebuggerStopsAtTheDriversFrame(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("clCreateSubBuffer", "abort")
	const gdb = "gdb -nx -batch -iex 'set debuginfod enabled off' -ex run -ex bt --args"
	out := u.clconform(1, "run", subBufferCase, "--wrap", gdb)
	u.Expect(out).To(And(MatchRegexp(`(?m)^#\d.* from \S*hostile.so`), ContainSubstring("in clCreateSubBuffer")))
}

func TestAWrapperHasTheUsersFolderAndNoTimeLimit(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.write("watch.sh", `touch mark; (sleep 4; rm mark) & "$@"; echo "the worker gave $?" | tee summary`)
	out := u.faulty("clCreateSubBuffer", fakedriver.Stall).
		clconform(0, "run", cheapCases, "--timeout", "3s", "--wrap", "sh watch.sh")
	u.Expect(out).To(ContainSubstring("the worker gave 0"))
	u.Expect(u.path("summary")).To(BeARegularFile())
	u.Expect(u.clconform(3, "run", cheapCases, "--wrap", "no-such-tool")).To(ContainSubstring("status 127"))
}

func TestCtrlCBelongsToTheWrapper(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.write("prompt.sh", `kill -INT $PPID; sleep 1; exec "$@"`)
	u.clconform(0, "run", cheapCases, "--wrap", "sh prompt.sh")
	u.faulty("clCreateSubBuffer", fakedriver.Hang).
		clconform(130, "run", subBufferCase, "--wrap", `sh -c '(sleep 2; kill -INT $$) & exec "$0"'`)
}

func TestWhatADriverPrintsIsKeptForPassingCases(t *testing.T) {
	u := newUser(t, testdriver.PoCL).with("POCL_DEBUG=err")
	u.Expect(u.clconform(2, "run", cheapCases, "--keep-output")).To(ContainSubstring("needs --out"))
	u.clconform(0, "run", cheapCases, "--keep-output", "--out", "kept")
	u.Expect(u.read("kept/" + u.results("kept")[subBufferCase].Files[0])).To(ContainSubstring("clCreateSubBuffer"))
	u.clconform(0, "run", cheapCases, "--out", "plain")
	u.Expect(u.results("plain")[subBufferCase].Files).To(BeEmpty())
}
