package commands

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/sequences"
)

// A badCall breaks exactly one rule of the API. It gets valid values for all its other arguments from a fixture.
type badCall struct {
	name string
	want cl.Code
	call func(s fixture) error
}

func (b badCall) String() string { return b.name }

// wrongKinds names the bad calls that pass the wrong kind of object, such as an image for a buffer. Their only rule is
// that the object "is not a valid" one of that kind. The glossary's "Valid Object" demands a check only for NULL, and
// makes the behaviour for any other invalid object implementation-defined.
var wrongKinds = []string{"buffer_read_as_image", "image_read_as_buffer", "sub_buffer_of_image", "set_a_command"}

func (b badCall) wrongKind() bool { return slices.Contains(wrongKinds, b.name) }

func (b badCall) cause() string {
	if b.wrongKind() {
		return "an object of the wrong kind is not refused as invalid"
	}
	return "an invalid call does not return the specified error code"
}

// A fixture creates valid objects for a bad call.
type fixture struct {
	*cl.Context
	t *harness.T
}

// fixtureBytes is the size of a fixture's buffers.
const fixtureBytes = 256

var null = cl.Pointer(nil)

// errorCodeTest checks that each call returns its specified error code, and that the context still works afterwards.
func errorCodeTest(name string, rule harness.Rule, needs []harness.Need, calls []badCall) harness.Test[badCall] {
	return harness.Test[badCall]{
		Name:   "commands/reject/" + name,
		Rule:   rule,
		Params: harness.Each("", calls...),
		Needs:  harness.Always[badCall](needs...),

		ImplementationDefined: badCall.wrongKind,
		Run: func(t *harness.T, b badCall) {
			err := b.call(fixture{t.CL(), t})
			if !t.Code(b.cause(), "", err, b.want) && err == nil {
				t.Spoil() // use a new process: the accepted call may have written out of bounds
				return
			}
			data := t.Random(fixtureBytes)
			t.Equal("the context does not work after an invalid call", harness.Uint8, t.Read(t.Buffer(data), len(data)),
				data, func(int) string { return "" })
		},
	}
}

var errorCodeTests = harness.Suite{
	errorCodeTest("create", harness.API("Creating Buffer Objects"), nil, badCreations),
	errorCodeTest("transfer", harness.API("Reading, Writing and Copying Buffer Objects"), nil, badTransfers),
	errorCodeTest("fill", harness.API("Filling Buffer Objects"), nil, badFills),
	errorCodeTest("map", harness.API("Mapping Buffer Objects"), nil, badMaps),
	errorCodeTest("migrate", harness.API("Migrating Memory Objects"), nil, badMigrations),
	errorCodeTest("image", harness.API("Image Objects"), []harness.Need{harness.Images()}, badImageCalls),
	errorCodeTest("svm", harness.API("Shared Virtual Memory"), []harness.Need{sequences.SVM()}, badSVMCalls),
	errorCodeTest("event", eventRule, nil, badEventCalls),
	errorCodeTest("wait_list", eventRule, nil, badWaitLists()),
	errorCodeTest("queue", harness.API("Command-Queues"), nil, badQueues),
	errorCodeTest("kernel", harness.API("Executing Kernels"), nil, badLaunches),
}

func (s fixture) call(f cl.Func, args ...cl.Arg) error { return s.Do(&cl.Call{Func: f, Args: args}) }

// enqueue calls a clEnqueue function on the default queue, with no wait list and no event.
func (s fixture) enqueue(f cl.Func, args ...cl.Arg) error {
	return s.call(f, append(append([]cl.Arg{cl.Object(s.Queue)}, args...), cl.Int(0), null, null)...)
}

func (s fixture) buffer() *cl.Mem { return s.bufferWith(cl.MemReadWrite) }

func (s fixture) bufferWith(flags cl.MemFlags) *cl.Mem {
	return harness.Must(s.NewBuffer(flags|cl.MemCopyHostPtr, fixtureBytes, s.host(fixtureBytes)))
}

// host returns host memory with spare capacity, in case a driver wrongly accepts a call and overruns it.
func (s fixture) host(size int) []byte { return make([]byte, size, 4*fixtureBytes) }

// otherContext is another context on the same device.
func (s fixture) otherContext() fixture { return fixture{harness.Must(s.NewContext(s.Device))[0], s.t} }

// errorOf returns only the error of a call that creates an object.
func errorOf[T any](_ T, err error) error { return err }
