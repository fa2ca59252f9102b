package claims

import (
	"encoding/binary"
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// answers is the claims of a fake device.
type answers map[cl.Param][]byte

func number(n int) []byte  { return cl.Bytes([]int{n}) }
func text(s string) []byte { return cl.Text(s).Bytes }

// versioned is a list of cl_name_version.
func versioned(version cl.Version, names ...string) (list []byte) {
	for _, name := range names {
		list = binary.LittleEndian.AppendUint32(list, uint32(version/100<<22|version/10%10<<12))
		list = append(list, name...)
		list = append(list, make([]byte, 64-len(name))...)
	}
	return list
}

func (a answers) with(changes answers) answers {
	a = maps.Clone(a)
	maps.Copy(a, changes)
	return a
}

// listOne answers a call that lists platforms or devices with one, whose handle is 1.
func listOne(handles, count *cl.Arg) {
	for _, output := range []*cl.Arg{handles, count} {
		if output.Block != nil {
			copy(output.Block.Bytes, number(1))
		}
	}
}

// device answers 0 to whatever is not listed.
func (a answers) device(t *testing.T) *cl.Device {
	platforms, err := cl.Platforms(cl.DriverFunc(func(c *cl.Call) {
		switch c.Func {
		case "clGetPlatformIDs":
			listOne(c.Arg("platforms"), c.Arg("num_platforms"))
		case "clGetDeviceIDs":
			listOne(c.Arg("devices"), c.Arg("num_devices"))
		case "clGetPlatformInfo":
			prototype.Answer(c, a[cl.DeviceVersion])
		case "clGetDeviceInfo":
			answer := a[cl.Param(c.Arg("param_name").Value)]
			if answer == nil {
				answer = number(0)
			}
			prototype.Answer(c, answer)
		}
	}))
	NewWithT(t).Expect(err).To(Succeed())
	return platforms[0].Devices[0]
}

// broken names the rules that the device breaks.
func broken(d *cl.Device) (names []string) {
	for _, q := range queries {
		if q.Judge(d) != Valid {
			names = append(names, q.String())
		}
	}
	for _, a := range agreements {
		if (a.Needs == nil || a.Needs(d) == "") && !a.Compare(d).Holds {
			names = append(names, a.Name)
		}
	}
	return names
}

const atomics = "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics " +
	"cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "

var (
	// smallest is the least that an embedded OpenCL 1.2 device may be.
	smallest = answers{
		cl.DeviceVersion:               text("OpenCL 1.2"),
		cl.DeviceProfile:               text("EMBEDDED_PROFILE"),
		cl.DeviceType:                  number(4),
		cl.DeviceExtensions:            text(atomics),
		cl.DeviceMaxComputeUnits:       number(1),
		cl.DeviceAddressBits:           number(32),
		cl.DeviceGlobalMemSize:         number(mib),
		cl.DeviceMaxMemAllocSize:       number(mib),
		cl.DeviceMemBaseAddrAlign:      number(512),
		cl.DeviceLocalMemSize:          number(kib),
		cl.DeviceMaxConstantBufferSize: number(kib),
		cl.DeviceMaxConstantArgs:       number(4),
		cl.DeviceMaxParameterSize:      number(256),
		cl.DevicePrintfBufferSize:      number(kib),
		cl.DeviceSingleFPConfig:        number(int(cl.FPRoundToZero)),
		cl.DeviceMaxWorkItemDimensions: number(3),
		cl.DeviceMaxWorkItemSizes:      cl.Bytes([]int{1, 1, 1}),
		cl.DeviceMaxWorkGroupSize:      number(1),
		cl.DeviceQueueProperties:       number(int(cl.QueueProfilingEnable)),
	}
	// plainest is the least that an OpenCL 3.0 device of the full profile may be.
	plainest = smallest.with(answers{
		cl.DeviceVersion:           text("OpenCL 3.0"),
		cl.DeviceProfile:           text("FULL_PROFILE"),
		cl.DeviceCompilerAvailable: number(1),
		cl.DeviceLinkerAvailable:   number(1),
		cl.DeviceOpenCLCVersion:    text("OpenCL C 1.2"),
		cl.DeviceOpenCLCFeatures:   versioned(300, "__opencl_c_int64"),
		cl.DeviceOpenCLCAllVersions: slices.Concat(
			versioned(100, "OpenCL C"),
			versioned(110, "OpenCL C"),
			versioned(120, "OpenCL C"),
			versioned(300, "OpenCL C"),
		),
		cl.DeviceGlobalMemSize:         number(128 * mib),
		cl.DeviceMaxMemAllocSize:       number(32 * mib),
		cl.DeviceMemBaseAddrAlign:      number(1024),
		cl.DeviceLocalMemSize:          number(32 * kib),
		cl.DeviceMaxConstantBufferSize: number(64 * kib),
		cl.DeviceMaxConstantArgs:       number(8),
		cl.DeviceMaxParameterSize:      number(1024),
		cl.DevicePrintfBufferSize:      number(mib),
		cl.DeviceSingleFPConfig:        number(int(cl.FPRoundToNearest | cl.FPInfNaN)),
	})
)

func TestTheLeastDevicesBreakNoRule(t *testing.T) {
	NewWithT(t).Expect(broken(smallest.device(t))).To(BeEmpty())
	NewWithT(t).Expect(broken(plainest.device(t))).To(BeEmpty())
}

func TestEveryAgreementCanBeBroken(t *testing.T) {
	feature := func(name string) answers {
		return answers{cl.DeviceOpenCLCFeatures: versioned(300, "__opencl_c_int64", name)}
	}
	opencl31 := plainest.with(answers{cl.DeviceVersion: text("OpenCL 3.1")})
	breakers := map[string]answers{
		"profile":                plainest.with(answers{cl.DeviceProfile: text("FULL")}),
		"type":                   opencl31.with(answers{cl.DeviceType: number(6)}),
		"address_bits":           plainest.with(answers{cl.DeviceAddressBits: number(48)}),
		"intermediate_language":  opencl31,
		"language_versions":      opencl31,
		"required_extensions":    opencl31,
		"long_integers":          smallest.with(answers{cl.DeviceDoubleFPConfig: number(0x3f)}),
		"language_version":       plainest.with(answers{cl.DeviceOpenCLCVersion: text("OpenCL C 1.1")}),
		"float_capabilities":     plainest.with(answers{cl.DeviceSingleFPConfig: number(int(cl.FPRoundToZero))}),
		"half_capabilities":      plainest.with(answers{cl.DeviceExtensions: text(atomics + "cl_khr_fp16")}),
		"double_capabilities":    plainest.with(answers{cl.DeviceExtensions: text(atomics + "cl_khr_fp64")}),
		"double_extension":       plainest.with(answers{cl.DeviceDoubleFPConfig: number(0x3f)}),
		"double_feature":         plainest.with(feature("__opencl_c_fp64")),
		"long_feature":           plainest.with(answers{cl.DeviceOpenCLCFeatures: {}}),
		"allocation_fits_memory": plainest.with(answers{cl.DeviceMaxMemAllocSize: number(gib)}),
		"sub_group_feature":      plainest.with(feature("__opencl_c_subgroups")),
		"image_feature":          plainest.with(feature("__opencl_c_images")),
		"read_write_feature":     plainest.with(feature("__opencl_c_read_write_images")),
		"3d_write_feature":       plainest.with(feature("__opencl_c_3d_image_writes")),
		"alignments":             plainest.with(answers{cl.DeviceImagePitchAlignment: number(1)}),
		"limits_without_images":  plainest.with(answers{cl.DeviceMaxSamplers: number(16)}),
	}
	for _, a := range agreements {
		NewWithT(t).Expect(broken(breakers[a.Name].device(t))).To(ContainElement(a.Name))
	}
}

func TestMinimumsFollowTheVersionAndProfile(t *testing.T) {
	for _, c := range []struct {
		version, profile string
		param            cl.Param
		least            int
	}{
		{"1.2", "FULL", cl.DeviceImage2DMaxWidth, 8192},
		{"2.0", "FULL", cl.DeviceImage2DMaxWidth, 16384},
		{"3.0", "EMBEDDED", cl.DeviceImage2DMaxWidth, 2048},
		{"1.2", "EMBEDDED", cl.DeviceImage3DMaxDepth, 0},
		{"2.0", "EMBEDDED", cl.DeviceImage3DMaxDepth, 2048},
		{"2.2", "FULL", cl.DeviceMaxReadWriteImageArgs, 64},
		{"3.0", "FULL", cl.DeviceMaxReadWriteImageArgs, 0},
		{"2.1", "FULL", cl.DeviceMaxNumSubGroups, 1},
		{"3.0", "FULL", cl.DeviceMaxNumSubGroups, 0},
		{"3.1", "FULL", cl.DeviceMaxNumSubGroups, 1},
	} {
		device := plainest.with(answers{
			cl.DeviceVersion:      text("OpenCL " + c.version),
			cl.DeviceProfile:      text(c.profile + "_PROFILE"),
			cl.DeviceImageSupport: number(1),
		})
		q, _ := Find(c.param)
		NewWithT(t).Expect(q.Minimum(device.device(t))).To(Equal(c.least), "%+v", c)
	}
}

func TestALowerMinimumInTheCTSIsMentioned(t *testing.T) {
	for _, c := range []struct {
		version, profile string
		param            cl.Param
		ending           string
	}{
		{"3.0", "FULL", cl.DeviceMaxWriteImageArgs, "demands 64, although OpenCL-CTS demands only 8"},
		{"3.0", "EMBEDDED", cl.DeviceMaxWriteImageArgs, "demands 8, although OpenCL-CTS demands only 1"},
		{"2.0", "FULL", cl.DeviceImage2DMaxWidth, "demands 16384, although OpenCL-CTS demands only 8192"},
		{"3.0", "FULL", cl.DeviceImage2DMaxHeight, "demands 16384, although OpenCL-CTS demands only 8192"},
		{"3.0", "EMBEDDED", cl.DeviceImage3DMaxDepth, "demands 2048, although OpenCL-CTS demands only 0"},
		{"2.0", "FULL", cl.DeviceMaxReadWriteImageArgs, "demands 64, although OpenCL-CTS demands only 1"},
		{"3.0", "FULL", cl.DeviceMaxMemAllocSize, "demands 1073741824, although OpenCL-CTS demands only 134217728"},
		{"1.2", "FULL", cl.DeviceMaxWriteImageArgs, "of the full profile"},
		{"3.0", "EMBEDDED", cl.DeviceImage2DMaxWidth, "of the embedded profile"},
		{"3.0", "FULL", cl.DeviceLocalMemSize, "of the full profile"},
	} {
		device := plainest.with(answers{
			cl.DeviceVersion:       text("OpenCL " + c.version),
			cl.DeviceProfile:       text(c.profile + "_PROFILE"),
			cl.DeviceImageSupport:  number(1),
			cl.DeviceGlobalMemSize: number(8 * gib),
		})
		q, _ := Find(c.param)
		NewWithT(t).Expect(q.Explanation(device.device(t))).To(HaveSuffix(c.ending))
	}
}
