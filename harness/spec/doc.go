// Package spec runs a suite as Ginkgo specs, one for each case. It uses the same runner as the clconform command, so
// the verdicts are the same. Only tests import it:
//
//	import _ "github.com/onsi/ginkgo/v2" // the ginkgo command recognises a suite by this import
//
//	func TestMain(m *testing.M)  { spec.Main(m, images.Suite) }
//	func TestSuite(t *testing.T) { spec.Run(t, images.Suite) }
//
// Environment variables take the place of the command's flags:
//
//	CLCONFORM_DEVICE          --device
//	CLCONFORM_DRIVER          --driver
//	CLCONFORM_PROFILE         --profile
//	CLCONFORM_SEED            --seed
//	CLCONFORM_TIMEOUT         --timeout
//	CLCONFORM_BASELINE        --baseline
//	CLCONFORM_FLAKES          --flakes, as a colon-separated list
//	CLCONFORM_SKIPS           --skips, as a colon-separated list
//	CLCONFORM_BUILD           --build
//	CLCONFORM_BUILD_OPTIONS   --build-options
//	CLCONFORM_SPIRV_COMPILER  --spirv-compiler
//	CLCONFORM_SYCL_COMPILER   --sycl-compiler
//	CLCONFORM_SYCL_FLAGS      --sycl-flags
//	CLCONFORM_FILES           --files; see [Files]
//
// CLCONFORM_REMOTE, CLCONFORM_REMOTE_EXECUTABLE, CLCONFORM_REMOTE_RESET, CLCONFORM_REMOTE_WAIT and CLCONFORM_REMOTE_ENV
// (with one variable on each line) stand for the flags of a remote target. Its executable is the package's test binary.
//
// A relative file name is looked for in the package's folder, and then in each parent folder.
//
// If a SYCL compiler is named and no OpenCL device fits, the suite runs on a device of that SYCL implementation.
//
// If the machine has no device, the suite is skipped. It fails instead if the variable CI is set, or if a device, a
// driver or a SYCL compiler was named.
package spec
