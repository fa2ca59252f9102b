package transport

import (
	"os"
	"path/filepath"
)

// vendorsFolder is where Khronos's ICD loader looks for .icd files on a system.
func vendorsFolder(system string) string {
	if system == "android" {
		return "/system/vendor/Khronos/OpenCL/vendors"
	}
	return "/etc/OpenCL/vendors"
}

// Most Android devices have no .icd file. Their vendors put a library with one of these names into one of these
// folders. The first name is the usual one; the others are those of Pixel phones, Mali and PowerVR.
var (
	androidNames   = []string{"libOpenCL.so", "libOpenCL-pixel.so", "egl/libGLES_mali.so", "libPVROCL.so"}
	androidFolders = []string{"vendor/lib64", "system/vendor/lib64", "odm/lib64", "system/lib64"}
)

// androidDriver gives the first of those libraries below root, if there is one. Any further ones are links to it, or
// parts of the same driver.
func androidDriver(root string) []string {
	for _, name := range androidNames {
		for _, folder := range androidFolders {
			library := filepath.Join(root, folder, name)
			if _, err := os.Stat(library); err == nil {
				return []string{library}
			}
		}
	}
	return nil
}
