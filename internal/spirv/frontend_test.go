package spirv_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/spirv"
)

var job = spirv.Job{
	Source: "kernel void k(global int *p) { *p = 1; }",
	Target: spirv.Target{
		Versions: []spirv.Version{spirv.NewVersion(1, 0)}, OpenCL: 300, AddressBits: 32,
		Extensions: []string{"cl_khr_byte_addressable_store"},
	},
}

// wrapTools puts a script before each SPIR-V tool on PATH. It runs the file TOOL.fault of the folder, if there is one,
// so a tool can break and be repaired while its own file stays the same.
func wrapTools(t *testing.T) (dir string) {
	testdriver.FrontEnd(t)
	dir = t.TempDir()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		for _, tool := range []string{"clang", "llvm-spirv", "spirv-val"} {
			files, _ := filepath.Glob(filepath.Join(folder, tool+"*"))
			for _, file := range files {
				first, err := exec.LookPath(filepath.Base(file))
				if err != nil {
					continue
				}
				fault := filepath.Join(dir, tool+".fault")
				script := "#!/bin/sh\ntest -e " + fault + " && . " + fault + "\nexec " + first + " \"$@\"\n"
				wrapper := filepath.Join(dir, filepath.Base(file))
				NewWithT(t).Expect(os.WriteFile(wrapper, []byte(script), 0o700)).To(Succeed())
			}
		}
	}
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return dir
}

func TestABrokenToolIsNamedAndItsFailureIsNotCached(t *testing.T) {
	for name, c := range map[string]struct{ tool, fault, want string }{
		"crash":      {"clang", "echo working; kill -SEGV $$", `clang\S*: signal: segmentation fault`},
		"killed":     {"llvm-spirv", "kill -KILL $$", `llvm-spirv\S*: signal: killed`},
		"no library": {"clang", "echo error loading libLLVM.so; exit 127", `clang\S*: error loading libLLVM`},
		"full disk":  {"llvm-spirv", "echo No space left on device; exit 1", `llvm-spirv\S*: No space left`},
		"no file":    {"clang", "exit 0", `clang\S* wrote no file`},
		"empty file": {"llvm-spirv", ": >kernel.spv; exit 0", `llvm-spirv\S* wrote no file, or an empty one`},
		"garbage":    {"llvm-spirv", "cp kernel.cl kernel.spv; exit 0", `is not SPIR-V`},
		"validator":  {"spirv-val", "kill -ABRT $$", `spirv-val: signal: aborted`},
	} {
		t.Run(name, func(t *testing.T) {
			g, fault := NewWithT(t), filepath.Join(wrapTools(t), c.tool+".fault")
			frontEnd, err := spirv.Find("")
			g.Expect(err).To(Succeed())

			g.Expect(os.WriteFile(fault, []byte(c.fault), 0o600)).To(Succeed())
			_, err = frontEnd.Compile(job)
			g.Expect(errors.As(err, new(*spirv.NoModule))).To(BeTrue(), "%v", err)
			g.Expect(err).To(MatchError(MatchRegexp(c.want)))

			g.Expect(os.Remove(fault)).To(Succeed())
			g.Expect(frontEnd.Compile(job)).NotTo(BeEmpty())
		})
	}
}
