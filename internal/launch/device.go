// Package launch builds, binds and runs the kernels of package ckw, and holds
// what they compute against the interpreter.
package launch

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// Model returns the liberties that a device claims.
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
	if slices.Contains(types, tile.Int64) || slices.Contains(types, tile.Uint64) {
		needs = append(needs, harness.LongIntegers())
	}
	return needs
}

// Supports reports whether the device computes with a type.
func Supports(d *cl.Device, t tile.Type) bool {
	return meets(d, Needs(t))
}
