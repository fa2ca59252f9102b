package commands

import (
	"embed"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/suites/internal/kept"
	"clconform/suites/internal/sequences"
)

// regressions holds sequences, as `clconform fuzz` saves them, that some driver got wrong.
//
//go:embed regressions/*.json
var regressions embed.FS

var regression = harness.Test[string]{
	Name:   "commands/random/regression",
	Rule:   harness.API("Execution Model"),
	Params: kept.Findings{FS: regressions}.Params(),
	Run: func(t *harness.T, name string) {
		fuzz.CheckKept(t, sequences.Target{}, kept.Findings{FS: regressions}.Saved(name))
		if t.Failed() {
			t.Spoil() // nobody knows what else the fault has written to
		}
	},
}
