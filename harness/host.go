package harness

// SYCL labels the cases that need a SYCL compiler. They make no OpenCL call if [T.Device] is nil.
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
