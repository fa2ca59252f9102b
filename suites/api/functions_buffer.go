package hostapi

import (
	"clconform/harness"
	"clconform/harness/cl"
)

var bufferFunctions = section(harness.API("Filling Buffer Objects"), function{
	name: "clEnqueueFillBuffer", command: cl.CommandFillBuffer,
	valid: func(s fixture) args {
		return args{"buffer": s.buffer(), "pattern": hostBytes(4), "pattern_size": cl.Int(4), "size": cl.Int(8)}
	},
})
