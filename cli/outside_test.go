package cli

import (
	"context"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/run/exit"
)

var againLine = regexp.MustCompile(`again: (.*)`)

func (u *user) again(out string) string {
	u.t.Helper()
	u.Expect(out).To(MatchRegexp(againLine.String()))
	return againLine.FindStringSubmatch(out)[1]
}

// inModule runs a shell line in the outside module's folder.
func (u *user) inModule(status int, line string) string {
	u.t.Helper()
	return u.exec(status, "sh", "-c", `cd "$0" && `+line, filepath.Join(testdriver.Root(), "testdata/acme"))
}

func TestAnOutsideModuleGetsTheWholeCommandLine(t *testing.T) {
	const name = "acme/kernel/clamped_sum/width=4"
	u := newUser(t, testdriver.PoCL)
	u.inModule(0, "go build -buildvcs=false -o "+u.path("acme")+" .")
	broken := u.hostile("clEnqueueReadBuffer", "flip")

	u.Expect(u.exec(0, "./acme", "list", "acme", cheapCases)).
		To(And(ContainSubstring(name), ContainSubstring(subBufferCase)))
	u.exec(0, "./acme", "run", "acme", "--out", "good")
	u.Expect(u.results("good")).To(HaveLen(10))
	out := broken.exec(1, "./acme", "run", "acme", "--out", "bad")
	broken.exec(1, "sh", "-c", u.again(out))
	u.exec(0, "sh", "-c", u.again(out))
	u.Expect(u.exec(1, "./acme", "run", "acme", "--out", "bad", "--resume")).To(ContainSubstring("running 0 cases"))
	u.Expect(u.exec(1, "./acme", "compare", "good", "bad")).To(ContainSubstring("pass to fail: acme/kernel/"))
	u.exec(0, "./acme", "report", "bad", "--format", "baseline", "--output", "known.csv")
	broken.exec(0, "./acme", "run", "acme", "--baseline", "known.csv")

	broken.exec(0, "./acme", "repro", name, "--out", "bug")
	u.exec(0, "cc", "bug/repro.c", "-lOpenCL")
	broken.exec(1, "./a.out")
	u.exec(0, "./a.out")

	again := u.again(broken.inModule(1, "go run -buildvcs=false . run "+name))
	u.Expect(again).To(ContainSubstring(" go run example.com/acme run " + name))
}

func TestAnOutsideModuleRunsUnderGinkgo(t *testing.T) {
	u := newUser(t, testdriver.PoCL).with("GOFLAGS=-buildvcs=false")
	u.Expect(u.inModule(0, "go tool ginkgo --no-color ./suite")).To(ContainSubstring("10 Passed"))
	broken := u.hostile("clEnqueueReadBuffer", "flip")
	const line = "CLCONFORM_BUILD=linked CLCONFORM_BUILD_OPTIONS=-DA go test -count=1 ./suite -ginkgo.no-color"
	again := u.again(broken.inModule(1, line))
	u.Expect(again).To(ContainSubstring("CLCONFORM_BUILD=linked CLCONFORM_BUILD_OPTIONS=-DA "))
	u.Expect(broken.inModule(1, again+" -ginkgo.no-color")).To(ContainSubstring("0 Passed | 1 Failed"))
}

func TestAnExtraSuiteIsValidated(t *testing.T) {
	for name, want := range map[string]string{subBufferCase: "already has a case", "Acme/Fill": "lower-case segments"} {
		var stderr strings.Builder
		a := &app{extra: harness.Suite{harness.Test[int]{Name: name, Rule: harness.API("any")}}}
		NewWithT(t).Expect(a.execute(context.Background(), []string{"list"}, io.Discard, &stderr)).
			To(Equal(exit.CannotRun))
		NewWithT(t).Expect(stderr.String()).To(ContainSubstring(want))
	}
}
