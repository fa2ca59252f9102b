package faults

// For the tests, which import the suites and so cannot be in this package.
var WrapWithSleep = Fault.wrap

const GeneratedKernel = generatedKernel
