package catalogue

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/run"
	"clconform/internal/run/selection"
)

func TestNamesAreValid(t *testing.T) {
	if err := Listed().Validate(); err != nil {
		t.Error(err)
	}
}

func TestAQueryReachesAllThatItSelects(t *testing.T) {
	all := Listed().Cases()
	if !slices.Equal(selection.Names(all), Listed().Names()) {
		t.Error("Names and Cases list different cases")
	}
	for _, text := range []string{
		"tensor_ext", "Tensor_Ext/view/", "tensor_e*/view", "*/timer", "images/sample/far", "images/write/fence",
	} {
		query := selection.Query{Patterns: []string{text}, Profile: selection.Full}
		want, err := query.Select(all)
		got, _ := query.Select(query.Relevant(Listed()).Cases())
		if err != nil || !slices.Equal(selection.Names(got.Cases), selection.Names(want.Cases)) {
			t.Errorf("%s: %d of %d cases: %v", text, len(got.Cases), len(want.Cases), err)
		}
	}
}

func TestEveryBaselineEntryMatchesACase(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testdriver.Root(), "baselines/*.csv"))
	if len(files) == 0 {
		t.Fatal("there are no baselines")
	}
	names := Listed().Names()
	for _, file := range files {
		expect := run.ExpectationFiles{Baseline: file}
		expect.Flakes, _ = filepath.Glob(strings.TrimSuffix(file, ".csv") + ".flakes")
		if _, warnings, err := expect.Load(names); err != nil || warnings != nil {
			t.Error(err, warnings)
		}
	}
}
