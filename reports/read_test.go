package reports_test

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reports"
)

func readAll(text string) (*reports.Reader, []reports.Result, error) {
	r, err := reports.NewReader(strings.NewReader(text))
	var results []reports.Result
	for err == nil {
		var result reports.Result
		result, err = r.Next()
		if err == nil {
			results = append(results, result)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return r, results, err
}

func fixture(t testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFormat1OpensWhole(t *testing.T) {
	g, text := NewWithT(t), fixture(t, "results-1.jsonl")
	for _, text := range []string{
		text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n\r\n"), text + `{"kind":"later","name":7}` + "\n",
	} {
		r, results, err := readAll(text)
		g.Expect(err).To(Succeed())
		g.Expect(r.Run).To(Equal(reports.Run{
			Kind: "run", Format: 1, Version: "v1.0.0", Seed: 7, Profile: "full",
			Shard: reports.Shard{Index: 1, Count: 2}, Cases: 3,
			Devices: []reports.Device{{ID: 2, Name: "Example GPU", Platform: "Example", Driver: "1.0"}},
			Started: "2026-01-02T03:04:05Z",
		}))
		g.Expect(results).To(Equal([]reports.Result{
			{
				Kind: "case", Device: 2, Name: "images/precision/weights", Status: "pass", Checks: 4096, Seconds: 0.004,
				Facts: map[string]string{"filter weights": "8 bits"},
			},
			{
				Kind: "case", Device: 2, Name: "images/sample/2d/order=rgba", Status: "fail", Checks: 12, Seconds: 0.5,
				Message: "wrong texel\nseen: 1", Cause: "wrong texel", Flaky: true,
				Files: []string{"files/images/sample/0-seen.png"},
			},
			{
				Kind: "bench", Device: 2, Name: "bandwidth/buffer/read/width=4", Status: "pass",
				Checks: 1, Seconds: 0.00047,
				Figure: reports.Figure{
					Bytes: 1 << 31, GBps: 4569.1, Spread: 0.01, Repeats: 11,
					Unsteady: true, Cached: true, ZeroCopy: true, Config: "local 256",
				},
			},
		}))
	}
}

func TestATruncatedFileKeepsItsCompleteLines(t *testing.T) {
	text := fixture(t, "results-1.jsonl")
	for end := strings.Index(text, "\n"); end <= len(text); end++ {
		_, results, err := readAll(text[:end])
		want := strings.Count(text[:min(end+1, len(text))], "\n") - 1
		if err != nil || len(results) != want {
			t.Fatalf("cut at %d: %d results (%v), want %d", end, len(results), err, want)
		}
	}
}

func TestInvalidResultsFilesNameTheCause(t *testing.T) {
	head, _, _ := strings.Cut(fixture(t, "results-1.jsonl"), "\n")
	head += "\n"
	for _, c := range [][2]string{
		{"", "empty"},
		{"name,status\n", "not a clconform results file"},
		{`{"kind":"run","format":2,"seed":"text"}`, "format 2"},
		{head + "{broken\n", "line 2 is damaged"},
		{head + head, "second run"},
		{head + `{"kind":"case","device":2,"name":"a","status":"odd"}` + "\n", "line 2 is not a result"},
		{head + `{"kind":"case","device":0,"name":"a","status":"pass"}` + "\n", "device 0"},
		{head + strings.Repeat("x", reports.MaxLine+10), "line 2 is longer than 16 MiB"},
	} {
		_, _, err := readAll(c[0])
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c[1])))
	}
}

func FuzzReader(f *testing.F) {
	f.Add(fixture(f, "results-1.jsonl"))
	f.Fuzz(func(t *testing.T, text string) {
		r, results, err := readAll(text)
		if err != nil {
			return
		}
		_, end := r.Span()
		if _, again, err := readAll(text[:end]); err != nil || len(again) != len(results) {
			t.Fatalf("the complete lines give %d results (%v), and the whole %d", len(again), err, len(results))
		}
	})
}
