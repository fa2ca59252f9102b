// Package atomicfile replaces a file in one step, so that a reader sees either the old content or all of the new.
package atomicfile

import "io"

// Pending is a temporary file that is to replace another.
type Pending interface {
	io.Writer
	// Name is the path of the temporary file.
	Name() string
	// CloseAtomicallyReplace puts the file in the place of the other.
	CloseAtomicallyReplace() error
	// Cleanup removes the temporary file, unless it has replaced the other.
	Cleanup() error
}
