package mistake

import (
	"regexp"
	"slices"
	"strings"
)

// extensionBuiltIns pairs a pattern of extension names with a pattern of the built-ins that those extensions define.
// Such built-ins have no vendor in their names, and clang may not know them.
var extensionBuiltIns = []struct{ extensions, names *regexp.Regexp }{
	{regexp.MustCompile(`sub_?group`), regexp.MustCompile(`sub_group|named_barrier`)},
	{regexp.MustCompile(`work_group`), regexp.MustCompile(`^work_group_`)},
	{regexp.MustCompile(`atomic`), regexp.MustCompile(`^atom(ic)?_|^memory_(order|scope)_|^counter\d+_t$`)},
	{regexp.MustCompile(`kernel_clock`), regexp.MustCompile(`^clock_read_`)},
	{regexp.MustCompile(`async`), regexp.MustCompile(`^async_work_group_`)},
	{regexp.MustCompile(`dot_product`), regexp.MustCompile(`^dot($|_)`)},
	{regexp.MustCompile(`bit_ops`), regexp.MustCompile(`^bit(field)?_`)},
	{regexp.MustCompile(`image|msaa`), regexp.MustCompile(`^CLK_(U?S?NORM|UNSIGNED|DEPTH)|_(msaa|depth)_t$`)},
	{regexp.MustCompile(`mipmap|msaa`), regexp.MustCompile(`^(read|write|get)_image`)},
	{regexp.MustCompile(`rounding_mode|bfloat`), regexp.MustCompile(`bfloat|_rt[enpz]$`)},
	{regexp.MustCompile(`cooperative_matrix`), regexp.MustCompile(`(?i)coop`)},
}

var compilerReserved = regexp.MustCompile(`(?i)^(__builtin|__spirv|__opencl|cl_)`)

// mayBeBuiltIn reports whether a name that clang does not know may be a built-in that the device's compiler has, or
// should have. If so, using the name is no mistake in the user's file.
func (r BuildFailure) mayBeBuiltIn(name string) bool {
	if compilerReserved.MatchString(name) {
		return true
	}
	words := strings.Split(strings.ToLower(name), "_")
	for _, extension := range r.Extensions {
		for _, builtIns := range extensionBuiltIns {
			if builtIns.extensions.MatchString(extension) && builtIns.names.MatchString(name) {
				return true
			}
		}
		vendor := vendorOf(extension)
		if vendor != "" && (slices.Contains(words, vendor) || vendor != "khr" && r.uses(extension)) {
			return true
		}
	}
	return false
}

// vendorOf returns "intel" for cl_intel_subgroups, and "" for a feature.
func vendorOf(extension string) string {
	if parts := strings.Split(strings.ToLower(extension), "_"); len(parts) > 2 {
		return parts[1]
	}
	return ""
}

// uses reports whether the file asks for an extension by its name.
func (r BuildFailure) uses(extension string) bool {
	return slices.Contains(r.Required, extension) || r.Program.Mentions(extension)
}
