package transport

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAndroidDriverPrefersTheUsualName(t *testing.T) {
	g, root := NewWithT(t), t.TempDir()
	g.Expect(androidDriver(root)).To(BeEmpty())
	for _, name := range []string{
		"vendor/lib64/egl/libGLES_mali.so", "system/vendor/lib64/libOpenCL.so", "vendor/lib64/libOpenCL.so",
	} {
		library := filepath.Join(root, name)
		g.Expect(os.MkdirAll(filepath.Dir(library), 0o777)).To(Succeed())
		g.Expect(os.WriteFile(library, nil, 0o666)).To(Succeed())
		g.Expect(androidDriver(root)).To(Equal([]string{library}))
	}
}
