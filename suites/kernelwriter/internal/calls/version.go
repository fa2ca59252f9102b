package calls

import (
	"slices"
	"sync"

	"clconform/harness/cl"
	"clconform/suites/internal/builtin"
	"clconform/suites/internal/ctype"
)

// languages lists the versions of OpenCL C that -cl-std can ask for.
var languages = []cl.Version{110, 120, 200, 300, 310}

// versionCalls has each form of each function in each version of OpenCL C that has it. A driver may have other
// declarations, or another library, for each version.
var versionCalls = sync.OnceValue(func() (calls []call) {
	functions := builtin.All()
	for i := range functions {
		f := &functions[i]
		for turn, language := range languages {
			if language < since(f) {
				continue
			}
			// Every type would take too long, so each version takes two.
			all := rotated(f, variant{language: language}, turn)
			first := (i + 2*turn) % len(all)
			calls = append(calls, slices.Compact([]call{all[first], all[(first+1)%len(all)]})...)
		}
	}
	var quick []quickRow
	for _, language := range languages {
		quick = append(quick, quickRow{variant{language: language}, float4, "modf fmax dot vload_half select"})
	}
	// The other types are spread over the versions that every device has.
	for i, scalar := range otherThanFloat {
		quick = append(quick, quickRow{variant{language: languages[i%2]}, ctype.Scalar(scalar), "max"})
	}
	return withQuick(calls, quick, everyOperation())
})

// since returns the first version of OpenCL C in which a function is tried.
func since(f *builtin.Function) cl.Version {
	switch {
	case f.Form == builtin.Generic || f.Name == "ctz":
		return 200
	case f.Needs != nil: // a device need not offer an extension's functions in older versions
		return 300
	case f.Name == "popcount":
		return 120
	}
	return 110
}
