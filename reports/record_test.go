package reports_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reports"
)

const withRecord = "baseline-1-record-2.csv"

// readWithRecord reads the fixture, with a change made to both its files.
func readWithRecord(t *testing.T, change func(string) string) (*reports.Baseline, error) {
	file := filepath.Join(t.TempDir(), withRecord)
	record := change(fixture(t, withRecord+reports.RecordSuffix))
	NewWithT(t).Expect(os.WriteFile(file+reports.RecordSuffix, []byte(record), 0o600)).To(Succeed())
	return reports.ReadBaseline(file, strings.NewReader(change(fixture(t, withRecord))))
}

func TestARecordOfVersion2(t *testing.T) {
	failing := func(wrong int64, failures ...reports.Failure) reports.Result {
		symptom := reports.Symptom(failures...)
		return reports.Result{Name: "a/b/failed", Status: "fail", Subcases: 3, Wrong: wrong, Symptom: symptom}
	}
	float := reports.Failure{Subcase: "float", Kind: "value"}
	half := reports.Failure{Subcase: "half", Kind: "clFinish=CL_OUT_OF_RESOURCES"}
	finding := func(shape string, findings int) reports.Result {
		return reports.Result{
			Name: "a/fuzz/wrong_data/" + shape, Status: "fail", Extra: true, Findings: findings, Programs: 10_000,
		}
	}
	results := []struct {
		result reports.Result
		want   reports.Verdict
	}{
		{failing(36, float, half), reports.Known},
		{failing(37, float, half), reports.Changed},
		{failing(1, half), reports.Known},
		{failing(10, float, float), reports.Changed},
		{failing(10, reports.Failure{Subcase: "int", Kind: "value"}), reports.Changed},
		{reports.Result{Name: "a/b/crashed", Status: "crash", Symptom: reports.Symptom()}, reports.Known},
		{reports.Result{Name: "a/b/passed", Status: "warn", SecondTry: "warn"}, reports.Changed},
		{reports.Result{Name: "a/b/passed", Status: "warn", SecondTry: "warn", Kind: "bench"}, reports.Changed},
		{reports.Result{Name: "a/b/passed", Status: "warn", SecondTry: "pass"}, reports.Fine},
		{reports.Result{Name: "a/b/warned", Status: "warn", SecondTry: "warn"}, reports.Fine},
		{reports.Result{Name: "a/b/warned", Status: "pass"}, reports.Fine},
		{reports.Result{Name: "a/b/passed", Status: "skip", HostLacks: "clang"}, reports.Untested},
		{reports.Result{Name: "a/b/passed", Status: "pass", Subcases: 2, HostLacks: "clang"}, reports.Untested},
		{reports.Result{Name: "a/b/new", Status: "skip", HostLacks: "clang"}, reports.Fine},
		{finding("barrier_map", 25), reports.Known},
		{finding("barrier_map", 60), reports.Changed},
		{finding("barrier_copy_map", 1), reports.Known},
		{finding("copy_map", 1), reports.NewFailure},
		{finding("map", 1), reports.Known},
		{finding("map", 100), reports.Changed},
		{reports.Result{Name: "a/fuzz/early/barrier_map", Status: "fail", Extra: true}, reports.NewFailure},
		{reports.Result{Name: "a/fuzz/early/barrier_map", Status: "fail", Extra: true, Flaky: true}, reports.Known},
	}
	for form, change := range map[string]func(string) string{
		"plain":     func(text string) string { return text },
		"capitals":  strings.ToUpper,
		"CRLF, BOM": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n\r\n") },
	} {
		g := NewWithT(t)
		b, err := readWithRecord(t, change)
		g.Expect(err).To(Succeed(), form)
		for i, c := range results {
			g.Expect(b.Judge(c.result)).To(Equal(c.want), "%s, result %d", form, i)
		}
		g.Expect(b.CheckBuild(reports.Build{Options: "-g"})).To(Succeed())
		g.Expect(b.CheckBuild(reports.Build{Mode: "spirv"})).To(MatchError(ContainSubstring("--build optimised")))
	}
}

func TestARecordIsWrittenAsItWasRead(t *testing.T) {
	b, err := readWithRecord(t, func(text string) string { return text })
	NewWithT(t).Expect(err).To(Succeed())
	_, want, _ := strings.Cut(fixture(t, withRecord+reports.RecordSuffix), "\n")
	NewWithT(t).Expect(strings.Join(b.Record().Lines(), "\n") + "\n").To(Equal(want))
}

func TestBadRecordsNameTheCause(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"record baseline", "record missing", "record cannot be read"},
		{"format 2", "format 3", "upgrade clconform"},
		{"format 2", "", "is not the record of a baseline"},
		{"case a/b/warned", "<<<<<<< HEAD", ".record:14: this line of the baseline's record is damaged"},
		{"case a/b/warned", "", "no case of its own"},
		{"wrong 10", "wrong ten", ".record:10:"},
	} {
		_, err := readWithRecord(t, func(text string) string { return strings.Replace(text, c.from, c.to, 1) })
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.want)))
	}
}

func TestAFindingWithNoRateOnRecord(t *testing.T) {
	b, _ := baseline("a/fuzz/wrong_data/map,Fail\na/fuzz/wrong_data/batch,Fail")
	for _, c := range []struct {
		shape    string
		findings int
		want     reports.Verdict
	}{{"map", 20, reports.Known}, {"map", 90, reports.Changed}, {"batch", 1, reports.Changed}} {
		result := reports.Result{
			Name: "a/fuzz/wrong_data/" + c.shape, Status: "fail", Findings: c.findings, Programs: 96,
		}
		NewWithT(t).Expect(b.Judge(result)).To(Equal(c.want), "%+v", c)
	}
}

func TestExpectedFailCoversACrash(t *testing.T) {
	b, _ := baseline("a/b,ExpectedFail")
	for status, want := range map[reports.Status]reports.Verdict{
		"fail": reports.Known, "crash": reports.Known, "timeout": reports.Changed,
	} {
		NewWithT(t).Expect(b.Judge(reports.Result{Name: "a/b", Status: status})).To(Equal(want))
	}
}

func TestAMembersCrashInAnOlderBaselineCoversItsBatch(t *testing.T) {
	batch := reports.Result{
		Name: "a/b/batch/c", Status: "crash", Extra: true, Members: []string{"a/b/c", "a/b/crashed"},
	}
	older, _ := baseline("a/b/crashed,Crash")
	current, _ := readWithRecord(t, func(text string) string { return text })
	NewWithT(t).Expect(older.Judge(batch)).To(Equal(reports.Known))
	NewWithT(t).Expect(current.Judge(batch)).To(Equal(reports.NewFailure))
}
