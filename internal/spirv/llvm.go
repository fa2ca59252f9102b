package spirv

import (
	"regexp"
	"strings"

	"clconform/harness/cl"
)

// These match the lines of LLVM assembly that describe functions.
var (
	kernelLine = regexp.MustCompile(`(?m)^define .*\bspir_kernel .*?@"?([^("]+)"?\(.*` +
		`!kernel_arg_addr_space (!\d+) !kernel_arg_access_qual (!\d+) !kernel_arg_type (!\d+)`)
	declarationLine = regexp.MustCompile(`(?m)^declare .*?@([A-Za-z]\w*)\(`)
	metadataLine    = regexp.MustCompile(`(?m)^(!\d+) = !\{(.+)\}$`)
)

// These map the values in a kernel's metadata to OpenCL's qualifiers.
var (
	addressQualifiers = map[string]cl.AddressQualifier{
		"i32 0": cl.KernelArgAddressPrivate, "i32 1": cl.KernelArgAddressGlobal,
		"i32 2": cl.KernelArgAddressConstant, "i32 3": cl.KernelArgAddressLocal,
	}
	accessQualifiers = map[string]cl.AccessQualifier{
		"none": cl.KernelArgAccessNone, "read_only": cl.KernelArgAccessReadOnly,
		"write_only": cl.KernelArgAccessWriteOnly, "read_write": cl.KernelArgAccessReadWrite,
	}
)

// readAssembly finds the kernels and the undefined functions in the LLVM assembly that clang produced.
func readAssembly(text string) Inspection {
	found := Inspection{Compiles: true, Assembly: text, Kernels: map[string][]cl.Parameter{}}
	for _, match := range declarationLine.FindAllStringSubmatch(text, -1) {
		found.Undefined = append(found.Undefined, match[1])
	}
	lists := map[string][]string{}
	for _, match := range metadataLine.FindAllStringSubmatch(text, -1) {
		for item := range strings.SplitSeq(match[2], ", ") {
			lists[match[1]] = append(lists[match[1]], strings.Trim(item, `!"`))
		}
	}
	for _, match := range kernelLine.FindAllStringSubmatch(text, -1) {
		addresses, accesses, types := lists[match[2]], lists[match[3]], lists[match[4]]
		var parameters []cl.Parameter
		for i := range min(len(addresses), len(accesses), len(types)) {
			parameters = append(parameters, cl.Parameter{
				Type: types[i], Address: addressQualifiers[addresses[i]], Access: accessQualifiers[accesses[i]],
			})
		}
		found.Kernels[match[1]] = parameters
	}
	return found
}
