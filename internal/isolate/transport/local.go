package transport

import (
	"errors"
	"runtime"
)

// ErrDriverFile marks a driver file that cannot be read.
var ErrDriverFile = errors.New("give an .icd file or a driver library")

// Local runs each worker (the process that loads a driver) as a child process of this program's own executable.
type Local struct {
	// Variables, each as NAME=VALUE, replace those of our own environment.
	Variables []string
}

// Drivers looks for drivers as the system's ICD loader does. It loads no driver.
func (Local) Drivers(file string) (Drivers, error) {
	found, err := findDrivers(file)
	found.Advice = driverAdvice[runtime.GOOS]
	return found, err
}

var driverAdvice = map[string]string{
	"linux":   "install a driver, such as Debian's pocl-opencl-icd",
	"windows": "install your GPU vendor's graphics driver or Intel's CPU Runtime for OpenCL",
	"android": "check that the vendor supplies OpenCL (a library such as /vendor/lib64/libOpenCL.so)",
}

// Path makes the path absolute, because a worker has another current folder.
func (Local) Path(file string) string { return absolute(file) }

// Open starts the child process. If there is an error, no process and no file is left.
func (l Local) Open(library string, options Options) (Connection, error) {
	c := &child{options: options, variables: l.Variables, exited: make(chan struct{})}
	if err := c.start(library); err != nil {
		c.removeFiles()
		return nil, err
	}
	return c, nil
}

// tailBytes is enough of the output for the message of an abort and the stack dump after it.
const tailBytes = 16 << 10
