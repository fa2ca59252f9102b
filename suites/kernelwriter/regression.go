package kernelwriter

import (
	"embed"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/suites/internal/kept"
	"clconform/suites/internal/programs"
)

// regressions holds programs, as `clconform fuzz` saves them, that some driver got wrong.
//
//go:embed regressions/*.json
var regressions embed.FS

var regression = harness.Test[string]{
	Name:    "kernelwriter/random/regression",
	Rule:    harness.OpenCLC("The OpenCL C Programming Language"),
	Params:  kept.Findings{FS: regressions}.Params(),
	Program: func(name string) string { return "kernelwriter regression " + name },
	Run: func(t *harness.T, name string) {
		fuzz.CheckKept(t, programs.Kernels{}, kept.Findings{FS: regressions}.Saved(name))
	},
}
