package catalogue

import (
	"path/filepath"
	"strings"
	"testing"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/run"
)

func TestNamesAreSound(t *testing.T) {
	if err := Listed().Validate(); err != nil {
		t.Error(err)
	}
}

func TestEveryBaselineEntryMatchesACase(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testdriver.Root(), "baselines/*.csv"))
	if len(files) == 0 {
		t.Fatal("there are no baselines")
	}
	cases := Listed().Cases()
	for _, file := range files {
		expect := run.ExpectationFiles{Baseline: file}
		if flakes, _ := filepath.Glob(strings.TrimSuffix(file, ".csv") + ".flakes"); flakes != nil {
			expect.Flakes = flakes[0]
		}
		if _, warnings, err := expect.Load(cases); err != nil || warnings != nil {
			t.Error(err, warnings)
		}
	}
}
