package harness

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/spirv"
)

// Need is a feature without which a case is skipped.
type Need struct {
	Feature string // completes "the device does not claim ..."
	Met     func(*cl.Device) bool
}

// Images needs image support.
func Images() Need {
	return Need{"image support", func(d *cl.Device) bool { return d.Int(cl.DeviceImageSupport) != 0 }}
}

// Extension needs any one of the extensions or OpenCL C features.
func Extension(anyOf ...string) Need {
	return Need{strings.Join(anyOf, " or "), func(d *cl.Device) bool { return slices.ContainsFunc(anyOf, d.Has) }}
}

// OpenCL needs that version or a later one.
func OpenCL(v cl.Version) Need {
	return Need{"OpenCL " + v.String(), func(d *cl.Device) bool { return d.Version >= v }}
}

// Compiler needs one for OpenCL C, which the embedded profile may lack. A linker comes with it.
func Compiler() Need {
	return Need{"a compiler", func(d *cl.Device) bool { return d.Int(cl.DeviceCompilerAvailable) != 0 }}
}

// TakesSPIRV needs some version of SPIR-V.
func TakesSPIRV() Need {
	return Need{"SPIR-V", func(d *cl.Device) bool { return spirv.TargetOf(d).Versions != nil }}
}

// LocalMemory needs that many bytes of it.
func LocalMemory(size int) Need {
	return Need{
		Feature: fmt.Sprintf("%d KiB of local memory", (size+1023)/1024),
		Met:     func(d *cl.Device) bool { return d.Int(cl.DeviceLocalMemSize) >= size },
	}
}

// GlobalMemory needs that many bytes of it in all.
func GlobalMemory(size int) Need {
	return Need{
		Feature: fmt.Sprintf("%d KiB of global memory", (size+1023)/1024),
		Met:     func(d *cl.Device) bool { return d.Int(cl.DeviceGlobalMemSize) >= size },
	}
}

// Allocation needs that many bytes in one memory object.
func Allocation(size int) Need {
	return Need{
		Feature: fmt.Sprintf("%d KiB in one memory object", (size+1023)/1024),
		Met:     func(d *cl.Device) bool { return d.Int(cl.DeviceMaxMemAllocSize) >= size },
	}
}

// Doubles needs the type double.
func Doubles() Need {
	return Need{Feature: "cl_khr_fp64 or __opencl_c_fp64", Met: (*cl.Device).Doubles}
}

// GenericSpace needs the generic address space.
func GenericSpace() Need {
	return Need{
		Feature: "the generic address space",
		Met:     func(d *cl.Device) bool { return d.Feature("__opencl_c_generic_address_space") },
	}
}

// LongIntegers needs 64-bit integers.
func LongIntegers() Need { return Need{"64-bit integers", (*cl.Device).Int64} }

// NonUniformGroups needs ranges that are not a multiple of their local size.
func NonUniformGroups() Need { return Need{"non-uniform work-groups", (*cl.Device).NonUniformGroups} }

// Peer needs a second device on the platform, of a version that the binding can use.
func Peer() Need {
	return Need{"a second device on its platform", func(d *cl.Device) bool { return d.Peer() != nil && d.Peer().Version >= 120 }}
}

// Always gives all the cases of a test the same needs or labels.
func Always[P, V any](values ...V) func(P) []V { return func(P) []V { return values } }
