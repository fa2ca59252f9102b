package worker

import "clconform/harness"

// Trial names a case that every worker has. It builds the least of programs, to see that the run's mode and options
// can work at all.
const Trial = "trial/build"

var trial = harness.Test[struct{}]{
	Name: Trial,
	Rule: harness.API("Building Program Executables"),
	Run: func(t *harness.T, _ struct{}) {
		t.Kernel("kernel void trial(global int *p) { *p = 1; }", "", "trial")
		t.Right(1)
	},
}
