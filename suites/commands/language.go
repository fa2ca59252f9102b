package commands

import (
	_ "embed"
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/claims"
)

//go:embed language.cl
var languageSource string

type languageCase struct {
	version cl.Version
	feature named[harness.Need]
}

// languages builds a kernel with each -cl-std version that the device supports, as applications do. The other tests ask
// for the newest version, or for none. The kernel must store known values.
var languages = harness.Test[languageCase]{
	Name: "commands/build/language",
	Rule: harness.API("Options Controlling the OpenCL C Version"),
	Params: harness.Combine(func(d *languageCase) harness.Fields {
		return harness.Fields{
			harness.Vary("version", &d.version, 110, 120, 200, 300),
			harness.Vary("with", &d.feature,
				named[harness.Need]{"core", harness.Compiler()},
				named[harness.Need]{"images", harness.Images()},
				named[harness.Need]{"doubles", harness.Doubles()},
			),
		}
	}),
	Needs: func(d languageCase) []harness.Need {
		supported := func(device *cl.Device) bool { return claims.SupportsOpenCLC(device, d.version) }
		return []harness.Need{{Feature: "OpenCL C " + d.version.String(), Met: supported}, d.feature.value}
	},
	Run: func(t *harness.T, d languageCase) {
		options := fmt.Sprintf("-cl-std=CL%v -D VERSION=%d -D %s",
			d.version, int(d.version), strings.ToUpper(d.feature.name))
		checkLinearKernel(t, harness.Must(t.Program(languageSource, options)),
			"a program is built as another version of the language")
	},
}
