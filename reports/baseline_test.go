package reports_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"clconform/reports"
)

func baseline(text string) (*reports.Baseline, error) {
	return reports.ReadBaseline("b.csv", strings.NewReader(text))
}

func ExampleBaseline_Expected() {
	b, _ := reports.ReadBaseline("known.csv", strings.NewReader("images/*/order=bgra,Fail\n"))
	fmt.Println(b.Expected("images/sample/2d/order=bgra/type=unorm_int8"))
	// Output: fail true
}

func TestBaselineReadsTheSameHoweverItWasSaved(t *testing.T) {
	text := fixture(t, "baseline-1.csv")
	utf16 := func(order unicode.Endianness) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for form, text := range map[string]string{
		"plain":      text,
		"CRLF, BOM":  "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":         strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16":     utf16(unicode.LittleEndian),
		"UTF-16 BE":  utf16(unicode.BigEndian),
		"spaces":     strings.NewReplacer("\n", " \n\n\t", ",", " , ").Replace(text),
		"heading":    "Test name,Status\n" + text,
		"semicolons": "sep=;\n" + strings.NewReplacer(",", ";", "\n", ";;\n;;\n").Replace(text),
		"capitals":   strings.ToUpper(text),
		"quotes":     strings.ReplaceAll(text, "images/sample,Fail", `"images/sample","ExpectedFail",0.2`),
	} {
		b, err := baseline(text)
		if err != nil {
			t.Fatalf("%s: %v", form, err)
		}
		for name, want := range map[string]reports.Status{
			"images/sample/3d": "fail", "images/sample/2d/a=1": "pass", "images/sample/2d/order=bgra/x": "crash",
			"subgroup/load": "timeout", "images/samples": "",
		} {
			if got, _ := b.Expected(name); got != want {
				t.Errorf("%s: %s is %q, want %q", form, name, got, want)
			}
		}
	}
}

func TestBadBaselinesNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"a/b,Fail\n\na/c,Fale\n":       "b.csv:3:",
		"a/b\n":                        "b.csv:1:",
		"a/b,Fail\nname,status\n":      "b.csv:2:",
		"a/b,Fail\nA/B,Crash\n":        "b.csv:2: a/b is Crash here and Fail on line 1",
		"# clconform: ran a/b 12345\n": "b.csv:1: this line of the baseline's record is damaged",
		"Status,Name\nFail,a/b\n":      "b.csv:1: the line starts with a status",
		"a/b,Fail\nFail,a/c\n":         "b.csv:2: the line starts with a status",
		"a\x00/\x00b\x00":              "UTF-16 without a byte order mark",
		"format,2\n":                   "upgrade clconform",
		"PK\x03\x04\x00\x00":           "not a text file",
	} {
		_, err := baseline(text)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestLinesOfOtherToolsAreIgnored(t *testing.T) {
	g := NewWithT(t)
	b, err := baseline(`a/b,Fail
dEQP-VK.api.x,Flake
a/c,KnownFlake
a/d,Missing,0.1
a/e,UnexpectedPass
a/f,UnexpectedImprovement(Pass)
spec@!opengl 1.1@draw pixels,Fail
program@execute@a, b and c,Crash
spec@A,Fail
spec@a,Crash
`)
	g.Expect(err).To(Succeed())
	g.Expect(b.Warnings()).To(And(HaveLen(7), ContainElement(HavePrefix("b.csv:7: "))))
	g.Expect(b.Judge(reports.Result{Name: "a/b", Status: reports.Fail})).To(Equal(reports.Known))
	g.Expect(b.Judge(reports.Result{Name: "a/c", Status: reports.Fail})).To(Equal(reports.NewFailure))
}

func TestARecordOfVersion1(t *testing.T) {
	text := fixture(t, "baseline-1-record.csv")
	spreadsheet := regexp.MustCompile(`(?m)^(#.*)$`).ReplaceAllString(text, `"$1",`)
	for _, text := range []string{
		text, strings.ToUpper(text), "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n\r\n"), spreadsheet,
	} {
		g := NewWithT(t)
		b, err := baseline(text)
		g.Expect(err).To(Succeed())
		b, differences := b.For(1, reports.Device{Name: "Example GPU", Platform: "Example", Driver: "1.0"})
		g.Expect(differences).To(BeEmpty())
		g.Expect(b.Outdated()).To(BeTrue())
		g.Expect(b.CheckBuild(reports.Build{Mode: "spirv"})).To(Succeed())
		for i, c := range []struct {
			result reports.Result
			want   reports.Verdict
		}{
			{reports.Result{Name: "a/b/passed", Status: "pass"}, reports.Fine},
			{reports.Result{Name: "a/b/passed", Status: "warn", SecondTry: "warn"}, reports.Fine},
			{reports.Result{Name: "a/b/passed", Status: "skip"}, reports.Changed},
			{reports.Result{Name: "a/b/passed", Status: "skip", Kind: reports.KindBench}, reports.Fine},
			{reports.Result{Name: "a/b/passed", Status: "pass", Subcases: 2}, reports.Changed},
			{reports.Result{Name: "a/b/passed", Status: "pass", Subcases: 4}, reports.Fine},
			{reports.Result{Name: "a/b/failed", Status: "pass", Kind: reports.KindBench}, reports.Fine},
			{reports.Result{Name: "a/b/failed", Status: "fail", Kind: reports.KindBench}, reports.NewFailure},
			{reports.Result{Name: "a/b/other", Status: "skip"}, reports.Fine},
			{reports.Result{Name: "a/b/failed", Status: "skip"}, reports.Changed},
			{reports.Result{Name: "a/b/failed", Status: "pass"}, reports.Fixed},
			{reports.Result{Name: "a/b/failed", Status: "fail", Symptom: "0123456789", Wrong: 36}, reports.Known},
			{reports.Result{Name: "a/b/failed", Status: "fail", Symptom: "0123456789", Wrong: 37}, reports.Changed},
			{reports.Result{Name: "a/b/failed", Status: "fail", Symptom: "v2 value", Wrong: 10}, reports.Known},
			{reports.Result{Name: "a/b/failed", Status: "fail"}, reports.Known}, // as the first release saved it
		} {
			g.Expect(b.Judge(c.result)).To(Equal(c.want), "result %d", i)
		}
	}
}

func TestJudge(t *testing.T) {
	b, _ := baseline("a/*,Fail\na/x,Pass\na/very*long*x,Crash")
	for _, c := range []struct {
		name   string
		status reports.Status
		want   reports.Verdict
	}{
		{"b/1", "pass", reports.Fine},
		{"b/1", "warn", reports.Fine},
		{"b/1", "timeout", reports.NewFailure},
		{"a/1", "error", reports.Broken},
		{"a/1", "fail", reports.Known},
		{"a/1", "pass", reports.Fixed},
		{"a/1", "skip", reports.Fixed},
		{"a/1", "crash", reports.Changed},
		{"a/x", "pass", reports.Fine},
		{"a/x", "fail", reports.NewFailure},
		{"a/very/long/x", "crash", reports.Known},
	} {
		if got := b.Judge(reports.Result{Name: c.name, Status: c.status}); got != c.want {
			t.Errorf("%s, %s: got %v, want %v", c.name, c.status, got, c.want)
		}
	}
	NewWithT(t).Expect(b.Unmatched([]string{"a/x/y"})).To(ConsistOf("b.csv:3: a/very*long*x matches no case"))
}

func FuzzBaseline(f *testing.F) {
	f.Add(fixture(f, "baseline-1.csv"), "images/sample/2d")
	f.Fuzz(func(t *testing.T, text, name string) {
		b, err := baseline(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "b.csv") {
				t.Fatalf("the error %q does not name the file", err)
			}
			return
		}
		status, listed := b.Expected(name)
		if listed && b.Judge(reports.Result{Name: name, Status: status}).Unexpected() {
			t.Fatalf("%s is listed as %s, and yet that is unexpected", name, status)
		}
	})
}
