package source

import (
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/claims"
)

// language is the version of OpenCL C that a build asks for with -cl-std, such as 120.
type language cl.Version

// noOption is a build without -cl-std.
const noOption language = 0

func (l language) String() string {
	if l == noOption {
		return "none"
	}
	return cl.Version(l).String()
}

// version is the version that the compiler must use. Without an option that is the newest 1.x, and the suite runs only
// on devices that have 1.2.
func (l language) version() cl.Version {
	if l == noOption {
		return 120
	}
	return cl.Version(l)
}

func (l language) option() string {
	if l == noOption {
		return ""
	}
	return fmt.Sprint("-cl-std=CL", l)
}

func (l language) needs() []harness.Need {
	if l == noOption {
		return nil
	}
	supported := func(d *cl.Device) bool { return claims.SupportsOpenCLC(d, l.version()) }
	return []harness.Need{{Feature: "OpenCL C " + l.String(), Met: supported}}
}
