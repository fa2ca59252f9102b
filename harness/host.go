package harness

// hostObserver is an [Observer] that holds a case to a time limit, as a worker does.
type hostObserver interface {
	// AwaitHost calls work, and keeps its time out of the case's.
	AwaitHost(work func())
}

// AwaitHost runs work that is the host's and not the driver's, such as a build by a SYCL compiler. Its time does not
// count against the case's limit, so work needs a limit of its own.
func (t *T) AwaitHost(work func()) {
	if observer, ok := t.session.observer.(hostObserver); ok {
		observer.AwaitHost(work)
	} else {
		work()
	}
}
