package harness

// SYCL labels the cases that need a SYCL compiler. They make no OpenCL call if [T.OnSYCLDevice].
const SYCL Label = "sycl"

// hostObserver is an [Observer] that enforces a time limit on the case, as a worker process does.
type hostObserver interface {
	// AwaitHost calls work, and does not count its time against the case's limit.
	AwaitHost(work func())
}

// AwaitHost runs work that does not involve the driver, such as a build by a SYCL compiler. Its time does not count
// against the case's limit, so work needs a limit of its own.
func (t *T) AwaitHost(work func()) {
	if observer, ok := t.session.observer.(hostObserver); ok {
		observer.AwaitHost(work)
	} else {
		work()
	}
}

// processObserver is an [Observer] that can record a reproducer, as a worker process does.
type processObserver interface {
	// AwaitProcess calls wait. While it records, it first saves the reproducer of a hang.
	AwaitProcess(hang func() *Export, wait func())
}

// AwaitProcess calls wait, which waits for another process that uses the device, such as a SYCL program. If the case
// runs out of time meanwhile, its reproducer is the Command that hang returns. That command finds its time limit, in
// seconds, in the shell variable TIME_LIMIT.
func (t *T) AwaitProcess(hang func() *Export, wait func()) {
	if observer, ok := t.session.observer.(processObserver); ok {
		observer.AwaitProcess(hang, wait)
	} else {
		wait()
	}
}
