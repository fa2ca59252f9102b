package files

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/claims"
)

// This file decides whether a build option in a user's file is one that the device must accept.

const languageOption = "-cl-std="

// languages are the values of that option for OpenCL C.
var languages = map[string]cl.Version{"CL1.1": 110, "CL1.2": 120, "CL2.0": 200, "CL3.0": 300, "CL3.1": 310}

// plainOptions are those that every device must take (OpenCL API, "Compiler Options").
var plainOptions = []string{
	"-D", "-I", "-w", "-Werror", "-cl-kernel-arg-info", "-cl-opt-disable", "-cl-strict-aliasing",
	"-cl-single-precision-constant", "-cl-denorms-are-zero", "-cl-mad-enable", "-cl-no-signed-zeros",
	"-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-fast-relaxed-math",
}

// needOf returns what a device must support to accept an option, and whether the specification defines the option.
func needOf(option string) (need harness.Need, isStandard bool) {
	value, isLanguage := strings.CutPrefix(option, languageOption)
	switch v := languages[value]; {
	case isLanguage && v != 0:
		return harness.Need{
			Feature: "OpenCL C " + v.String(), Met: func(d *cl.Device) bool { return claims.SupportsOpenCLC(d, v) },
		}, true
	case isLanguage && strings.HasPrefix(value, "CLC++"):
		return harness.Extension("cl_ext_cxx_for_opencl"), true
	case option == "-g" || option == "-cl-uniform-work-group-size":
		return harness.OpenCL(200), true
	case option == "-cl-no-subgroup-ifp":
		return harness.OpenCL(210), true
	case option == "-cl-fp32-correctly-rounded-divide-sqrt":
		return harness.CorrectRounding(), true
	}
	return harness.OpenCL(120), slices.Contains(plainOptions, option)
}

// checkOptions ends a case whose build failed because of one of the file's options that the device need not accept.
func (b *build) checkOptions() {
	for _, o := range b.Options {
		need, isStandard := needOf(o.Name)
		if isStandard {
			b.t.Require(need)
		} else if !b.acceptsOption(o.Text) && b.acceptsOption("") {
			b.t.Unusable(fmt.Errorf("%s: the driver refuses the option %s, which is not one of OpenCL's",
				b.OptionsPlace, o.Text))
		}
	}
}

// acceptsOption reports whether the driver builds an empty kernel with an option.
func (b *build) acceptsOption(option string) bool {
	_, err := b.t.CL().Build("kernel void k(global int *out) {}", option)
	return err == nil
}

// language is the version of OpenCL C that the options name, or 0 if they name none of them.
func (b *build) language() (v cl.Version) {
	for _, o := range b.options {
		if value, ok := strings.CutPrefix(o.Name, languageOption); ok {
			v = languages[value]
		}
	}
	return v
}
