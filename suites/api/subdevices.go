package hostapi

import (
	"cmp"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file partitions the device, and uses the parts as devices.

// partition makes sub-devices. It checks their number, unless that is given as 0.
func (s fixture) partition(parent *cl.Device, want int, properties ...int) (parts []*cl.Device) {
	given, count := args{"in_device": cl.Object(parent.Handle), "properties": sizes(properties...)}, make([]byte, 4)
	s.call("clCreateSubDevices", given.and(args{"num_devices_ret": cl.Data(count)}))
	least, most := cmp.Or(want, 1), cmp.Or(want, parent.Int(cl.DeviceMaxComputeUnits))
	if !checkRange(s.t, "wrong number of sub-devices", count, uint64(least), uint64(most)) {
		return nil
	}
	list := make([]uint64, cl.Uint(count))
	s.call("clCreateSubDevices", given.and(args{"num_devices": cl.Int(len(list)), "out_devices": cl.Data(list)}))
	for _, handle := range list {
		s.Adopt("clReleaseDevice", cl.Handle(handle))
		parts = append(parts, parent.SubDevice(cl.Handle(handle)))
	}
	return parts
}

// halves makes two sub-devices, or more if the number of compute units is odd and small.
func (s fixture) halves() []*cl.Device {
	units := s.Device.Int(cl.DeviceMaxComputeUnits)
	return s.partition(s.Device, units/(units/2), constants.DevicePartitionEqually, units/2, 0)
}

// subDevice gives the answers that differ from a root device's.
func subDevice(parent *cl.Device, units, partitionType answer) answers {
	return answers{
		cl.DeviceParentDevice: isObject(parent.Handle), cl.DeviceMaxComputeUnits: units,
		cl.DevicePartitionType: partitionType, cl.DeviceReferenceCount: references(1),
	}
}

// subDeviceQueries has the queries whose answers are particular to a sub-device.
var subDeviceQueries = queryTable{"clGetDeviceInfo", harness.API("Partitioning a Device"), slices.Concat(
	each(ulongType, cl.DeviceParentDevice, cl.DevicePlatform),
	each(uintType, cl.DeviceMaxComputeUnits, cl.DeviceReferenceCount),
	each(wordsType, cl.DevicePartitionType),
)}

func askParts(ask asker, label string, parts []*cl.Device, want func(i int) answers) {
	for i, part := range parts[:min(len(parts), 2)] {
		ask(fmt.Sprint(label, " ", i), cl.Object(part.Handle),
			want(i).and(answers{cl.DevicePlatform: isObject(part.PlatformHandle)}))
	}
}

var subDeviceStates = []state{
	{"equally", needs(partitionsEqually), func(s fixture, ask asker) {
		units := s.Device.Int(cl.DeviceMaxComputeUnits) / 2
		want := subDevice(s.Device, is(units), isList(constants.DevicePartitionEqually, units, 0))
		parts := s.halves()
		askParts(ask, "part", parts, func(int) answers { return want })
		for _, part := range parts {
			s.retain("clRetainDevice", cl.Object(part.Handle))
		}
		askParts(ask, "retained part", parts, func(int) answers {
			return want.and(answers{cl.DeviceReferenceCount: references(2)})
		})
	}},
	{"by_counts", needs(partitionsByCounts), func(s fixture, ask asker) {
		counts := []int{1, s.Device.Int(cl.DeviceMaxComputeUnits) / 2}
		list := []int{
			constants.DevicePartitionByCounts, counts[0], counts[1], constants.DevicePartitionByCountsListEnd, 0,
		}
		// The two terminators are both 0, and the text does not say whether the answer needs the second.
		partitionType := checking(func(s fixture, cause string, seen []byte) {
			isList(list[:max(min(len(seen)/8, len(list)), len(list)-1)]...).check(s, cause, seen)
		})
		askParts(ask, "part", s.partition(s.Device, 2, list...), func(i int) answers {
			return subDevice(s.Device, is(counts[i]), partitionType)
		})
	}},
	{"by_affinity_domain", needs(partitionsByAffinity), func(s fixture, ask asker) {
		claimed := s.Device.Int(cl.DevicePartitionAffinityDomain)
		for _, domain := range affinityDomains {
			list := []int{constants.DevicePartitionByAffinityDomain, domain, 0}
			_, err := s.try("clCreateSubDevices", args{"properties": sizes(list...), "num_devices_ret": hostBytes(4)})
			if claimed&domain == 0 {
				s.t.Code("an affinity domain that the device does not claim is not refused", "", err, cl.InvalidValue,
					cl.DevicePartitionFailed)
				continue
			}
			// All the compute units may share the one cache of that level.
			if !s.t.Code("a claimed affinity domain is refused", "", err, cl.Success,
				cl.DevicePartitionFailed) || err != nil {
				continue
			}
			partitionType := isList(list...)
			if domain == constants.DeviceAffinityDomainNextPartitionable {
				partitionType = answer{} // it names the domain that the driver chose
			}
			askParts(ask, fmt.Sprint("domain ", domain, " part"), s.partition(s.Device, 0, list...), func(int) answers {
				return subDevice(s.Device, atLeast(1), partitionType)
			})
		}
	}},
	{"of_a_sub_device", needs(partitionsEqually), func(s fixture, ask asker) {
		halves := s.halves()
		if len(halves) == 0 { // the case has failed
			return
		}
		half := halves[0]
		if !partitionsEqually.Met(half) {
			s.t.Skip("a sub-device that can be partitioned")
		}
		units := half.Int(cl.DeviceMaxComputeUnits) / 2
		askParts(ask, "part", s.partition(half, 0, constants.DevicePartitionEqually, units, 0), func(int) answers {
			return subDevice(half, is(units), isList(constants.DevicePartitionEqually, units, 0))
		})
	}},
}

var affinityDomains = []int{
	constants.DeviceAffinityDomainNuma, constants.DeviceAffinityDomainL4Cache, constants.DeviceAffinityDomainL3Cache,
	constants.DeviceAffinityDomainL2Cache, constants.DeviceAffinityDomainL1Cache,
	constants.DeviceAffinityDomainNextPartitionable,
}

const addSource = "kernel void add(global uint *sums, uint value) { sums[get_global_id(0)] += value; }"

// addInTurn builds one program for all the devices of a context, and lets each device add to one buffer in turn.
func (s fixture) addInTurn(devices ...*cl.Device) {
	contexts := harness.Must(s.NewContext(devices...))
	first := fixture{contexts[0], s.t}
	program := first.source(addSource)
	first.call("clBuildProgram", args{"program": cl.Object(program.Handle)})
	sums, want := first.words(0, 0, 0, 0), uint32(0)
	kernel := harness.Must(program.Kernel("add"))
	harness.Do(kernel.SetArg(0, sums))
	for i, c := range contexts {
		want += 1 << i
		harness.Do(kernel.SetArg(1, uintArg(1<<i)))
		fixture{c, s.t}.call("clEnqueueNDRangeKernel", args{
			"kernel": cl.Object(kernel.Handle), "work_dim": cl.Int(1), "global_work_size": sizes(4),
		})
		harness.Do(c.Finish())
	}
	s.checkWords("a launch on a sub-device stores the wrong values", sums, want, want, want, want)
}

func onHalves(name string, run func(s fixture, first, second *cl.Device)) scenario {
	return scenario{name, needs(partitionsEqually, hasCompiler), func(s fixture) {
		if parts := s.halves(); parts != nil {
			run(s, parts[0], parts[1])
		}
	}}
}

var subDeviceUses = scenarios("sub_device", harness.API("Partitioning a Device"),
	onHalves("alone", func(s fixture, _, second *cl.Device) { s.addInTurn(second) }),
	onHalves("two_in_one_context", func(s fixture, first, second *cl.Device) { s.addInTurn(first, second) }),
	onHalves("with_its_parent", func(s fixture, first, _ *cl.Device) { s.addInTurn(first, s.Device) }),
	onHalves("binary_of_the_parent", func(s fixture, first, _ *cl.Device) {
		binary := harness.Must(s.built(addSource, "").Binary())
		part := fixture{harness.Must(s.NewContext(first))[0], s.t}
		sums := part.words(1, 2)
		kernel := harness.Must(harness.Must(part.BuildBinary(binary, "")).Kernel("add"))
		harness.Do(kernel.Launch(items(2), sums, uintArg(10)))
		s.checkWords("a launch on a sub-device stores the wrong values", sums, 11, 12)
	}),
	onHalves("outside_the_context", func(s fixture, first, second *cl.Device) {
		part := fixture{harness.Must(s.NewContext(first))[0], s.t}
		_, err := part.try("clCreateCommandQueue", args{"device": cl.Object(second.Handle)})
		s.t.Code("a queue is made for a sub-device that is not in the context", "", err, cl.InvalidDevice)
	}),
	scenario{"released_before_its_context", needs(partitionsEqually, hasCompiler), func(s fixture) {
		units := s.Device.Int(cl.DeviceMaxComputeUnits)
		list := make([]uint64, units/(units/2))
		s.call("clCreateSubDevices", args{
			"properties": sizes(constants.DevicePartitionEqually, units/2, 0), "num_devices": cl.Int(len(list)),
			"out_devices": cl.Data(list),
		})
		part := fixture{harness.Must(s.NewContext(s.Device.SubDevice(cl.Handle(list[0]))))[0], s.t}
		kernel, sums := harness.Must(part.built(addSource, "").Kernel("add")), part.words(1, 2)
		for _, handle := range list {
			s.call("clReleaseDevice", args{"device": cl.Object(cl.Handle(handle))})
		}
		harness.Do(kernel.Launch(items(2), sums, uintArg(10)))
		s.checkWords("a queue does not keep its sub-device alive", sums, 11, 12)
	}},
)
