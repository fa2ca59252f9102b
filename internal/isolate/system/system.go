// Package system holds what is particular to the operating system. A port adds files beside those for Linux, here, in
// the package isolate, and in harness/cl.
package system
