package sycl

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// This file talks to a running SYCL program. It sets no time limit: the child is in the process group of its worker,
// which the supervisor kills when the current case has run out of time.

// Status is the outcome of a request, and the exit status of a program that runs once.
type Status uint64

// The statuses. With any but Done, a reply's bytes are a text.
const (
	Done        Status = 0
	Threw       Status = 1  // an exception, with its message
	Usage       Status = 64 // the request is not one that the program knows
	DeviceLacks Status = 77 // the text names the feature
	HostLacks   Status = 78
)

const (
	greeting = "clconform 1\n"
	// longestText bounds a message that holds no blobs.
	longestText = 1 << 20
	// exitTime is how long a child that has stopped answering may take to end.
	exitTime = 5 * time.Second
)

// Device is a device that a SYCL implementation lists.
type Device struct {
	Name, Platform, Driver string
	Kind                   string // cpu, gpu or other
	Memory                 int
	Images                 bool
}

// CompilerIsBroken tells whether the reason for a skip is that the compiler fails on the trivial program.
func CompilerIsBroken(reason string) bool {
	return strings.HasPrefix(reason, "there is no SYCL compiler that works")
}

// Trivial is the source of a program that does next to nothing. Like every program, it lists the devices.
func Trivial() string { return trivialProgram }

// Devices runs the trivial program with further environment variables, unless this process already has. The error is
// a [HostFault].
func (c *Compiler) Devices(variables ...string) ([]Device, error) {
	if c.devices != nil {
		return c.devices, nil
	}
	executable, err := c.Build(trivialProgram)
	if err != nil {
		return nil, err
	}
	child, err := Start(executable, variables...)
	if death, ok := errors.AsType[*Death](err); ok {
		return nil, HostFault("SYCL runtime that can list its devices: " + death.Error())
	} else if err != nil {
		return nil, err
	}
	child.Close()
	c.devices = child.Devices
	return c.devices, nil
}

// Death is the end of a child before it has replied.
type Death struct{ Exit, Output string }

func (d *Death) Error() string { return strings.TrimSpace(d.Exit + "\n" + d.Output) }

// Child is a running program.
type Child struct {
	Devices []Device

	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	printed  tail
}

// Start starts an executable with further environment variables. The error is a [HostFault] or a [*Death].
func Start(executable string, variables ...string) (*Child, error) {
	c := &Child{cmd: exec.Command(executable, "serve")}
	c.cmd.Env, c.cmd.Stderr = append(os.Environ(), variables...), io.MultiWriter(&c.printed, os.Stderr)
	c.cmd.WaitDelay = time.Second // a child of the program may keep the pipe open
	requests, requestsErr := c.cmd.StdinPipe()
	replies, repliesErr := c.cmd.StdoutPipe()
	if err := errors.Join(requestsErr, repliesErr, c.cmd.Start()); err != nil {
		return nil, HostFault("way to start a SYCL program: " + err.Error())
	}
	c.requests, c.replies = requests, bufio.NewReader(replies)
	if err := c.readGreeting(); err != nil {
		return nil, c.died(err)
	}
	return c, nil
}

// readGreeting passes over what libraries have printed before the program's main function began.
func (c *Child) readGreeting() error {
	for {
		line, err := c.replies.ReadSlice('\n')
		if string(line) == greeting {
			break
		}
		_, _ = c.cmd.Stderr.Write(line)
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
	_, list, err := c.receive(longestText)
	const fieldCount = 6
	for fields := range slices.Chunk(strings.Split(string(list), "\x00"), fieldCount) {
		if len(fields) == fieldCount {
			memory, _ := strconv.Atoi(fields[4])
			c.Devices = append(c.Devices, Device{
				Name: fields[0], Platform: fields[1], Driver: fields[2], Kind: fields[3],
				Memory: memory, Images: fields[5] == "1",
			})
		}
	}
	return err
}

var errGarbled = errors.New("its reply is garbled")

type messageHead struct{ Tag, Size uint64 }

func (c *Child) receive(limit int) (Status, []byte, error) {
	var head messageHead
	if err := binary.Read(c.replies, binary.LittleEndian, &head); err != nil {
		return 0, nil, err
	}
	status := Status(head.Tag)
	if head.Size > uint64(limit) || !slices.Contains([]Status{Done, Threw, Usage, DeviceLacks, HostLacks}, status) {
		return 0, nil, errGarbled
	}
	body := make([]byte, head.Size)
	_, err := io.ReadFull(c.replies, body)
	return status, body, err
}

// Ask runs the program on packed blobs. Every request to a child must name the same one of its Devices. The error is
// a [*Death], after which the child is closed.
func (c *Child) Ask(device int, blobs []byte) (Status, []byte, error) {
	c.printed.take()
	head := messageHead{Tag: uint64(device), Size: uint64(len(blobs))}
	if err := binary.Write(c.requests, binary.LittleEndian, head); err != nil {
		return 0, nil, c.died(err)
	}
	if _, err := c.requests.Write(blobs); err != nil {
		return 0, nil, c.died(err)
	}
	status, reply, err := c.receive(max(len(blobs), longestText))
	if err == nil && status == Done && len(reply) != len(blobs) {
		err = errGarbled
	}
	if err != nil {
		return 0, nil, c.died(err)
	}
	return status, reply, nil
}

func (c *Child) died(cause error) *Death {
	c.Close()
	exit := c.cmd.ProcessState.String()
	if errors.Is(cause, errGarbled) {
		exit = cause.Error()
	}
	return &Death{Exit: exit, Output: c.printed.take()}
}

// Close ends the program's input, and kills the program if it does not exit.
func (c *Child) Close() {
	_ = c.requests.Close()
	timer := time.AfterFunc(exitTime, func() { _ = c.cmd.Process.Kill() })
	defer timer.Stop()
	_ = c.cmd.Wait()
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const kept = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-kept):]
	return len(p), nil
}

func (t *tail) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.data)
	t.data = nil
	return text
}

// Pack joins blobs for a request: each follows its 8-byte length, and is padded to a multiple of 8 bytes.
func Pack(blobs [][]byte) (packed []byte) {
	for _, blob := range blobs {
		packed = append(binary.LittleEndian.AppendUint64(packed, uint64(len(blob))), blob...)
		packed = append(packed, make([]byte, -len(blob)&7)...)
	}
	return packed
}

// Unpack gives the parts of a reply that stand where the blobs stood in the request.
func Unpack(reply []byte, blobs [][]byte) [][]byte {
	parts, at := make([][]byte, len(blobs)), 0
	for i, blob := range blobs {
		parts[i] = reply[at+8:][:len(blob)]
		at += 8 + (len(blob)+7)&^7
	}
	return parts
}

// Options are the named arguments of a request, which a program reads with its struct Options.
type Options map[string]any

// Blob writes the options as words, in a fixed order.
func (o Options) Blob() []byte {
	words := []byte(" ")
	for _, key := range slices.Sorted(maps.Keys(o)) {
		words = fmt.Appendf(words, "%s=%v ", key, o[key])
	}
	return words
}
