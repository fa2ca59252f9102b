package worker

import (
	"clconform/harness"
	"clconform/harness/cl"
)

// Trial names a case that every worker has. It builds and launches a minimal program. That shows whether the run's
// build mode and options work at all, and whether a worker that has used the driver can exit.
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
