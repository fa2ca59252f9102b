package sycl

import (
	"errors"

	"clconform/harness"
	host "clconform/internal/sycl"
)

// Survives tells whether a program builds, and answers a request without an exception. It reports nothing, so a case
// may go on to try another program. A fault of the host counts as survival, and is left to [Run].
func Survives(t *harness.T, program string, blobs [][]byte) bool {
	if !Builds(t, program) {
		return false
	}
	r := run{compiler: Compiler(t), program: program, input: host.Pack(blobs)}
	var err error
	if r.executable, err = r.compiler.Build(program); err != nil {
		return true
	}
	status, _, err := r.ask(t)
	if status == host.Threw {
		stop()
	}
	_, died := errors.AsType[*host.Death](err)
	return !died && status != host.Threw
}
