package system

import (
	"path/filepath"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// InstalledDrivers lists the OpenCL drivers that Windows knows, from the four sources that Khronos's ICD loader reads.
// It loads none of them. A driver may be listed more than once.
func InstalledDrivers() []string {
	return slices.Concat(adapterDrivers(), deviceDrivers(), packagedDrivers(), registeredDrivers())
}

// driverValue is the value that names the library, in the registry key of a graphics driver.
const driverValue = "OpenCLDriverName"

// call gives false if this version of Windows lacks the function, or if its result is not 0, which means success.
//
//go:uintptrescapes
func call(library *windows.LazyDLL, name string, args ...uintptr) bool {
	function := library.NewProc(name)
	if function.Find() != nil {
		return false
	}
	result, _, _ := function.Call(args...)
	return uint32(result) == 0
}

var gdi32 = windows.NewLazySystemDLL("gdi32.dll")

// adapterDrivers asks the graphics kernel, which also knows the adapters that a virtual machine's host shares.
func adapterDrivers() (libraries []string) {
	type adapter struct { // D3DKMT_ADAPTERINFO
		handle uint32
		_      [4]uint32
	}
	adapters := new([256]adapter)
	list := struct { // D3DKMT_ENUMADAPTERS2
		count    uint32
		adapters *[256]adapter
	}{uint32(len(adapters)), adapters}
	if !call(gdi32, "D3DKMTEnumAdapters2", uintptr(unsafe.Pointer(&list))) {
		return nil
	}
	for _, a := range adapters[:list.count] {
		for _, valueType := range []uint32{registry.SZ, registry.MULTI_SZ} {
			if library := adapterDriver(a.handle, valueType); library != "" {
				libraries = append(libraries, library)
				break
			}
		}
		call(gdi32, "D3DKMTCloseAdapter", uintptr(unsafe.Pointer(&a.handle)))
	}
	return libraries
}

func adapterDriver(adapter, valueType uint32) string {
	const queryRegistry, adapterKey, translatePath = 48, 1, 1
	type registryQuery struct { // D3DDDI_QUERYREGISTRY_INFO
		key, flags              uint32
		name                    [windows.MAX_PATH]uint16
		valueType, _, _, status uint32
		value                   [2048]uint16
	}
	value := &registryQuery{key: adapterKey, flags: translatePath, valueType: valueType}
	copy(value.name[:], windows.StringToUTF16(driverValue))
	query := struct { // D3DKMT_QUERYADAPTERINFO
		adapter, kind uint32
		data          *registryQuery
		size          uint32
	}{adapter, queryRegistry, value, uint32(unsafe.Sizeof(*value))}
	if !call(gdi32, "D3DKMTQueryAdapterInfo", uintptr(unsafe.Pointer(&query))) || value.status != 0 {
		return ""
	}
	return windows.UTF16ToString(value.value[:])
}

// deviceClasses are those of display adapters, and of the software components that their drivers may add.
var deviceClasses = []string{"{4d36e968-e325-11ce-bfc1-08002be10318}", "{5c4c3332-344d-483c-8739-259e934c9cc8}"}

// deviceDrivers reads the registry keys of the devices that are present.
func deviceDrivers() (libraries []string) {
	for _, class := range deviceClasses {
		guid, _ := windows.GUIDFromString(class) // they are well formed
		devices, err := windows.SetupDiGetClassDevsEx(&guid, "", 0, windows.DIGCF_PRESENT, 0, "")
		if err != nil {
			continue
		}
		for i := 0; ; i++ {
			device, err := devices.EnumDeviceInfo(i)
			if err != nil {
				break
			}
			if library := deviceDriver(devices, device); library != "" {
				libraries = append(libraries, library)
			}
		}
		_ = devices.Close()
	}
	return libraries
}

// deviceDriver gives "" for a device that waits for a restart, because its library may not fit its running driver.
func deviceDriver(devices windows.DevInfo, device *windows.DevInfoData) string {
	const problemNeedsRestart = 14
	var status, problem uint32
	if windows.CM_Get_DevNode_Status(&status, &problem, device.DevInst, 0) != nil ||
		status&windows.DN_NEED_RESTART != 0 || status&windows.DN_HAS_PROBLEM != 0 && problem == problemNeedsRestart {
		return ""
	}
	handle, err := devices.OpenDevRegKey(device, windows.DICS_FLAG_GLOBAL, 0, windows.DIREG_DRV, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	key := registry.Key(handle)
	defer key.Close()
	if libraries, _, _ := key.GetStringsValue(driverValue); len(libraries) > 0 {
		return libraries[0]
	}
	library, _, _ := key.GetStringValue(driverValue) // "" if there is none
	return library
}

// packagedDrivers finds Microsoft's OpenCL on Direct3D 12, which is a package from the Store.
func packagedDrivers() []string {
	family := windows.StringToUTF16Ptr("Microsoft.D3DMappingLayers_8wekyb3d8bbwe")
	packages, names, path := new([16]uintptr), new([4096]uint16), new([windows.MAX_PATH]uint16)
	count, namesLength, pathLength := uint32(len(packages)), uint32(len(names)), uint32(len(path))
	defer runtime.KeepAlive(names) // packages points into it
	found := call(kernel32, "GetPackagesByPackageFamily", uintptr(unsafe.Pointer(family)),
		uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(packages)),
		uintptr(unsafe.Pointer(&namesLength)), uintptr(unsafe.Pointer(names)))
	if !found || count == 0 || !call(kernel32, "GetPackagePathByFullName", packages[0],
		uintptr(unsafe.Pointer(&pathLength)), uintptr(unsafe.Pointer(path))) {
		return nil
	}
	architecture := runtime.GOARCH
	if architecture == "amd64" {
		architecture = "x64"
	}
	return []string{filepath.Join(windows.UTF16ToString(path[:]), architecture, "OpenCLOn12.dll")}
}

// registeredDrivers reads Khronos's key. Each value is named after a library, and is 0 unless that is turned off.
func registeredDrivers() (libraries []string) {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SOFTWARE\Khronos\OpenCL\Vendors`, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer key.Close()
	names, _ := key.ReadValueNames(0) // after an error, those that were read
	for _, name := range names {
		if off, valueType, err := key.GetIntegerValue(name); err == nil && valueType == registry.DWORD && off == 0 {
			libraries = append(libraries, name)
		}
	}
	return libraries
}
