// Package capture saves the kernel launches of an unchanged application as tests that --files runs.
//
// An OpenCL layer in C runs inside the application, and leaves a record of each launch in a hidden folder, the spool.
// This package turns the records into tests while the application runs.
package capture

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"clconform/internal/isolate/transport"
	"clconform/internal/userfile/csource"
	"clconform/internal/userfile/piglit"
)

// Limits bound what is saved.
type Limits struct {
	Launches int // of each kernel
	Bytes    int // in all the inputs
}

// Capture collects the launches of one application, and of its child processes, in a folder.
type Capture struct {
	dir, spool string
	layer      string
	limits     Limits

	programs map[program]csource.Program
	launches map[kernelID]int
	numbers  map[string]int  // how many tests have been named after a kernel name, in lower case
	seen     map[string]bool // the records that have been saved, and the blobs that they hold
	Summary
}

// Prepare compiles the layer. The folder must exist.
func Prepare(dir string, limits Limits) (c *Capture, err error) {
	c = &Capture{
		limits: limits, programs: map[program]csource.Program{}, launches: map[kernelID]int{},
		numbers: map[string]int{}, seen: map[string]bool{},
	}
	if c.layer, err = buildLayer(); err != nil {
		return nil, fmt.Errorf("cannot build the layer that captures: %w", err)
	}
	if c.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	c.spool = filepath.Join(c.dir, ".spool")
	return c, os.Mkdir(c.spool, 0o700)
}

// Variables must be added to the application's environment. The last layer in the list is nearest to the application.
func (c *Capture) Variables() []string {
	layers := strings.TrimPrefix(os.Getenv(transport.LayersVariable)+":"+c.layer, ":")
	return []string{
		transport.LayersVariable + "=" + layers,
		"CLCONFORM_CAPTURE_SPOOL=" + c.spool,
		fmt.Sprintf("CLCONFORM_CAPTURE_LIMITS=%d %d %d", c.limits.Launches, piglit.MaxTestBytes, c.limits.Bytes),
	}
}

// Collect saves launches until the application has ended. It does not wait until then, because a program's headers may
// be temporary files.
func (c *Capture) Collect(ended <-chan struct{}) error {
	for {
		select {
		case <-time.After(50 * time.Millisecond):
			c.collect(".record")
		case <-ended:
			c.collect(".record")
			c.collect(".pending") // the application died while it queued this kernel
			_, err := os.Stat(filepath.Join(c.spool, "loaded"))
			c.WasLoaded = err == nil
			return errors.Join(c.writeSummary(), os.RemoveAll(c.spool))
		}
	}
}

func (c *Capture) collect(extension string) {
	entries, _ := os.ReadDir(c.spool) // without the spool, the summary says that the layer was not loaded
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == extension {
			name := filepath.Join(c.spool, entry.Name())
			c.take(name)
			_ = os.Remove(name) // a record that stays is recognised the next time
		}
	}
}
