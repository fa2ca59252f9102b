package fuzz

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/reports"
)

// fragile stands in for a worker whose compiler crashes on erf.
type fragile struct{ t *testing.T }

func hasErf(j launch.Job) bool {
	return slices.ContainsFunc(slices.Collect(j.Program.Statements()), func(s *tile.Stmt) bool { return s.Op == tile.Erf })
}

func (fragile) Printed() string { return "2 warnings generated.\n" }

func (f fragile) Run(_ context.Context, _ harness.Case, settings harness.Settings) (harness.Outcome, error) {
	var r request
	if err := json.Unmarshal(settings.Input, &r); err != nil {
		return harness.Outcome{}, err
	}
	crashes := r.Job != nil && hasErf(*r.Job)
	for i := range uint64(r.Count) {
		job, _ := generate(f.t, everything, r.First+i, Size)
		crashes = crashes || hasErf(job)
	}
	if crashes {
		dump := harness.File{Name: "broken.dot", Content: []byte("digraph {}")}
		crash := reports.Result{Status: reports.Crash, Cause: "SIGSEGV"}
		return harness.Outcome{Result: crash, Files: []harness.File{dump}}, nil
	}
	answer, err := json.Marshal(reply{Target: everything})
	files := []harness.File{{Name: replyFile, Content: answer}}
	return harness.Outcome{Result: reports.Result{Status: reports.Pass}, Files: files}, err
}

func TestACampaignNamesAndShrinksEveryCrash(t *testing.T) {
	const programs = 24
	var want, got []uint64
	for seed := range uint64(programs) {
		if job, _ := generate(t, everything, seed, Size); hasErf(job) {
			want = append(want, seed)
		}
	}
	c := Campaign{Programs: programs, Modes: harness.BuildModes()[:2], Shrink: time.Hour, Found: func(f Finding) error {
		got = append(got, f.Seed)
		dir := t.TempDir()
		if err := f.Save(dir, "report"); err != nil {
			return err
		}
		saved, err := Load(filepath.Join(dir, ProgramFile))
		if err == nil && (!hasErf(saved) || Operations(saved.Program) > 5 ||
			f.Cause() != "SIGSEGV with float erf" && f.Cause() != "SIGSEGV with half erf") {
			source, _ := f.Source()
			t.Errorf("seed %d: %q in\n%s", f.Seed, f.Cause(), source)
		}
		return err
	}}
	summary, err := c.Run(t.Context(), fragile{t}, fragile{t})
	if slices.Sort(got); err != nil || summary.Programs != programs || summary.Chatter != "" || len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("found %v, want %v; %+v, %v", got, want, summary, err)
	}
}

func TestDecodeRefusesOtherData(t *testing.T) {
	for _, data := range []string{`{"Format":2}`, "", "{}", `{"Program":{"Name":"p","Body":[{"Op":12}]}}`, `{"Program":{"Name":"p"},"Global":[65536,65536,1],"Local":[1,1,1]}`} {
		if _, err := Decode([]byte(data)); err == nil {
			t.Errorf("%s: no error", data)
		}
	}
}

// cramped stands in for a worker that skips every program but one, which crashes it.
type cramped struct{ crashing uint64 }

func (cramped) Printed() string { return "" }

func (c cramped) Run(_ context.Context, _ harness.Case, settings harness.Settings) (harness.Outcome, error) {
	var r request
	if err := json.Unmarshal(settings.Input, &r); err != nil {
		return harness.Outcome{}, err
	}
	switch {
	case r.First <= c.crashing && c.crashing < r.First+uint64(r.Count):
		return harness.Outcome{Result: reports.Result{Status: reports.Crash}}, nil
	case r.Count > 0 || r.Job != nil:
		return harness.Outcome{Result: reports.Result{Status: reports.Skip}}, nil
	}
	answer, err := json.Marshal(reply{Target: everything})
	files := []harness.File{{Name: "dump"}, {Name: replyFile, Content: answer}}
	return harness.Outcome{Result: reports.Result{Status: reports.Pass}, Files: files}, err
}

func TestSkippedProgramsDoNotEndACampaign(t *testing.T) {
	var found []uint64
	c := Campaign{Programs: batchSize + 2, Modes: harness.BuildModes()[:1], Shrink: time.Hour, Found: func(f Finding) error {
		found = append(found, f.Seed)
		return nil
	}}
	summary, err := c.Run(t.Context(), cramped{crashing: 5})
	if err != nil || summary.Programs != c.Programs || summary.Skipped != 2 || !slices.Equal(found, []uint64{5}) {
		t.Errorf("found %v; %+v, %v", found, summary, err)
	}
}
