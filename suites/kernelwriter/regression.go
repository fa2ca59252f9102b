package kernelwriter

import (
	"embed"
	"strings"

	"clconform/harness"
	"clconform/suites/internal/programs"
)

// regressions holds programs, as `clconform fuzz` saves them, that some driver got wrong.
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
	Name:    "kernelwriter/random/regression",
	Rule:    harness.OpenCLC("The OpenCL C Programming Language"),
	Params:  harness.Each("", regressionNames()...).QuickAmong(endsSoon),
	Program: func(name string) string { return "kernelwriter regression " + name },
	Run: func(t *harness.T, name string) {
		saved := harness.Must(regressions.ReadFile("regressions/" + name + ".json"))
		programs.Kernels{}.CheckSaved(t, saved, t.Settings().Build)
	},
}

// endsSoon keeps out of the quick profile the programs that cost some driver a whole time limit.
func endsSoon(name string) bool { return !strings.HasPrefix(name, "hang_") }
