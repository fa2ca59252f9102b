// Package cl binds OpenCL at run time, without cgo or headers.
//
// [Load] opens the system's ICD loader, [Platforms] lists its devices, and [Device.Open] makes a [Context] with a
// default queue. The context's methods make buffers, images, programs and kernels. [Context.Scope] releases them.
// In a test case, the harness has done all this, and gives the context as t.CL().
//
// Every OpenCL call is described by a [Call] and passes through one [Driver]. A Driver that wraps another sees all
// calls to the device. Two do so: the recorder, which turns the calls into a C program that reproduces a fault, and the
// selftest's fault injector. [Context.Do] makes a call for which this package has no method.
//
// Host memory that a driver writes to lies between guard bytes. A write outside it is reported as a [Breach].
//
// The objects of this package are not safe for concurrent use. Only 64-bit little-endian Linux is supported.
package cl
