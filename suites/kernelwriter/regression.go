package kernelwriter

import (
	"embed"

	"clconform/harness"
	"clconform/suites/internal/programs"
	"clconform/suites/internal/sharedtests"
)

// regressionFiles holds programs, as `clconform fuzz` saves them, that some driver got wrong.
//
//go:embed regressions/*.json
var regressionFiles embed.FS

var regressions = sharedtests.Regressions{Files: regressionFiles, Target: programs.Kernels{}}

// regression runs each saved program as a case, and compares its results with the interpreter's.
var regression = harness.Test[string]{
	Name:    "kernelwriter/random/regression",
	Rule:    harness.OpenCLC("The OpenCL C Programming Language"),
	Params:  regressions.Params(),
	Program: func(name string) string { return "kernelwriter regression " + name },
	Run:     regressions.Check,
}
