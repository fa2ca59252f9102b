package commands

import (
	"embed"

	"clconform/harness"
	"clconform/suites/commands/internal/sequences"
	"clconform/suites/internal/kept"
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
		target, saved := sequences.Target{}, kept.Findings{FS: regressions}.Saved(name)
		for run := 0; run < target.Reruns() && !t.Failed(); run++ {
			release := t.CL().Scope()
			target.CheckSaved(t, saved, t.Settings().Build)
			harness.Do(release())
		}
	},
}
