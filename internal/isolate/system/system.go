// Package system holds the calls that depend on the operating system.
//
// A port to another system adds a counterpart to each *_linux* file of these packages:
//
//	internal/isolate/system
//	internal/isolate/transport
//	internal/isolate/worker
//	internal/fakedriver
//	harness/cl
package system
