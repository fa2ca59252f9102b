package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/cli/internal/catalogue"
	"clconform/harness"
	"clconform/internal/selftest"
	"clconform/internal/selftest/faults"
	"clconform/reports"
)

func TestTheQuickProfileCatchesEveryRecordedFault(t *testing.T) {
	g := NewWithT(t)
	real, err := realFaults("../../../baselines")
	g.Expect(err).To(Succeed())
	g.Expect(len(real)).To(BeNumerically(">", 200))
	_, quick := buildsOf(quickCases(), nil)
	for _, f := range real {
		// DPC++'s record is of the full profile, and every run checks the workers' exit.
		if quick.catching(f) == nil && !strings.Contains(f.name, "dpcpp") && f.catchers[0] != reports.ExitName {
			t.Errorf("no quick case shows the fault of %s, as %s did", f.name, f.catchers[0])
		}
	}
}

func TestEachCatcherIsTriedWithItsFault(t *testing.T) {
	cases := catalogue.Listed().Cases()
	for name, catcher := range selftest.Catchers() {
		fault, found := faults.Find(name)
		at := slices.IndexFunc(cases, func(c harness.Case) bool { return c.Name == catcher })
		if !found || at < 0 || !selftest.MayCatch(cases[at], fault) {
			t.Errorf("%s cannot catch %s any more: run `make quick-builds`", catcher, name)
		}
	}
}

func TestTheSelfTestsRowsRenewTheCatchers(t *testing.T) {
	const kept, renewed = "images/half-infinity-saturates", "bandwidth/fill-stops-short"
	old := map[string]string{kept: "images/a", renewed: "bandwidth/a", "images/no-such-fault": "images/b"}
	printed := " " + renewed + "   caught   0.2  bandwidth/b \n " + kept + "  SURVIVED  7.0  \n"
	want := map[string]string{kept: "images/a", renewed: "bandwidth/b"}
	NewWithT(t).Expect(renewedCatchers(old, printed)).To(Equal(want))
}

func TestAFaultCountsForItsCheapestBuild(t *testing.T) {
	g, folder := NewWithT(t), t.TempDir()
	var record reports.Record
	for _, name := range []string{"s/g/slow", "s/g/fast", "s/g/other"} {
		record.Set(reports.KindCase, name, reports.Outcome{Status: reports.Fail})
	}
	for name, text := range map[string]string{
		"d.csv": "# clconform: record d.csv.record\n\n# A reason\n# of two lines.\ns/g/slow,Fail\ns/g/fast,Fail\n\n" +
			"# Another.\ns/g/other,Fail\n\n# Only in the full profile.\ns/g/full,Fail\n",
		"d.csv.record": strings.Join(record.Lines(), "\n") + "\n",
	} {
		g.Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}
	real, err := realFaults(folder)
	g.Expect(err).To(Succeed())
	cases := []harness.Case{
		{Name: "s/g/slow", Program: "a"}, {Name: "s/g/other", Program: "a"}, {Name: "s/g/fast", Program: "b"},
		{Name: "s/g/idle", Program: "c"},
	}
	runs := []timing{{"d", map[string]float64{"s/g/slow": 2, "s/g/other": 0.5, "s/g/fast": 1}}}
	g.Expect(table(cases, runs, real, map[string]string{"s/injected": "s/g/fast"})[1:]).To(Equal([][]string{
		{"s/g/slow", "2", "2", "0", "1", "2.50"},
		{"s/g/fast", "1", "1", "1", "2", "1.00"},
		{"s/g/idle", "1", "0", "0", "0", "0.00"},
	}))
}
