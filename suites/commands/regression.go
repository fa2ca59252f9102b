package commands

import (
	"embed"

	"clconform/harness"
	"clconform/suites/internal/sequences"
	"clconform/suites/internal/sharedtests"
)

// regressionFiles holds sequences, as `clconform fuzz` saves them, that some driver got wrong.
//
//go:embed regressions/*.json
var regressionFiles embed.FS

var regressions = sharedtests.Regressions{Files: regressionFiles, Target: sequences.Target{}}

// regression runs each saved sequence as a case, and compares its data with the model in reference/memory.
var regression = harness.Test[string]{
	Name:   "commands/random/regression",
	Rule:   harness.API("Execution Model"),
	Params: regressions.Params(),
	Run: func(t *harness.T, name string) {
		regressions.Check(t, name)
		if t.Failed() {
			t.Spoil() // use a new process: the fault may have overwritten other memory
		}
	},
}
