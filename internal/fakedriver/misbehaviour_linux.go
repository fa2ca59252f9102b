package fakedriver

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"clconform/harness/cl"
)

// Action is what a misbehaving driver does in a call.
type Action string

// The actions. Before each, the driver prints [LastWords].
const (
	Segfault       Action = "segfault"
	Abort          Action = "abort"
	Dump           Action = "dump" // writes the file driver.dump, and aborts
	Exit           Action = "exit" // with status 0
	Hang           Action = "hang"
	Stall          Action = "stall" // hangs until the file Mark is removed, and then makes the call
	Flood          Action = "flood" // prints without end
	Refuse         Action = "refuse"
	KillSupervisor Action = "kill the supervisor" // kills the parent process
)

// LastWords ends with an escape sequence, which must never reach a terminal.
const LastWords = "last words \x1b[2J"

// Misbehaviour makes the calls to one function go wrong.
type Misbehaviour struct {
	At   cl.Func
	Does Action
	// Mark, if set, is a file. The driver writes its process ID there before it misbehaves.
	Mark string
	// Once makes the driver behave if the mark exists, also in a later process.
	Once bool
	// Source, if set, limits the misbehaviour to the time from the creation of a program with this text in its source
	// until the creation of the next program.
	Source string
}

// variable passes a Misbehaviour from a test to its workers.
const variable = "CLCONFORM_FAKE_DRIVER"

// Variable gives the environment variable that makes [FromEnvironment] misbehave in this way.
func (m Misbehaviour) Variable() (name, value string) {
	encoded, _ := json.Marshal(m) // it has only strings and a bool
	return variable, string(encoded)
}

// FromEnvironment makes a fake driver, with the misbehaviour that the environment asks for.
func FromEnvironment() cl.Driver {
	var m Misbehaviour
	if value := os.Getenv(variable); value != "" {
		if err := json.Unmarshal([]byte(value), &m); err != nil {
			panic(err)
		}
	}
	return m.wrap(New())
}

func (m Misbehaviour) wrap(next cl.Driver) cl.Driver {
	var source string
	return cl.DriverFunc(func(c *cl.Call) {
		if c.Func == "clCreateProgramWithSource" {
			source = string(c.Arg("strings").Block.Links[0].Block.Bytes)
		}
		if c.Func != m.At || !strings.Contains(source, m.Source) || m.Once && m.isMarked() {
			next.Do(c)
			return
		}
		if m.Mark != "" {
			writeProcessID(m.Mark)
		}
		fmt.Fprintln(os.Stderr, LastWords)
		m.act()
		if m.Does == Refuse {
			c.Code = cl.InvalidOperation
		} else {
			next.Do(c)
		}
	})
}

func (m Misbehaviour) isMarked() bool {
	_, err := os.Stat(m.Mark)
	return err == nil
}

func writeProcessID(file string) {
	if err := os.WriteFile(file, fmt.Appendln(nil, os.Getpid()), 0o600); err != nil {
		panic(err)
	}
}

// act carries out the action m.Does. It returns to its caller only for Stall and Refuse.
func (m Misbehaviour) act() {
	switch m.Does {
	case Segfault:
		dieOf("SEGV")
	case Dump:
		writeProcessID("driver.dump")
		dieOf("ABRT")
	case Abort:
		dieOf("ABRT")
	case Exit:
		syscall.Exit(0)
	case KillSupervisor:
		_ = syscall.Kill(os.Getppid(), syscall.SIGKILL)
		time.Sleep(time.Hour)
	case Hang:
		time.Sleep(time.Hour)
	case Stall:
		for m.isMarked() {
			time.Sleep(10 * time.Millisecond)
		}
	case Flood:
		for lines := strings.Repeat("last words, again and again\n", 1000); ; {
			fmt.Print(lines)
		}
	case Refuse:
	}
}

// dieOf ends the process with a signal. Go's runtime would catch the signal, so a shell takes over the process first.
func dieOf(signal string) {
	panic(syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -" + signal + " $$"}, nil))
}
