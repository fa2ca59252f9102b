// Package launch builds and runs generated kernels on a device. Package ckw, the kernel writer, generates their OpenCL
// C. The results are compared with those of package tile, which interprets the same kernels on the host.
package launch

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// Model describes the device's floating-point arithmetic for the interpreter: its rounding mode, and whether it has
// subnormals, infinities and NaNs.
func Model(d *cl.Device) tile.Device {
	m := tile.Device{Embedded: d.Embedded, Float: arithmetic(d, cl.DeviceSingleFPConfig)}
	if Supports(d, tile.Half) {
		m.Half = arithmetic(d, cl.DeviceHalfFPConfig)
	}
	return m
}

func arithmetic(d *cl.Device, p cl.Param) tile.Arithmetic {
	claims := cl.FPConfig(d.Int(p))
	a := tile.Arithmetic{Flush: claims&cl.FPDenorm == 0, Finite: claims&cl.FPInfNaN == 0}
	if claims&cl.FPRoundToNearest == 0 {
		a.Rounding = numeric.TowardZero
	}
	return a
}

// Needs returns what a device must claim to compute with the types.
func Needs(types ...tile.Type) []harness.Need {
	var needs []harness.Need
	if slices.Contains(types, tile.Half) {
		needs = append(needs, harness.Extension("cl_khr_fp16"))
	}
	if slices.Contains(types, tile.Double) {
		needs = append(needs, harness.Doubles())
	}
	if slices.Contains(types, tile.Int64) || slices.Contains(types, tile.Uint64) {
		needs = append(needs, harness.LongIntegers())
	}
	return needs
}

// Supports reports whether the device computes with a type.
func Supports(d *cl.Device, t tile.Type) bool {
	return meets(d, Needs(t))
}

// allOf needs every one of the extensions.
func allOf(extensions ...string) harness.Need {
	return harness.Need{
		Feature: strings.Join(extensions, " and "),
		Met: func(d *cl.Device) bool {
			return !slices.ContainsFunc(extensions, func(name string) bool { return !d.Has(name) })
		},
		Covers: extensions,
	}
}

// embeddedAtomics needs the extensions for 32-bit atomics, which are optional only in the embedded profile.
var embeddedAtomics = allOf(
	"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
	"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
)

var featureNeeds = []struct {
	feature tile.Feature
	harness.Need
}{
	{tile.Atomics32, harness.Need{
		Feature: "atomic functions",
		Met:     func(d *cl.Device) bool { return !d.Embedded || embeddedAtomics.Met(d) },
	}},
	{tile.Atomics64, allOf("cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics")},
	{tile.AtomicTypes, harness.Need{
		Feature: "OpenCL C 2.0 or later",
		Met:     func(d *cl.Device) bool { return d.Language() != "" },
	}},
	{tile.DeviceScope, harness.Need{
		Feature: "__opencl_c_atomic_scope_device",
		Met:     func(d *cl.Device) bool { return d.Feature("__opencl_c_atomic_scope_device") },
		Covers:  []string{"__opencl_c_atomic_scope_device"},
	}},
	{tile.GenericPointers, harness.GenericSpace()},
	{tile.SubGroups, harness.Need{
		Feature: "sub-groups",
		Met: func(d *cl.Device) bool {
			return d.Version >= 310 || d.Has("__opencl_c_subgroups") || d.Has("cl_intel_subgroups") ||
				d.Has("cl_khr_subgroups") && d.Language() != ""
		},
		Covers: []string{"__opencl_c_subgroups", "cl_intel_subgroups", "cl_khr_subgroups"},
	}},
}

// NeedsOf returns what a device must claim for the features.
func NeedsOf(features tile.Feature) (needs []harness.Need) {
	for _, row := range featureNeeds {
		if features&row.feature != 0 {
			needs = append(needs, row.Need)
		}
	}
	return needs
}

// Features returns the optional features that a device claims.
func Features(d *cl.Device) (claimed tile.Feature) {
	for _, row := range featureNeeds {
		if row.Met(d) {
			claimed |= row.feature
		}
	}
	return claimed
}

// options gives the build options of a program.
func options(d *cl.Device, p *tile.Program) string {
	// Newer means that the program needs OpenCL C 2.0 or later.
	if p.Features().Newer() {
		return d.Language()
	}
	return ""
}
