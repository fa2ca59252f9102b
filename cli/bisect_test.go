package cli

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
)

func TestGitBisectFindsTheCommitPastOnesThatCannotBeTested(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("clCreateSubBuffer", "refuse")
	healthy := "DRIVER=" + testdriver.File(t, testdriver.PoCL) + " HOSTILE_AT="
	u.git("init", "-b", "main")
	for i, settings := range []string{
		healthy, "DRIVER=./not-built.so", "DRIVER=./settings", healthy + " HOSTILE_1030=cl_exp_tensor", healthy,
		healthy + "clCreateSubBuffer", "DRIVER=./not-built.so", healthy + "clCreateSubBuffer",
	} {
		u.write("settings", fmt.Sprintf("export %s # %d", settings, i))
		u.git("add", "settings")
		u.git("commit", "-m", fmt.Sprint("change ", i))
		want := []int{0, 125, 125, 125, 0, 1, 125, 1}[i]
		u.exec(want, "sh", "-c", `. ./settings; exec "$0" run --bisect --driver "$DRIVER" `+subBufferCase, self())
	}
	u.git("bisect", "start", "HEAD", "HEAD~7")
	script := `. ./settings; exec "$0" run --bisect --driver "$DRIVER" ` + subBufferCase
	out := u.git("bisect", "run", "sh", "-c", script, self())
	u.Expect(out).To(MatchRegexp(`(?s)is the first bad commit.*change 5`))
}

func TestUnderBisectAFixIsGoodAndAUsageErrorAborts(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.write("known.csv", subBufferCase+",Fail\n")
	u.clconform(0, "run", subBufferCase, "--baseline", "known.csv", "--bisect")
	u.clconform(125, "run", subBufferCase, "tensor_ext/view/release", "--bisect")
	u.faulty("clFinish", fakedriver.Abort).clconform(1, "run", "images/query", "--bisect")
	u.clconform(128, "run", "no/such", "--bisect")
}

func TestABuildWithoutMakeHasAVersion(t *testing.T) {
	t.Parallel()
	u := newReader(t)
	u.Expect(u.clconform(0, "--version")).To(MatchRegexp(`version (v\d|after-[0-9a-f]{7}\+build\.[0-9a-f]{10})`))
}
