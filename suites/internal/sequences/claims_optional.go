package sequences

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/internal/spirv"
	"clconform/reference/lifecycle"
	"clconform/reference/memory"
)

// This file tells whether a device claims the extensions and the optional features that a sequence may use, such as
// command-buffers. Each Feature completes the sentence "the device does not claim ...".

// The extensions that sequences use.
const (
	USMExtension             = "cl_intel_unified_shared_memory"
	AddressExtension         = "cl_ext_buffer_device_address"
	ImmutableExtension       = "cl_ext_immutable_memory_objects"
	CommandBufferExtension   = "cl_khr_command_buffer"
	MutableDispatchExtension = "cl_khr_command_buffer_mutable_dispatch"
	SemaphoreExtension       = "cl_khr_semaphore"
)

const (
	fineSVM          Feature = "fine-grained SVM buffers"
	systemSVM        Feature = "fine-grained system SVM"
	hostUSM          Feature = USMExtension + " with host allocations"
	deviceUSM        Feature = USMExtension
	sharedUSM        Feature = USMExtension + " with shared allocations"
	usmMigration     Feature = USMExtension + " 1.2.0, in which a migration may have no flags"
	deviceAddresses  Feature = AddressExtension + " 1.0.2 or later (earlier versions have other prototypes)"
	longAddresses    Feature = "addresses and integers of 64 bits"
	immutableObjects Feature = ImmutableExtension
	semaphores       Feature = SemaphoreExtension
	pipes            Feature = "pipes"

	commandBuffers  Feature = CommandBufferExtension + " 0.9.5 to 1.x (other versions have other prototypes)"
	inOrderReuse    Feature = CommandBufferExtension + " 0.9.8 or later"
	simultaneousUse Feature = "simultaneous use of a command-buffer"
	mutableDispatch Feature = MutableDispatchExtension + " 0.9.2 to 1.x (other versions have other prototypes)"
	mutableArgs     Feature = "updates of a recorded kernel's arguments"
	mutableSize     Feature = "updates of a recorded kernel's global size"
	mutableOffset   Feature = "updates of a recorded kernel's global offset"

	deviceQueues        Feature = "queues on the device"
	severalDeviceQueues Feature = "four queues on the device in one context"
	replaceableDefault  Feature = "a replaceable default queue on the device"

	compiler      Feature = "a compiler"
	modules       Feature = "SPIR-V"
	specConstants Feature = "OpenCL 2.2 with SPIR-V 1.1 or later"
)

// pairFeatures are those features of this file that a sequence may use with two devices.
var pairFeatures = []Feature{fineSVM, systemSVM, longAddresses, immutableObjects}

var kindFeatures = map[memory.Kind]Feature{
	memory.FineSVM: fineSVM, memory.SystemSVM: systemSVM,
	memory.HostUSM: hostUSM, memory.DeviceUSM: deviceUSM, memory.SharedUSM: sharedUSM,
	memory.Pipe: pipes,
}

func immutableImages(kind memory.Kind, format memory.Format) Feature {
	return images(kind, format) + " that is immutable"
}

func commandBuffersIn(q memory.Queue) Feature {
	return Feature(fmt.Sprintf("command-buffers in a queue with the properties %#x", flagsOf(q)))
}

// optionalFeatures gives the features of this file that a device claims.
func optionalFeatures(d *cl.Device) map[Feature]bool {
	isAtLeast := func(extension string, least ...int) bool {
		version := d.ExtensionVersion(extension)
		return slices.Compare(version, least) >= 0 && version[0] < 2
	}
	hasUSM := func(capabilities cl.Param) bool {
		return d.Has(USMExtension) && d.Int(capabilities)&constants.UnifiedSharedMemoryAccessIntel != 0
	}
	hasSVM := func(capability int) bool { return d.Version >= 200 && d.Int(cl.DeviceSVMCapabilities)&capability != 0 }
	has := map[Feature]bool{
		fineSVM:          hasSVM(cl.DeviceSVMFineGrainBuffer),
		systemSVM:        hasSVM(cl.DeviceSVMFineGrainSystem),
		hostUSM:          hasUSM(cl.DeviceHostMemCapabilitiesIntel),
		deviceUSM:        d.Has(USMExtension),
		sharedUSM:        hasUSM(cl.DeviceSingleDeviceSharedMemCapabilitiesIntel),
		usmMigration:     isAtLeast(USMExtension, 1, 2, 0),
		deviceAddresses:  d.Version >= 300 && isAtLeast(AddressExtension, 1, 0, 2),
		longAddresses:    d.Int(cl.DeviceAddressBits) == 64 && d.Int64(),
		immutableObjects: d.Has(ImmutableExtension),
		semaphores:       d.Has(SemaphoreExtension),
		pipes:            d.Version >= 200 && d.Feature("__opencl_c_pipes"),
		commandBuffers:   isAtLeast(CommandBufferExtension, 0, 9, 5),
		inOrderReuse:     isAtLeast(CommandBufferExtension, 0, 9, 8),
		mutableDispatch:  isAtLeast(MutableDispatchExtension, 0, 9, 2),
		compiler:         harness.Compiler().Met(d),
		modules:          harness.TakesSPIRV().Met(d),
	}
	if has[modules] && d.Version >= 220 {
		_, has[specConstants] = spirv.TargetOf(d).SpecialisableVersion()
	}
	if d.Version >= 200 && d.Feature("__opencl_c_device_enqueue") {
		has[deviceQueues] = true
		has[severalDeviceQueues] = d.Int(cl.DeviceMaxOnDeviceQueues) >= memory.MostDeviceQueues
		has[replaceableDefault] = d.Version >= 210 && d.Version < 300 ||
			d.Version >= 300 && d.Int(cl.DeviceDeviceEnqueueCapabilities)&constants.DeviceQueueReplaceableDefault != 0
	}
	if has[commandBuffers] {
		addCommandBufferFeatures(has, d, isAtLeast(CommandBufferExtension, 0, 9, 6))
	}
	return has
}

