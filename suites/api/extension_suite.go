package hostapi

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

// The files extension_*.go check the extensions and the optional features that a device claims.

var extensionFunctions = slices.Concat(
	commandBufferFunctions, mutableFunctions, semaphoreFunctions, usmFunctions, armSVMFunctions,
	otherExtensionFunctions,
)

var extensionTests = harness.Suite{
	stateTest("command_buffer", []queryTable{commandBufferQueries}, commandBufferStates...),
	stateTest("mutable_command", []queryTable{mutableCommandQueries}, mutableCommandStates...),
	stateTest("semaphore", []queryTable{semaphoreQueries}, semaphoreStates...),
	stateTest("usm", []queryTable{usmQueries}, usmStates...),
	stateTest("device_address", []queryTable{deviceAddressQueries}, deviceAddressStates...),
	stateTest("kernel_spill", []queryTable{spillQueries}, spillStates...),
	recordedTransfers, remappedLaunches, usmUses, armSVMUses, immutableObjects, extensionQueues, partitionsByNames,
	atomicOrders, floatAtomics, programVariables, kernelClocks, vectorLengthHints, pipeFunctions, childKernels,
	defaultQueue, spirvExtensions,
}

// extensionRule cites a section of an extension that is not part of the specification of the API.
func extensionRule(extension, section string) harness.Rule {
	return harness.Rule{Document: extension, Section: section}
}

// hasExtension needs an extension that the device lists, or that its platform lists for all its devices.
func hasExtension(name string) harness.Need {
	need := harness.Extension(name)
	need.Met = func(d *cl.Device) bool {
		if d.Has(name) {
			return true
		}
		ofPlatform, _ := d.PlatformExtensions() // the case api/query/platform/extensions reports a failure
		return slices.Contains(ofPlatform, name)
	}
	return need
}

// fromVersion needs a version of an extension, or a later one. Provisional extensions change between versions.
func fromVersion(extension string, major, minor, patch int) harness.Need {
	return harness.Need{
		Feature: fmt.Sprintf("%s in version %d.%d.%d or later", extension, major, minor, patch),
		Met: func(d *cl.Device) bool {
			return slices.Compare(d.ExtensionVersion(extension), []int{major, minor, patch}) >= 0
		},
		Covers: []string{extension},
	}
}

// extensionBits needs bits in the answer to a query of an extension.
func extensionBits(feature, extension string, p cl.Param, bits int) harness.Need {
	return harness.Need{
		Feature: feature,
		Met:     func(d *cl.Device) bool { return d.Has(extension) && d.Int(p)&bits == bits },
	}
}

// rowOf finds a row in one of the tables of core functions.
func rowOf(table []function, name cl.Func) function {
	return table[slices.IndexFunc(table, func(f function) bool { return f.name == name })]
}

// errorsExcept gives a row's own invalid calls, without those that have one of the names.
func (f function) errorsExcept(names ...string) []badCall {
	return slices.DeleteFunc(slices.Clone(f.errors), func(b badCall) bool { return slices.Contains(names, b.name) })
}

// queryExtensions lists the extensions that add nothing but queries. The command `coverage` counts only these as
// checked by a case that checks a query.
var queryExtensions = []string{
	"cl_intel_device_attribute_query", "cl_khr_device_uuid", "cl_khr_extended_versioning", "cl_khr_icd",
	"cl_khr_pci_bus_info", "cl_khr_spirv_queries", "cl_nv_device_attribute_query",
}

func addsMoreThanQueries(extension string) bool { return !slices.Contains(queryExtensions, extension) }

// needing limits a query to the devices that have a feature, besides the version or extension that defines the query.
func (row query) needing(feature harness.Need) query {
	row.needs = slices.Concat(row.needs, needs(feature))
	return row
}
