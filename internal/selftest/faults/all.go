package faults

import "slices"

// All lists the faults and the legal variations (changes that a conforming driver may have), suite by suite.
func All() []Fault {
	return slices.Concat(
		images,
		tensors,
		subgroups,
		subGroupFunctions,
		bandwidth,
		cheats,
		kernelwriter,
		spellings,
		builtins,
		builtinVariants,
		language,
		coincidences,
		programs,
		ordering,
		aliasing,
		lifetimes,
		events,
		hostAPI,
		extensions,
		programLives,
		optionalFeatures,
		answerFaults,
		syclKernelFaults,
		leaks,
		accessFaults,
		launchStates,
		syclFaults,
		syclFaultsElsewhere,
	)
}
