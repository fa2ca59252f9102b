package repro

import (
	"fmt"
	"os"
	"path/filepath"

	"clconform/harness"
)

// This file makes the reproducer of a hang in another process, such as a SYCL program. No check reports a hang, so the
// reproducer is recorded before the wait, and removed after it.

// awaitedFolder is a record of its own, inside that of a case which waits for another process.
const awaitedFolder = "awaited"

// Await calls wait. If this process is killed meanwhile, the reproducer is x, which must have a Command.
func (r *Recorder) Await(x *harness.Export, wait func()) {
	awaited := NewExportRecorder(filepath.Join(r.dir, awaitedFolder))
	r.fail(os.Mkdir(awaited.dir, 0o777))
	awaited.Conclude(harness.Check{Export: x})
	r.fail(awaited.err)
	defer func() { r.fail(os.RemoveAll(awaited.dir)) }()
	wait()
}

// writeAwaited writes the reproducer that [Recorder.Await] has left in record. There is none if the time ran out
// between two waits.
func writeAwaited(out, record string, f Subject) (*Bundle, error) {
	record = filepath.Join(record, awaitedFolder)
	final, err := readFinalCheck(record)
	if os.IsNotExist(err) {
		return nil, ErrNoFault
	} else if err != nil {
		return nil, err
	}
	final.Command = fmt.Sprintf("(TIME_LIMIT=${TIME_LIMIT:-%d}; %s)", f.Seconds, final.Command)
	b := assemble(f, final, nil)
	return b, b.save(out, record)
}
