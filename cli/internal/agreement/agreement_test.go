// Package agreement_test checks that run --baseline, report --check, JUnit, compare and Ginkgo give the same verdicts.
package agreement_test

import (
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/cli"
	"clconform/harness/spec"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/isolate/worker"
)

const (
	roleVariable = "AGREEMENT_ROLE" // what this program is started as: "command" or "ginkgo"
	sideVariable = "AGREEMENT_SIDE" // which behaviour in its name each case shows: "old" or "new"
)

func TestMain(m *testing.M) {
	worker.Main(scripted)
	if os.Getenv(roleVariable) == "command" {
		cli.Main(scripted)
	}
	_ = flag.Set("rapid.checks", "12") // each starts four commands
	os.Exit(m.Run())
}

func TestUnderGinkgo(t *testing.T) {
	if os.Getenv(roleVariable) != "ginkgo" {
		t.Skip("another test starts this one")
	}
	spec.Run(t, scripted)
}

// gates is a folder with the results of the old run and their baseline.
type gates struct {
	dir string
	env []string
}

func newGates(t *testing.T) gates {
	g := gates{t.TempDir(), append(os.Environ(), "OCL_ICD_VENDORS="+testdriver.File(t, testdriver.Fake))}
	g.command("old", "run", "scripted", "--profile", "full", "--keep-going", "--out", "old")
	status, out := g.command("old", "report", "old", "--format", "baseline", "--output", "known.csv")
	NewWithT(t).Expect(status).To(BeZero(), out)
	return g
}

func (g gates) start(role, side string, args ...string) (status int, stdout string) {
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Dir = g.dir
	cmd.Env = append(slices.Clone(g.env), roleVariable+"="+role, sideVariable+"="+side, "CLCONFORM_PROFILE=full",
		"CLCONFORM_BASELINE="+filepath.Join(g.dir, "known.csv"))
	out, _ := cmd.Output()
	return cmd.ProcessState.ExitCode(), string(out)
}

func (g gates) command(side string, args ...string) (status int, stdout string) {
	return g.start("command", side, args...)
}

// failedInJUnit lists the cases that have a failure or an error.
func failedInJUnit(t rapid.TB, text string) (names []string) {
	var report struct {
		Cases []struct {
			Name    string    `xml:"name,attr"`
			Failure *struct{} `xml:"failure"`
			Error   *struct{} `xml:"error"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(text), &report); err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Cases {
		if _, name, _ := strings.Cut(c.Name, "scripted/"); c.Failure != nil || c.Error != nil {
			name, _, _ = strings.Cut(name, " ") // Ginkgo adds the labels
			names = append(names, "scripted/"+name)
		}
	}
	return names
}

// failedInComparison lists the cases of the kinds that give a status other than 0.
func failedInComparison(t rapid.TB, text string) (names []string) {
	var comparison struct {
		Devices []struct {
			Changes []struct {
				Kind   string
				Groups []struct{ Cases []string }
			}
		}
	}
	if err := json.Unmarshal([]byte(text), &comparison); err != nil {
		t.Fatal(err)
	}
	for _, change := range comparison.Devices[0].Changes {
		for _, group := range change.Groups {
			if change.Kind != "fixed" && change.Kind != "other" {
				names = append(names, group.Cases...)
			}
		}
	}
	return names
}

func namesOf(pairs []pair, keep func(pair) bool) (names []string) {
	for _, p := range pairs {
		if keep(p) {
			names = append(names, fmt.Sprintf("scripted/pair/old=%s/new=%s", p.old, p.now))
		}
	}
	return names
}

func TestEveryGateGivesTheSameVerdicts(t *testing.T) {
	g, gates := NewWithT(t), newGates(t)
	regressed := namesOf(pairs(), func(p pair) bool { return p.expected() == worse || p.expected() == untested })
	failing := namesOf(pairs(), func(p pair) bool { return p.expected() != fine })

	gates.command("new", "run", "scripted", "--profile", "full", "--keep-going",
		"--baseline", "known.csv", "--out", "new")
	_, junit := gates.command("new", "report", "new", "--baseline", "known.csv", "--format", "junit")
	g.Expect(failedInJUnit(t, junit)).To(ConsistOf(failing), "JUnit")

	_, comparison := gates.command("new", "compare", "old", "new", "--format", "json")
	g.Expect(failedInComparison(t, comparison)).To(ConsistOf(regressed), "compare")

	gates.start("ginkgo", "new", "-test.run=^TestUnderGinkgo$", "-ginkgo.junit-report=ginkgo.xml")
	text, err := os.ReadFile(filepath.Join(gates.dir, "ginkgo.xml"))
	g.Expect(err).To(Succeed())
	g.Expect(failedInJUnit(t, string(text))).To(ConsistOf(failing), "Ginkgo")

	rapid.Check(t, func(t *rapid.T) {
		chosen := rapid.SliceOfN(rapid.SampledFrom(pairs()), 1, 3).Draw(t, "pairs")
		chosen = append(chosen, pair{passes, passes}) // so that not all are skipped
		has := func(e expectation) bool {
			return slices.ContainsFunc(chosen, func(p pair) bool { return p.expected() == e })
		}
		ofComparison := 0
		if has(worse) {
			ofComparison = 1
		} else if has(untested) {
			ofComparison = 3
		}
		ofBaseline := ofComparison
		if ofBaseline == 0 && has(fixed) {
			ofBaseline = 1
		}
		_ = os.RemoveAll(filepath.Join(gates.dir, "some"))
		names := namesOf(chosen, func(pair) bool { return true })
		for _, c := range []struct {
			args []string
			want int
		}{
			{append([]string{"run", "--baseline", "known.csv", "--out", "some"}, names...), ofBaseline},
			{[]string{"report", "some", "--baseline", "known.csv", "--check"}, ofBaseline},
			{[]string{"compare", "old", "some"}, ofComparison},
		} {
			if status, out := gates.command("new", c.args...); status != c.want {
				t.Fatalf("%v ended with %d, not %d:\n%s", c.args, status, c.want, out)
			}
		}
	})
}
