package cl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Version is an OpenCL version without its dot: 120 is 1.2 and 300 is 3.0.
type Version int

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v/10%10) }

var versionPattern = regexp.MustCompile(`^OpenCL (?:C )?(\d+)\.(\d)`)

func parseVersion(s string) Version {
	m := versionPattern.FindStringSubmatch(s)
	if m == nil {
		return 0
	}
	v, _ := strconv.Atoi(m[1] + m[2] + "0") // an absurd number is clamped
	return Version(v)
}

// Device holds the most used answers of clGetDeviceInfo. For the others, use [Device.Claim] or [Device.Int].
type Device struct {
	Handle, PlatformHandle Handle

	Name, Platform, DriverVersion string
	Kind                          DeviceKind
	Version                       Version // the lower of the platform's and the device's
	CVersion                      Version // from CL_DEVICE_OPENCL_C_VERSION; see Language
	Embedded                      bool    // it claims the embedded profile
	Images                        bool
	Extensions                    []string // with the OpenCL C features, such as __opencl_c_subgroups

	driver          Driver
	platformDevices []*Device // all devices of its platform
	claims          map[Param]claim
	watcher         func(Param) // if set, is told of each query whose answer is used
}

// Platform is a platform and its devices, of which there may be none.
type Platform struct {
	Name    string
	Devices []*Device
}

// Platforms lists what the loader offers.
func Platforms(d Driver) ([]Platform, error) {
	handles, err := listHandles(d, "clGetPlatformIDs", PlatformNotFoundKHR)
	if err != nil {
		return nil, err
	}
	platforms := make([]Platform, len(handles))
	for i, platform := range handles {
		name, nameErr := query(d, "clGetPlatformInfo", Object(platform), Int(PlatformName))
		version, versionErr := query(d, "clGetPlatformInfo", Object(platform), Int(PlatformVersion))
		devices, err := listHandles(d, "clGetDeviceIDs", DeviceNotFound, Object(platform), Int(DeviceTypeAll))
		if err := errors.Join(nameErr, versionErr, err); err != nil {
			return nil, err
		}
		platforms[i].Name = cString(name)
		for _, handle := range devices {
			device := &Device{Handle: handle, PlatformHandle: platform, Platform: platforms[i].Name, driver: d}
			device.describe(parseVersion(cString(version)))
			platforms[i].Devices = append(platforms[i].Devices, device)
		}
		for _, device := range platforms[i].Devices {
			device.platformDevices = platforms[i].Devices
		}
	}
	return platforms, nil
}

func listHandles(d Driver, f Func, none Code, head ...Arg) ([]Handle, error) {
	count := make([]uint32, 1)
	call := &Call{Func: f, Args: append(slices.Clone(head), Int(0), null, Data(count))}
	err := invoke(d, call)
	if call.Code == none || err == nil && count[0] == 0 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	words := make([]uint64, min(count[0], 1024))
	err = invoke(d, &Call{Func: f, Args: append(slices.Clone(head), Int(len(words)), Data(words), null)})
	handles := make([]Handle, len(words))
	for i, word := range words {
		handles[i] = Handle(word)
	}
	return handles, err
}

func (d *Device) describe(platform Version) {
	d.Name, d.DriverVersion = d.Text(DeviceName), d.Text(DriverVersion)
	d.Kind = DeviceKind(d.Int(DeviceType))
	d.Version = min(platform, parseVersion(d.Text(DeviceVersion)))
	d.CVersion = parseVersion(d.Text(DeviceOpenCLCVersion))
	d.Embedded = d.Text(DeviceProfile) == "EMBEDDED_PROFILE"
	d.Images = d.Int(DeviceImageSupport) != 0
	d.Extensions = strings.Fields(d.Text(DeviceExtensions))
	if d.Version >= 300 {
		const entry, version = 68, 4 // a cl_name_version and the number that it starts with
		features, _ := d.Claim(DeviceOpenCLCFeatures)
		for ; len(features) >= entry; features = features[entry:] {
			d.Extensions = append(d.Extensions, cString(features[version:entry]))
		}
	}
}

// PlatformDevices lists all devices of d's platform, including d. The caller must not change the list.
func (d *Device) PlatformDevices() []*Device { return d.platformDevices }

// Peer is the first other device of the same platform, or nil.
func (d *Device) Peer() *Device {
	for _, other := range d.platformDevices {
		if other != d {
			return other
		}
	}
	return nil
}

// SubDevice describes a device that clCreateSubDevices has made from d.
func (d *Device) SubDevice(handle Handle) *Device {
	sub := &Device{Handle: handle, PlatformHandle: d.PlatformHandle, Platform: d.Platform, driver: d.driver}
	sub.describe(d.Version)
	return sub
}

// PlatformInfo is clGetPlatformInfo for the device's platform.
func (d *Device) PlatformInfo(p Param) ([]byte, error) {
	return query(d.driver, "clGetPlatformInfo", Object(d.PlatformHandle), Int(p))
}

// PlatformExtensions lists the extensions of the device's platform.
func (d *Device) PlatformExtensions() ([]string, error) {
	text, err := d.PlatformInfo(PlatformExtensions)
	return strings.Fields(cString(text)), err
}

func cString(b []byte) string {
	s, _, _ := strings.Cut(string(b), "\x00")
	return strings.TrimSpace(s)
}

// Offers tells whether the device's platform has an extension function.
func (d *Device) Offers(f Func) bool {
	call := &Call{Func: lookUp, Args: []Arg{Object(d.PlatformHandle), Pointer(Text(string(f)))}}
	d.driver.Do(call)
	return call.Result != 0
}
