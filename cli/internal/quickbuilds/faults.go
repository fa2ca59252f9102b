package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"clconform/internal/text/lines"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// A fault is a real or an injected one, with the cases and batches that are known to catch it.
type fault struct {
	name     string
	catchers []string
}

// realFaults reads a folder of baselines. The entries under one comment are one fault of that driver. It leaves out the
// faults that no recorded case has shown.
func realFaults(folder string) (all []fault, err error) {
	files, err := filepath.Glob(filepath.Join(folder, "*.csv"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		found, err := faultsOf(file)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func faultsOf(file string) ([]fault, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	baseline, err := reports.ReadBaseline(file, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	_, comments, err := lines.ReadWithComments(file, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	failed := slices.DeleteFunc(slices.Collect(baseline.Record().Cases()), func(name string) bool {
		return !baseline.Record().Outcome(reports.KindCase, name).Status.Faulty()
	})
	var found []fault
	for _, entry := range baseline.Entries() {
		for len(comments) > 0 && comments[0].Number < entry.Line {
			found, comments = append(found, fault{name: comments[0].String()}), comments[1:]
		}
		matches := pattern.Parse(entry.Pattern).Matches
		for _, name := range failed {
			if len(found) > 0 && entry.Status.Faulty() && matches(name) {
				found[len(found)-1].catchers = append(found[len(found)-1].catchers, name)
			}
		}
	}
	return slices.DeleteFunc(found, func(f fault) bool { return f.catchers == nil }), nil
}
