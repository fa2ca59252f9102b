// Package syclkernel builds and runs generated kernels as SYCL, and compares their results with the interpreter's. A
// C++ build costs seconds however small it is, so many kernels share one.
package syclkernel

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"fmt"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	host "clconform/internal/sycl"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/sycl"
)

//go:embed facts.cpp.txt
var factsProgram string

// facts is what facts.cpp.txt reports. In a field that is no size, 1 is true.
type facts struct {
	FP16, FP64, Atomic64, USM, DeviceScope uint64
	LocalMemory, ParameterSize             uint64
	Halves, Floats                         fpConfig
	OpenCL, Embedded                       uint64
}

type fpConfig struct{ Denorm, InfNaN, RoundToNearest uint64 }

func (c fpConfig) arithmetic() tile.Arithmetic {
	a := tile.Arithmetic{Flush: c.Denorm == 0, Finite: c.InfNaN == 0}
	if c.RoundToNearest == 0 {
		a.Rounding = numeric.TowardZero
	}
	return a
}

// Device is the device under test, as the SYCL runtime describes it.
type Device struct{ facts facts }

// surveyed caches [Survey]. A process tests only one device.
var surveyed = map[*host.Compiler]Device{}

// Survey asks for the device's aspects and limits. It returns false if that has failed the case.
func Survey(t *harness.T) (d Device, ok bool) {
	compiler := sycl.Compiler(t)
	if d, ok = surveyed[compiler]; ok {
		return d, true
	}
	sycl.Run(t, factsProgram, [][]byte{make([]byte, binary.Size(facts{}))}, func(after [][]byte) {
		harness.Do(binary.Read(bytes.NewReader(after[0]), binary.LittleEndian, &d.facts))
		surveyed[compiler], ok = d, true
	})
	return d, ok
}

// Model describes the device's arithmetic. SYCL defines the precision of functions only for the OpenCL back end, and
// there by OpenCL 1.2, which allows those of half 8192 ULP.
func (d Device) Model() tile.Device {
	m := tile.Device{Embedded: d.facts.Embedded != 0, Float: d.facts.Floats.arithmetic()}
	if d.Supports(tile.Half) {
		m.Half = d.facts.Halves.arithmetic()
	}
	m.Half.Unbounded, m.Float.Unbounded, m.Double.Unbounded = true, d.facts.OpenCL == 0, d.facts.OpenCL == 0
	return m
}

// Supports tells whether the device computes with a type.
func (d Device) Supports(t tile.Type) bool { return d.LacksFor(t) == "" }

// LacksFor names an aspect that the device lacks for one of the types, or returns an empty string.
func (d Device) LacksFor(types ...tile.Type) string {
	switch {
	case d.facts.FP16 == 0 && slices.Contains(types, tile.Half):
		return "the SYCL aspect fp16"
	case d.facts.FP64 == 0 && slices.Contains(types, tile.Double):
		return "the SYCL aspect fp64"
	}
	return ""
}

// Features returns the parts of the language that the device has.
func (d Device) Features() tile.Feature {
	features := tile.Atomics32 | tile.AtomicTypes | tile.GenericPointers | tile.SubGroups
	if d.facts.Atomic64 != 0 {
		features |= tile.Atomics64
	}
	if d.facts.DeviceScope != 0 {
		features |= tile.DeviceScope
	}
	return features
}

// HasUSM tells whether the device has device allocations.
func (d Device) HasUSM() bool { return d.facts.USM != 0 }

// accessorSize is what an accessor may take of the kernel's arguments: a pointer, two ranges and an offset.
const accessorSize = 32

// Lacks names something that a kernel needs and the device does not claim, or returns an empty string.
func (d Device) Lacks(k Kernel) string {
	missing, demands := k.Program.Features()&^d.Features(), launch.DemandsOf(k.Program, k.code, accessorSize)
	switch {
	case *k.SYCL == ckw.USM && !d.HasUSM():
		return "the SYCL aspect usm_device_allocations"
	case missing&tile.Atomics64 != 0:
		return "the SYCL aspect atomic64"
	case missing&tile.DeviceScope != 0:
		return "atomics with memory_scope::device"
	case uint64(demands.Local) > d.facts.LocalMemory:
		return fmt.Sprintf("%d bytes of local memory", demands.Local)
	case uint64(demands.Arguments) > d.facts.ParameterSize:
		return fmt.Sprintf("%d bytes of kernel arguments", demands.Arguments)
	}
	return d.LacksFor(launch.TypesOf(k.Program)...)
}
