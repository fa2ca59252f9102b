package sycl

import (
	"errors"
	"os"
	"path/filepath"
	"time"
)

// refusalTime is how long a refusal is remembered. It is short, because its cause may be repaired.
const refusalTime = time.Hour

// Takes tells whether the compiler builds a program for which there is a smaller replacement. Other processes learn of
// a refusal through the cache, since a compiler may take minutes over it. No verdict may rest on the answer.
func (c *Compiler) Takes(program string) bool {
	dir, err := c.cacheFolder(program)
	if err != nil {
		return true // Build reports this
	}
	note := filepath.Join(dir, "refused")
	if info, err := os.Stat(note); err == nil && time.Since(info.ModTime()) < refusalTime {
		return false
	}
	_, err = c.Build(program)
	_, refused := errors.AsType[*BuildFailure](err)
	if refused {
		_ = os.WriteFile(note, []byte(err.Error()+"\n"), 0o600) // without it, the next process builds again
	}
	return !refused
}
