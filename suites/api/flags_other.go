package hostapi

import (
	"bytes"
	"cmp"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/suites/internal/hostcheck"
)

// This file tries the flags of device lists, migrations, SVM allocations and lists of image formats.

type deviceType cl.DeviceKind

func (d deviceType) String() string {
	if cl.DeviceKind(d) == cl.DeviceTypeAll {
		return "all"
	}
	return flagNames("cl_device_type", "CL_DEVICE_TYPE_", uint64(d))
}

var deviceTypes = harness.Each("",
	deviceType(cl.DeviceTypeDefault), deviceType(cl.DeviceTypeCPU), deviceType(cl.DeviceTypeGPU),
	deviceType(cl.DeviceTypeAccelerator), deviceType(cl.DeviceTypeCustom), deviceType(cl.DeviceTypeAll),
	deviceType(cl.DeviceTypeCPU|cl.DeviceTypeGPU|cl.DeviceTypeAccelerator))

// matching lists the platform's devices of a type, and tells how many of them a call must return.
func (d deviceType) matching(s fixture) (candidates []cl.Handle, count int) {
	isDefault := cl.DeviceKind(d) == cl.DeviceTypeDefault
	for _, device := range s.Device.PlatformDevices() {
		if isDefault || device.Kind&cl.DeviceKind(d) != 0 {
			candidates = append(candidates, device.Handle)
		}
	}
	if isDefault {
		return candidates, 1
	}
	return candidates, len(candidates)
}

// check compares a call's list of devices with those of the type. list fills its argument, and returns the count.
func (d deviceType) check(s fixture, list func(devices []byte) (count []byte, err error)) {
	candidates, want := d.matching(s)
	devices := make([]byte, 8*(len(candidates)+1))
	count, err := list(devices)
	switch {
	case cl.DeviceKind(d) == cl.DeviceTypeCustom && s.Device.Version < 310:
		// CL_DEVICE_TYPE_ALL did not list custom devices then, so the platform may have some that we do not know.
		s.t.Code("wrong status for a type of device", "", err, cl.Success, cl.DeviceNotFound)
	case want == 0:
		s.t.Code("wrong status for a type of device", "", err, cl.DeviceNotFound)
	case s.t.Code("wrong status for a type of device", "", err, cl.Success) &&
		checkRange(s.t, "wrong number of devices of a type", count, uint64(want), uint64(want)):
		for entry := range slices.Chunk(devices[:8*want], 8) {
			if !slices.Contains(candidates, cl.Handle(cl.Uint(entry))) {
				hostcheck.Handle(s.t, "a listed device is not of the requested type", entry, candidates[0])
			}
		}
	}
}

var listedDevices = harness.Test[deviceType]{
	Name: "api/flags/device_ids", Rule: harness.API("Querying Devices"), Params: deviceTypes,
	Run: func(t *harness.T, d deviceType) {
		s := newFixture(t)
		d.check(s, func(devices []byte) ([]byte, error) {
			count := make([]byte, 4)
			_, err := s.try("clGetDeviceIDs", args{
				"device_type": cl.Int(d), "num_entries": cl.Int(len(devices) / 8), "devices": cl.Data(devices),
				"num_devices": cl.Data(count),
			})
			return count, err
		})
	},
}

var contextsFromTypes = harness.Test[deviceType]{
	Name: "api/flags/context_from_type", Rule: harness.API("Contexts"), Params: deviceTypes,
	Run: func(t *harness.T, d deviceType) {
		s := newFixture(t)
		if _, count := d.matching(s); count == 0 { // api/error has the case for an absent type
			t.Skip("to be on a platform with that type of device")
		}
		d.check(s, func(devices []byte) ([]byte, error) {
			r, err := s.try("clCreateContextFromType",
				args{"properties": s.contextProperties(), "device_type": cl.Int(d)})
			count := make([]byte, 4)
			if err == nil {
				context := args{"context": cl.Object(r.Result)}
				s.call("clGetContextInfo", context.and(into(cl.ContextNumDevices, count)))
				s.call("clGetContextInfo", context.and(into(cl.ContextDevices, devices)))
			}
			return count, err
		})
	},
}

// into gives the arguments of a query whose answer goes to the given memory.
func into(p cl.Param, answer []byte) args {
	return args{"param_name": cl.Int(p), "param_value_size": cl.Int(len(answer)), "param_value": cl.Data(answer)}
}

type migration cl.MigrationFlags

func (m migration) String() string {
	return flagNames("cl_mem_migration_flags", "CL_MIGRATE_MEM_OBJECT_", uint64(m))
}

var migrations = harness.Test[migration]{
	Name: "api/flags/migrate", Rule: harness.API("Migrating Memory Objects"),
	Params: harness.Each("", 0, migration(cl.MigrateMemObjectHost), migration(cl.MigrateMemObjectContentUndefined),
		migration(cl.MigrateMemObjectHost|cl.MigrateMemObjectContentUndefined)),
	Run: func(t *harness.T, m migration) {
		s, flags := newFixture(t), cl.MigrationFlags(m)
		for _, c := range []container{inBuffer, inImage} {
			t.Sub(c.name, func() {
				t.Require(c.needs...)
				r, content, err := c.newObject(s, memFlags(cl.MemCopyHostPtr))
				harness.Do(err)
				harness.Do(r.object.Mem().Migrate(flags))
				if flags&cl.MigrateMemObjectContentUndefined == 0 {
					c.checkContent(s, "a migration changes the content", r.object.Mem(), content)
				}
				c.checkAllowed(s, r.object.Mem(), 0)
			})
		}
		t.Sub("svm", func() {
			t.Require(hasSVM, harness.OpenCL(210))
			svm, content, seen := s.svm(), t.Random(bufferSize), make([]byte, bufferSize)
			harness.Do(s.CopySVM(svm, content))
			// Only the third quarter is migrated, and a driver may migrate more.
			part := svmList(svm[bufferSize/2:]).and(args{"sizes": sizes(bufferSize / 4), "flags": cl.Int(flags)})
			s.call("clEnqueueSVMMigrateMem", part)
			if flags&cl.MigrateMemObjectContentUndefined != 0 {
				harness.Do(s.CopySVM(svm, content))
			}
			harness.Do(s.CopySVM(seen, svm))
			checkBytes(t, "a migration changes the content", seen, content)
		})
	},
}

