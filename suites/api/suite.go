// Package hostapi checks the host API function by function: valid calls, the listed errors, queries and flags.
//
// Its tables follow the specification's own list. A test compares them with the table of the API, and fails for a
// function, an error code or a constant that has neither a row nor a stated reason.
package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

// functions is the table of functions.
var functions = slices.Concat(
	platformFunctions, queueFunctions, eventFunctions, bufferFunctions, imageFunctions, svmFunctions,
	programFunctions, ilFunctions, kernelFunctions, extensionFunctions,
)

// Suite lists the tests.
var Suite = slices.Concat(
	functionTests(),
	harness.Suite{
		queryTest("platform", platformQueries, func(fixture) answers { return nil }),
		queryTest("device", deviceQueries, rootDevice),
		stateTest("context", []queryTable{contextQueries}, contextStates...),
		stateTest("queue", []queryTable{queueQueries}, slices.Concat(queueStates, extensionQueueStates)...),
		stateTest("event", []queryTable{eventQueries, profilingQueries}, eventStates...),
		stateTest("buffer", []queryTable{memQueries}, slices.Concat(bufferStates, usedBufferStates)...),
		stateTest("image", []queryTable{imageQueries, memQueries}, slices.Concat(imageStates, usedImageStates)...),
		stateTest("pipe", []queryTable{pipeQueries, memQueries}, pipeStates...),
		stateTest("sampler", []queryTable{samplerQueries}, samplerStates...),
		stateTest("program", []queryTable{programQueries, buildQueries}, programStates...),
		stateTest("kernel", []queryTable{kernelQueries, workGroupQueries}, kernelStates...),
		stateTest("sub_groups", []queryTable{subGroupQueries}, subGroupStates...),
		stateTest("argument", []queryTable{argumentQueries}, argumentStates...),
		stateTest("foreign_memory", []queryTable{usmQueries}, foreignMemoryStates...),
		stateTest("sub_device", []queryTable{subDeviceQueries}, subDeviceStates...),
	},
	harness.Suite{
		legalFlags, forbiddenAccess, illegalFlags, listedDevices, contextsFromTypes, migrations, svmAllocations,
		formatLists,
	},
	inheritanceTests,
	extensionTests,
	harness.Suite{transferSizes, mappingSizes, imageMappingSizes, svmMappingSizes, launches},
	harness.Suite{kernelArguments, nativeKernels, deprecatedOrders, timers, subDeviceUses, svmCallbacks},
	harness.Suite{buildCallbacks, programLists, buildOptions, hostThreads},
	harness.Suite{spirvLists, indirectStores, keptArguments, newBuffers, printingFunctions, longNames},
)

// functionNamed gives a row of the table of functions.
func functionNamed(name cl.Func) function {
	return functions[slices.IndexFunc(functions, func(f function) bool { return f.name == name })]
}

func functionTests() (tests harness.Suite) {
	for _, f := range functions {
		tests = append(tests, validCallTest(f))
		if len(f.allErrors()) > 0 {
			tests = append(tests, badCallTest(f))
		}
	}
	return tests
}
