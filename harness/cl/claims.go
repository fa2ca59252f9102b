package cl

import (
	"slices"
	"strings"
)

// claim is the driver's answer to one clGetDeviceInfo query: what the device claims about itself.
type claim struct {
	value []byte
	err   error
}

// Has tells whether the device claims an extension or an OpenCL C feature.
func (d *Device) Has(extension string) bool {
	if d.watcher != nil && strings.HasPrefix(extension, "__opencl_c_") {
		d.watcher(DeviceOpenCLCFeatures)
	} else if d.watcher != nil {
		d.watcher(DeviceExtensions)
	}
	return slices.Contains(d.Extensions, extension)
}

// ExtensionVersion gives the major, minor and patch version of an extension. They are all 0 if the device does not
// claim the extension, or reports no versions. Compare the result with slices.Compare.
func (d *Device) ExtensionVersion(extension string) []int {
	if !d.Has(extension) || d.Version < 300 && !d.Has("cl_khr_extended_versioning") {
		return []int{0, 0, 0}
	}
	const entrySize, nameOffset = 68, 4 // of a cl_name_version
	list, _ := d.Claim(DeviceExtensionsWithVersion)
	for ; len(list) >= entrySize; list = list[entrySize:] {
		if cString(list[nameOffset:entrySize]) == extension {
			version := int(Uint(list[:nameOffset]))
			return []int{version >> 22, version >> 12 & 0x3ff, version & 0xfff}
		}
	}
	return []int{0, 0, 0}
}

// Info is clGetDeviceInfo, called anew. It is for checks of the query itself; see [Device.Claim].
func (d *Device) Info(p Param) ([]byte, error) {
	return query(d.driver, "clGetDeviceInfo", Object(d.Handle), Int(p))
}

// Claim gives what the device claims: its answer to a clGetDeviceInfo query, or the error. The driver is asked once.
func (d *Device) Claim(p Param) ([]byte, error) {
	if d.watcher != nil {
		d.watcher(p)
	}
	c, known := d.claims[p]
	if !known {
		c.value, c.err = d.Info(p)
		if d.claims == nil {
			d.claims = map[Param]claim{}
		}
		d.claims[p] = c
	}
	return slices.Clone(c.value), c.err
}

// Watch calls watcher before each use of a query's answer, until restore is called. watcher may be nil.
// The harness uses this to fail a case that depends on a failed query.
func (d *Device) Watch(watcher func(Param)) (restore func()) {
	outer := d.watcher
	d.watcher = watcher
	return func() { d.watcher = outer }
}

// Int is a numeric claim, or 0 if the device does not know it.
func (d *Device) Int(p Param) int {
	b, err := d.Claim(p)
	if err != nil {
		return 0
	}
	return int(Uint(b))
}

// Sizes is a claim that is a list of size_t, or nil if the device does not know it.
func (d *Device) Sizes(p Param) []int {
	b, err := d.Claim(p)
	if err != nil {
		return nil
	}
	return View[int](b)
}

// Text is a string claim, or "" if the device does not know it.
func (d *Device) Text(p Param) string {
	b, _ := d.Claim(p)
	return cString(b)
}

// Int64 tells whether the device has 64-bit integers, which the embedded profile may lack.
func (d *Device) Int64() bool {
	return !d.Embedded || d.Has("cles_khr_int64") || d.Has("__opencl_c_int64")
}

// Doubles tells whether the device has the type double.
func (d *Device) Doubles() bool { return d.Has("cl_khr_fp64") || d.Has("__opencl_c_fp64") }

// Feature tells whether the device has a feature that OpenCL C 2.0 demanded and 3.0 made optional, such as
// __opencl_c_generic_address_space, in a program built with [Device.Language].
func (d *Device) Feature(name string) bool {
	return d.Has(name) || d.Version < 300 && d.CVersion >= 200
}

// NonUniformGroups tells whether a range need not be a multiple of its local size, in a program built with
// [Device.Language].
func (d *Device) NonUniformGroups() bool {
	if d.Version >= 300 {
		return d.Int(DeviceNonUniformWorkGroupSupport) != 0
	}
	return d.Version >= 200 && d.CVersion >= 200
}

// Language is the build option for the newest OpenCL C that the device's version promises. It is empty for
// OpenCL C 1.2, which is what a program gets without one.
func (d *Device) Language() string {
	switch {
	case d.Version >= 310:
		return "-cl-std=CL3.1"
	case d.Version >= 300:
		return "-cl-std=CL3.0"
	case d.CVersion >= 200:
		return "-cl-std=CL2.0"
	}
	return ""
}
