package cl

const (
	loaderName   = "libOpenCL.so" // the device's vendor supplies it
	loaderAdvice = "put the folder of the vendor's libOpenCL.so, such as /vendor/lib64, into LD_LIBRARY_PATH"
)

// cSigaction is the struct sigaction of Android's C library, on 64-bit processors.
type cSigaction struct {
	flags   int32
	handler uintptr
	_       uint64  // the mask
	_       uintptr // the restorer
}