type allocation struct {
	grain, access memFlags
	alignment     int
}

var svmAllocations = harness.Test[allocation]{
	Name: "api/flags/svm", Rule: harness.API("Shared Virtual Memory"),
	Params: harness.Combine(func(p *allocation) harness.Fields {
		const fine = memFlags(cl.MemSVMFineGrainBuffer)
		return harness.Fields{harness.Vary("", &p.grain, 0, fine, fine|memFlags(cl.MemSVMAtomics))}
	}),
	Subcases: harness.Combine(func(p *allocation) harness.Fields {
		return harness.Fields{
			harness.Vary("access", &p.access, legalSubsets(accessFlags)...),
			harness.Vary("alignment", &p.alignment, 0, 1, 2, 16, 64, 128),
		}
	}),
	Needs: func(p allocation) []harness.Need {
		switch {
		case p.grain.has(cl.MemSVMAtomics):
			return needs(hasFineSVM, hasSVMAtomics)
		case p.grain != 0:
			return needs(hasFineSVM)
		}
		return needs(hasSVM)
	},
	Run: func(t *harness.T, p allocation) {
		largestType := 64
		if t.Device().Int64() {
			largestType = 128
		} else if p.alignment > largestType {
			t.Skip("a type of 128 bytes")
		}
		const size = 13
		s := newFixture(t)
		given := args{"flags": cl.Int(p.grain | p.access), "size": cl.Int(size), "alignment": cl.Int(p.alignment)}
		for range 4 { // one allocation could be aligned by chance
			r := harness.Must(s.run(s.prepare("clSVMAlloc", given).Exposes(size)))
			if !checkNotNull(t, "clSVMAlloc returns NULL for a valid call", r.Result) {
				return
			}
			s.AtScopeEnd(func() error { return errorOf(s.try("clSVMFree", args{"svm_pointer": cl.Object(r.Result)})) })
			if alignment := cmp.Or(p.alignment, largestType); alignment > 1 {
				checkAmong(t, "an SVM allocation is not aligned", s.HandleBytes(r.Result),
					harness.Range{Mask: uint64(alignment - 1)})
			}
			content, seen := t.Random(size), make([]byte, size)
			harness.Do(s.CopySVM(r.Mapped, content))
			harness.Do(s.CopySVM(seen, r.Mapped))
			checkBytes(t, "an SVM allocation does not keep its content", seen, content)
		}
	},
}

func errorOf(_ result, err error) error { return err }

// formatLists checks that a list of image formats may be fetched into memory of any length.
var formatLists = harness.Test[memFlags]{
	Name: "api/flags/image_formats", Rule: harness.API("Querying List of Supported Image Formats"),
	Params: harness.Each("", append(legalSubsets(accessFlags)[1:], memFlags(cl.MemKernelReadAndWrite))...),
	Needs: func(flags memFlags) []harness.Need {
		if flags.has(cl.MemKernelReadAndWrite) {
			return needs(hasImages, harness.OpenCL(200))
		}
		return needs(hasImages)
	},
	Run: func(t *harness.T, flags memFlags) {
		for _, kind := range []cl.MemKind{
			cl.MemObjectImage1D, cl.MemObjectImage1DBuffer, cl.MemObjectImage1DArray,
			cl.MemObjectImage2D, cl.MemObjectImage2DArray, cl.MemObjectImage3D,
		} {
			t.Sub(api.NameOf("cl_mem_object_type", int64(kind)), func() { checkFormatList(newFixture(t), flags, kind) })
		}
	},
}

func checkFormatList(s fixture, flags memFlags, kind cl.MemKind) {
	list := func(entries int) (formats, count []byte) {
		formats, count = make([]byte, 8*entries), bytes.Repeat([]byte{firstFiller}, 4)
		s.call("clGetSupportedImageFormats", args{
			"flags": cl.Int(flags), "image_type": cl.Int(kind), "num_entries": cl.Int(entries),
			"image_formats": cl.Data(formats), "num_image_formats": cl.Data(count),
		})
		return formats, count
	}
	const largestList = 1 << 16
	_, count := list(0)
	writes3D := kind == cl.MemObjectImage3D && flags.has(cl.MemWriteOnly|cl.MemReadWrite|cl.MemKernelReadAndWrite)
	unclaimed := flags.has(cl.MemKernelReadAndWrite) && !harness.ReadWriteImages().Met(s.Device) ||
		writes3D && !s.Device.Has("cl_khr_3d_image_writes")
	if s.Device.Version >= 300 && unclaimed {
		checkRange(s.t, "formats are listed for a feature that the device does not claim", count, 0, 0)
	}
	if !checkRange(s.t, "the number of formats is left unwritten", count, 0, largestList) || cl.Uint(count) < 2 {
		return
	}
	all, _ := list(int(cl.Uint(count)) + 1)
	first, countAgain := list(1)
	hostcheck.Same(s.t, "the number of formats depends on num_entries", countAgain, count)
	hostcheck.Same(s.t, "a short list of formats is not the start of the whole list", first, all[:8])
}
