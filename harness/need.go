package harness

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/spirv"
)

// Need is a feature that a case requires. On a device without it, the case is skipped.
type Need struct {
	// Feature completes the sentence "the device does not claim ...".
	Feature string
	Met     func(*cl.Device) bool
	// Covers names the extensions and OpenCL C features through which a device offers the feature. The command
	// `clconform coverage` counts a case with this need as a check of each of them.
	Covers []string
}

// Images needs image support.
func Images() Need {
	return Need{
		Feature: "image support",
		Met:     func(d *cl.Device) bool { return d.Int(cl.DeviceImageSupport) != 0 },
		Covers:  []string{"__opencl_c_images"},
	}
}

// ReadWriteImages needs images that one kernel both reads and writes.
func ReadWriteImages() Need {
	return Need{
		Feature: "read_write images",
		Met:     func(d *cl.Device) bool { return d.Version >= 200 && d.Int(cl.DeviceMaxReadWriteImageArgs) > 0 },
		Covers:  []string{"__opencl_c_read_write_images"},
	}
}

// Extension needs any one of the extensions or OpenCL C features.
func Extension(anyOf ...string) Need {
	return Need{
		Feature: strings.Join(anyOf, " or "),
		Met:     func(d *cl.Device) bool { return slices.ContainsFunc(anyOf, d.Has) },
		Covers:  slices.Clip(anyOf),
	}
}

// OpenCL needs that version or a later one.
func OpenCL(v cl.Version) Need {
	return Need{Feature: "OpenCL " + v.String(), Met: func(d *cl.Device) bool { return d.Version >= v }}
}

// Compiler needs an OpenCL C compiler, which the embedded profile may lack. A device with a compiler has a linker too.
func Compiler() Need {
	return Need{Feature: "a compiler", Met: func(d *cl.Device) bool { return d.Int(cl.DeviceCompilerAvailable) != 0 }}
}

// TakesSPIRV needs a device that accepts some version of SPIR-V.
func TakesSPIRV() Need {
	return Need{
		Feature: "SPIR-V",
		Met:     func(d *cl.Device) bool { return spirv.TargetOf(d).Versions != nil },
		Covers:  []string{"cl_khr_il_program"},
	}
}

// LocalMemory needs that many bytes of local memory.
func LocalMemory(size int) Need {
	return Need{
		Feature: fmt.Sprintf("%d KiB of local memory", (size+1023)/1024),
		Met:     func(d *cl.Device) bool { return d.Int(cl.DeviceLocalMemSize) >= size },
	}
}

// GlobalMemory needs that many bytes of global memory in total.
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
	need := Extension("cl_khr_fp64", "__opencl_c_fp64")
	need.Met = (*cl.Device).Doubles
	return need
}

// LanguageFeature needs something that OpenCL C 2.0 demands, and that is an optional feature since 3.0.
func LanguageFeature(name string) Need {
	return Need{Feature: name, Met: func(d *cl.Device) bool { return d.Feature(name) }, Covers: []string{name}}
}

// GenericSpace needs the generic address space.
func GenericSpace() Need {
	need := LanguageFeature("__opencl_c_generic_address_space")
	need.Feature = "the generic address space"
	return need
}

// CorrectRounding needs the build option -cl-fp32-correctly-rounded-divide-sqrt.
func CorrectRounding() Need {
	return Need{Feature: "correctly rounded division", Met: func(d *cl.Device) bool {
		return cl.FPConfig(d.Int(cl.DeviceSingleFPConfig))&cl.FPCorrectlyRoundedDivideSqrt != 0
	}}
}

// LongIntegers needs 64-bit integers.
func LongIntegers() Need {
	return Need{
		Feature: "64-bit integers",
		Met:     (*cl.Device).Int64,
		Covers:  []string{"__opencl_c_int64", "cles_khr_int64"},
	}
}

// NonUniformGroups needs support for a global size that is not a multiple of the local size.
func NonUniformGroups() Need {
	return Need{Feature: "non-uniform work-groups", Met: (*cl.Device).NonUniformGroups}
}

// Peer needs a second device on the same platform, with OpenCL 1.2 or later.
func Peer() Need {
	return Need{
		Feature: "a second device on its platform",
		Met:     func(d *cl.Device) bool { return d.Peer() != nil && d.Peer().Version >= 120 },
	}
}

// Always gives all the cases of a test the same needs, labels or covered extensions.
func Always[P, V any](values ...V) func(P) []V { return func(P) []V { return values } }
