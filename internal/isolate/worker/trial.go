package worker

import (
	"clconform/harness"
	"clconform/harness/cl"
)

// Trial names a case that every worker has. It builds and launches the smallest of programs, to see that the run's mode
// and options can work at all, or that a worker which has used the driver can end.
const Trial = "trial/build"

var trial = harness.Test[struct{}]{
	Name: Trial,
	Rule: harness.API("Building Program Executables"),
	Run: func(t *harness.T, _ struct{}) {
		k := t.Kernel("kernel void trial(global int *p) { *p = 1; }", "", "trial")
		harness.Do(k.Launch(cl.Range{Global: []int{1}}, t.Buffer(make([]byte, 4))))
		t.Right(1)
	},
}
