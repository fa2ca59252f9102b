// Package system holds the calls that depend on the operating system.
//
// A port to another system adds a counterpart to each *_linux* file of these packages:
//
//	internal/isolate/system
//	internal/isolate/transport
//	internal/isolate/worker
//	internal/record
//	internal/text/atomicfile
//	internal/fakedriver
//	harness/cl
package system

import (
	"fmt"
	"runtime"
)

// NeedLinux gives the error for a feature that works only on Linux, or nil on Linux.
func NeedLinux(feature string) error {
	if runtime.GOOS == "windows" {
		return fmt.Errorf("%s does not work on Windows yet: use it on Linux", feature)
	}
	return nil
}
