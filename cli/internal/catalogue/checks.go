package catalogue

import (
	"regexp"
	"slices"

	"clconform/harness"
	"clconform/internal/record"
	"clconform/internal/text/pattern"
)

// claimName matches an extension or an OpenCL C feature that a need begins with, or offers as an alternative.
var claimName = regexp.MustCompile(`(?:^| or )((?:cl|cles|__opencl_c)_\w+)`)

// meanings gives the claims behind the needs that do not name them.
var meanings = map[string][]string{
	"image support":                   {"__opencl_c_images"},
	"64-bit integers":                 {"__opencl_c_int64", "cles_khr_int64"},
	"read_write images":               {"__opencl_c_read_write_images"},
	"SPIR-V":                          {"cl_khr_il_program"},
	"the generic address space":       {"__opencl_c_generic_address_space"},
	"work-group collective functions": {"__opencl_c_work_group_collective_functions"},
}

const atomics = "kernelwriter/language/atomic/"

// patterns selects the cases that check a claim without declaring it as a need.
var patterns = map[string][]string{
	"cl_khr_3d_image_writes":               {"images/write/3d"},
	"__opencl_c_3d_image_writes":           {"images/write/3d"},
	"cles_khr_2d_image_array_writes":       {"images/write/2d_array"},
	"cl_khr_srgb_image_writes":             {"images/write/*/order=srgb*", "images/write/*/order=sbgra"},
	"cl_khr_image2d_from_buffer":           {"images/*/from_buffer/2d", "commands/alias/2d_over_*buffer"},
	"cl_khr_byte_addressable_store":        {"kernelwriter/memory/store/storage=buffer/type=*int8"},
	"cl_khr_global_int32_base_atomics":     {atomics + "style=old/type=*int32/in=global"},
	"cl_khr_global_int32_extended_atomics": {atomics + "style=old/type=*int32/in=global"},
	"cl_khr_local_int32_base_atomics":      {atomics + "style=old/type=*int32/in=local"},
	"cl_khr_local_int32_extended_atomics":  {atomics + "style=old/type=*int32/in=local"},
	"cl_khr_int64_base_atomics":            {atomics + "*/type=*int64"},
	"cl_khr_int64_extended_atomics":        {atomics + "*/type=*int64"},
	"__opencl_c_atomic_scope_device":       {atomics + "style=c11/*/in=global"},
	"__opencl_c_generic_address_space":     {"kernelwriter/language/pointer/*/generic=true"},
	"cl_khr_integer_dot_product":           {"kernelwriter/builtin/dot_*"},
	"cl_exp_defined_builtin_kernels":       {"tensor_ext/builtin"},
}

// Checks tells which of the cases check each claim: those that need it, and those that patterns lists for it.
func Checks(cases []harness.Case) record.Checks {
	checks, named := record.Checks{}, map[string][]string{}
	add := func(claim, name string) {
		if names := checks[claim]; len(names) == 0 || names[len(names)-1] != name {
			checks[claim] = append(names, name)
		}
	}
	for _, c := range cases {
		for _, need := range c.Needs {
			if _, known := named[need.Feature]; !known {
				named[need.Feature] = claimsOf(need)
			}
			for _, claim := range named[need.Feature] {
				add(claim, c.Name)
			}
		}
	}
	for claim, texts := range patterns {
		checks[claim] = append(checks[claim], selected(cases, texts)...)
		slices.Sort(checks[claim])
		checks[claim] = slices.Compact(checks[claim])
	}
	return checks
}

func claimsOf(need harness.Need) []string {
	claims := slices.Clone(meanings[need.Feature])
	for _, match := range claimName.FindAllStringSubmatch(need.Feature, -1) {
		claims = append(claims, match[1])
	}
	return claims
}

func selected(cases []harness.Case, texts []string) (names []string) {
	for _, text := range texts {
		p := pattern.Parse(text)
		for _, c := range cases {
			if p.Matches(c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	return names
}
