package kernelwriter

import (
	"embed"
	"strings"

	"clconform/harness"
	"clconform/internal/fuzz"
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
	Params:  harness.Each("", regressionNames()...),
	Program: func(name string) string { return "kernelwriter regression " + name },
	Run: func(t *harness.T, name string) {
		fuzz.CheckSaved(t, harness.Must(fuzz.Decode(harness.Must(regressions.ReadFile("regressions/"+name+".json")))), t.Settings().Build)
	},
}
