package transport

import "errors"

// ErrDriverFile marks a driver file that cannot be read.
var ErrDriverFile = errors.New("give an .icd file or a driver library")

// Local runs each worker (the process that loads a driver) as a child process of this program's own executable.
type Local struct {
	// Variables, each as NAME=VALUE, replace those of our own environment.
	Variables []string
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
