package repro

import (
	"regexp"
	"slices"
	"strings"

	"clconform/internal/text/plain"
)

// This file chooses the environment variables that a bug report shows.

// driverPrefixes lists how the names of the variables that affect drivers and loaders begin.
var driverPrefixes = []string{
	"OCL_", "OPENCL_", "LD_LIBRARY_PATH", "LD_PRELOAD", // loaders and layers
	"POCL_",
	"OCLGRIND_",
	"RUSTICL_", "CLOVER_", "GALLIUM_", "GALLIVM_", "LP_", "MESA_", "NIR_", // Mesa
	"ZINK_", "PAN_", "ASAHI_", "DRI_PRIME", // its drivers
	"CL_", "INTEL_", "NEO_", "NEOReadDebugKeys", "OverrideDefaultFP64Settings", "IGC_", "ZE_", "VOLCANO_", // Intel
	"CUDA_", "__NV_", // NVIDIA
	"AMD_", "GPU_", "HSA_", "ROC_", "ROCR_", // AMD
	"MALI_",
	"CLVK_", "VK_", // clvk
	"SYCL_", "ONEAPI_", "UR_", "ACPP_",
}

// choosesDriver lists the variables that [Bundle.Run] sets in its own way.
var choosesDriver = []string{"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"}

var (
	shellName = regexp.MustCompile(`^\w+$`)
	// Short words count only as whole words: POCL_DEBUG_LLVM_PASSES and NEOReadDebugKeys are no secrets.
	secretName = regexp.MustCompile(`(?i)passw|passphrase|secret|token|credential|cookie|licen[cs]e|(api|access)key|` +
		`_(keys?|pass|pwd|pw|pat|auth\w*|session|cert)(_|$)`)
	// secretValue matches a password in a URL or in options, a key in PEM, and the tokens of well-known services.
	secretValue = regexp.MustCompile(`://[^/\s]*@|(?i:(passw|secret|token|api_?key)\w*[=:]|bearer )|-----BEGIN |` +
		`\b(gh[pousr]_|github_pat_|glpat-|hf_|sk-|xox[abps]-|nvapi-|AKIA|eyJ)[\w-]{16}`)
	// opaqueValue matches one long word of letters and digits, which no setting of a driver is.
	opaqueValue = regexp.MustCompile(`^[A-Za-z0-9+][A-Za-z0-9+/]{31,}=*$`)
)

// driverVariables picks from an environment what affects drivers and loaders, and leaves out what may be a
// secret.
func driverVariables(environment []string) (variables []string) {
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		affectsDriver := slices.ContainsFunc(driverPrefixes,
			func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		isSecret := secretName.MatchString(name) || secretValue.MatchString(value) || opaqueValue.MatchString(value)
		if affectsDriver && !isSecret && shellName.MatchString(name) && !slices.Contains(choosesDriver, name) {
			variables = append(variables, variable)
		}
	}
	slices.Sort(variables)
	return variables
}

// Variables gives the variables that affect the driver, as assignments for a shell.
func (b *Bundle) Variables() (assignments []string) {
	for _, variable := range driverVariables(b.Environment) {
		name, value, _ := strings.Cut(variable, "=")
		assignments = append(assignments, name+"="+plain.Shell(value))
	}
	return assignments
}
