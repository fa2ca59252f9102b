// Package system holds what is particular to the operating system. A port adds files beside those for Linux, here, in
// transport, worker and harness/cl.
package system
