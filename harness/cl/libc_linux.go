//go:build !android

package cl

const (
	loaderName   = "libOpenCL.so.1"
	loaderAdvice = "install one, such as Debian's ocl-icd-libopencl1"
)

// cSigaction is glibc's struct sigaction.
type cSigaction struct {
	handler uintptr
	_       [16]uint64 // the mask
	flags   int32
	_       uintptr // the restorer
}