func addCommandBufferFeatures(has map[Feature]bool, d *cl.Device, listsProperties bool) {
	capabilities := d.Int(constants.DeviceCommandBufferCapabilitiesKHR)
	has[simultaneousUse] = capabilities&constants.CommandBufferCapabilitySimultaneousUseKHR != 0
	required := cl.QueueFlags(d.Int(constants.DeviceCommandBufferRequiredQueuePropertiesKHR))
	supported := required | cl.QueueProfilingEnable
	if listsProperties {
		supported = cl.QueueFlags(d.Int(constants.DeviceCommandBufferSupportedQueuePropertiesKHR))
	}
	for _, q := range []memory.Queue{{}, {Profiling: true}, {OutOfOrder: true}, {OutOfOrder: true, Profiling: true}} {
		has[commandBuffersIn(q)] = flagsOf(q)&required == required && flagsOf(q)&^supported == 0
	}
	if has[mutableDispatch] {
		fields := d.Int(constants.DeviceMutableDispatchCapabilitiesKHR)
		has[mutableArgs] = fields&constants.MutableDispatchArgumentsKHR != 0
		has[mutableSize] = fields&constants.MutableDispatchGlobalSizeKHR != 0
		has[mutableOffset] = fields&constants.MutableDispatchGlobalOffsetKHR != 0
	}
}

// featureList is a list of features, each of which is added only if it is needed.
type featureList []Feature

func (l *featureList) add(isNeeded bool, features ...Feature) {
	if isNeeded {
		*l = append(*l, features...)
	}
}

func optionalObjectFeatures(s memory.Sequence, o memory.Object) (needs featureList) {
	root, _ := s.Root(o.Parent)
	isImmutable := o.Immutable || s.Object(root).Immutable
	needs.add(kindFeatures[o.Kind] != "", kindFeatures[o.Kind])
	needs.add(o.Kind == memory.Pipe, kernels)
	needs.add(o.Addressed, deviceAddresses)
	needs.add(isImmutable, immutableObjects)
	needs.add(isImmutable && o.Kind.IsImage(), immutableImages(o.Kind, o.Format))
	return needs
}

func optionalStepFeatures(s memory.Sequence, step memory.Step) (needs featureList) {
	needs.add(step.Indirect, longAddresses)
	needs.add(step.Op == memory.Migrate && s.Object(step.To.Object).Kind.IsUSM(), usmMigration)
	needs.add(step.Op == memory.Signal, semaphores)
	switch call := step.Call; step.Op {
	case memory.CreateCommandBuffer:
		needs.add(true, commandBuffers, commandBuffersIn(s.Queues[step.Queue]))
		needs.add(step.Reuse == memory.InOrder, inOrderReuse)
		needs.add(step.Reuse == memory.Simultaneous, simultaneousUse)
		needs.add(step.Mutable, mutableDispatch)
	case memory.Update:
		needs.add(step.To.Object != 0, mutableArgs)
		needs.add(step.Extent != [3]int{}, mutableSize)
		needs.add(step.GlobalOffset != 0, mutableOffset)
	case memory.CreateDeviceQueue:
		needs.add(true, deviceQueues)
		needs.add(mayAddToDeviceQueues(s, step), severalDeviceQueues)
	case memory.SetDefaultQueue:
		needs.add(true, replaceableDefault)
	case memory.ProgramCall:
		needs.add(true, compiler)
		needs.add(call.Op == lifecycle.FromIL, modules)
		needs.add(call.Op == lifecycle.Specialise, specConstants)
		needs.add(call.Op == lifecycle.Clone || call.Query == lifecycle.IL, openCL21)
	}
	return needs
}

// mayAddToDeviceQueues tells whether a CreateDeviceQueue step may return a queue besides that of an earlier step. A
// released queue still counts, because the host cannot tell when it is deleted.
func mayAddToDeviceQueues(s memory.Sequence, step memory.Step) bool {
	for _, earlier := range s.Steps {
		switch {
		case earlier.ID == step.ID:
			return false
		case earlier.Op == memory.ReleaseDeviceQueue,
			earlier.Op == memory.CreateDeviceQueue && (!earlier.Default || !step.Default):
			return true
		}
	}
	return false
}

// Supports tells whether the devices claim all that a step of the sequence needs.
func (c *Composer) Supports(step memory.Step) bool { return c.claims.lacksStep(c.Sequence, step) == "" }

// Extensions lists the extensions that an object uses.
func Extensions(o memory.Object) []string {
	switch {
	case o.Kind.IsUSM():
		return []string{USMExtension}
	case o.Immutable:
		return []string{ImmutableExtension}
	case o.Addressed:
		return []string{AddressExtension}
	}
	return nil
}
