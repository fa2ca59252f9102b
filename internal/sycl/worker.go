package sycl

// Worker holds what a worker process was started with. The worker sets it once, before it runs any case.
var Worker struct {
	// Device, if set, is the SYCL device under test. The worker then has no OpenCL device.
	Device *Choice
	// Fault is what the self-test injects.
	Fault Fault
}

// Choice is one of the devices that a compiler's programs list.
type Choice struct {
	Device
	Index int
}

// Fault makes a SYCL implementation seem faulty. Either function may be nil.
type Fault struct {
	// Before changes the options of a request.
	Before func(Options)
	// After changes the blobs of a reply, other than the options.
	After func(Options, [][]byte)
}
