package commands

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/sequences"
)

// badCall breaks one rule. The stage has all else that the call needs.
type badCall struct {
	name string
	want cl.Code
	call func(s stage) error
}

func (b badCall) String() string { return b.name }

// wrongKinds names the bad calls that give an object where another kind is due, such as an image for a buffer. Their
// only rule is that the object "is not a valid" one of that kind. The glossary's "Valid Object" demands a check for
// NULL alone, and makes what happens with any other invalid object implementation-defined.
var wrongKinds = []string{"buffer_read_as_image", "image_read_as_buffer", "sub_buffer_of_image", "set_a_command"}

func (b badCall) wrongKind() bool { return slices.Contains(wrongKinds, b.name) }

func (b badCall) cause() string {
	if b.wrongKind() {
		return "an object of the wrong kind is not refused as invalid"
	}
	return "a bad call is not refused with the right code"
}

// stage makes good objects for a bad call.
type stage struct {
	*cl.Context
	t *harness.T
}

// stageBytes is the size of the stage's buffers.
const stageBytes = 256

var null = cl.Pointer(nil)

// rejects demands the right code of each call, and that the context works afterwards.
func rejects(name string, rule harness.Rule, needs []harness.Need, calls []badCall) harness.Test[badCall] {
	return harness.Test[badCall]{
		Name:   "commands/reject/" + name,
		Rule:   rule,
		Params: harness.Each("", calls...),
		Needs:  harness.Always[badCall](needs...),

		ImplementationDefined: badCall.wrongKind,
		Run: func(t *harness.T, b badCall) {
			err := b.call(stage{t.CL(), t})
			if !t.Code(b.cause(), "", err, b.want) && err == nil {
				t.Spoil() // it may have gone out of bounds
				return
			}
			data := t.Random(stageBytes)
			t.Equal("a bad call breaks the context", harness.Uint8, t.Read(t.Buffer(data), len(data)), data, func(int) string { return "" })
		},
	}
}

var rejections = harness.Suite{
	rejects("create", harness.API("Creating Buffer Objects"), nil, badCreations),
	rejects("transfer", harness.API("Reading, Writing and Copying Buffer Objects"), nil, badTransfers),
	rejects("fill", harness.API("Filling Buffer Objects"), nil, badFills),
	rejects("map", harness.API("Mapping Buffer Objects"), nil, badMaps),
	rejects("migrate", harness.API("Migrating Memory Objects"), nil, badMigrations),
	rejects("image", harness.API("Image Objects"), []harness.Need{harness.Images()}, badImageCalls),
	rejects("svm", harness.API("Shared Virtual Memory"), []harness.Need{sequences.SVM()}, badSVMCalls),
	rejects("event", eventRule, nil, badEventCalls),
	rejects("wait_list", eventRule, nil, badWaitLists()),
	rejects("queue", harness.API("Command-Queues"), nil, badQueues),
	rejects("kernel", harness.API("Executing Kernels"), nil, badLaunches),
}

func (s stage) call(f cl.Func, args ...cl.Arg) error { return s.Do(&cl.Call{Func: f, Args: args}) }

// enqueue adds the queue, and no events.
func (s stage) enqueue(f cl.Func, args ...cl.Arg) error {
	return s.call(f, append(append([]cl.Arg{cl.Object(s.Queue)}, args...), cl.Int(0), null, null)...)
}

func (s stage) buffer() *cl.Mem { return s.flagged(cl.MemReadWrite) }

func (s stage) flagged(flags cl.MemFlags) *cl.Mem {
	return harness.Must(s.NewBuffer(flags|cl.MemCopyHostPtr, stageBytes, s.host(stageBytes)))
}

func (s stage) host(size int) []byte { return make([]byte, size, 4*stageBytes) }

// stranger is another context on the same device.
func (s stage) stranger() stage { return stage{harness.Must(s.NewContext(s.Device))[0], s.t} }

// failure drops the object that a call should not have made.
func failure[T any](_ T, err error) error { return err }
