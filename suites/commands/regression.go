package commands

import (
	"embed"
	"strings"

	"clconform/harness"
	"clconform/suites/commands/internal/sequences"
)

// regressions holds sequences, as `clconform fuzz` saves them, that some driver got wrong.
//
//go:embed regressions/*.json
var regressions embed.FS

func regressionNames() (names []string) {
	for _, file := range harness.Must(regressions.ReadDir("regressions")) {
		names = append(names, strings.TrimSuffix(file.Name(), ".json"))
	}
	return names
}

var regression = harness.Test[string]{
	Name:   "commands/random/regression",
	Rule:   harness.API("Execution Model"),
	Params: harness.Each("", regressionNames()...),
	Run: func(t *harness.T, name string) {
		target, saved := sequences.Target{}, harness.Must(regressions.ReadFile("regressions/"+name+".json"))
		for run := 0; run < target.Reruns() && !t.Failed(); run++ {
			release := t.CL().Scope()
			target.CheckSaved(t, saved, t.Settings().Build)
			harness.Do(release())
		}
	},
}
