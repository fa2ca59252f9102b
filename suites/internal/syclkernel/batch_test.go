package syclkernel

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// storing returns a kernel that stores 1 in the second element of a tensor.
func storing(name string, typ tile.Type, memory ckw.Memory) Kernel {
	w := ckw.New(name)
	w.Store(w.Buffer("out", typ), ckw.Scalar(w, typ, 1), tile.Sampler{}, ckw.At{X: w.Int(1)})
	one := [3]int{1, 1, 1}
	l := tile.Launch{Global: one, Local: one, Tensors: []tile.Tensor{tile.NewTensor(typ, 2)}}
	return Emit(launch.Job{Program: harness.Must(w.Program()), Launch: l, SYCL: &memory})
}

var plainDevice = Device{facts{ParameterSize: 1024}}

func named(names ...string) (kernels []Kernel) {
	for _, name := range names {
		kernels = append(kernels, storing(name, tile.Int32, ckw.Buffers))
	}
	return kernels
}

// withCompiler runs a case with a compiler that refuses a program if a shell condition holds. It has the function
// `has`, which looks for a kernel. Its programs list no device.
func withCompiler(t *testing.T, refuses string, run func(*harness.T)) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), "toycc")
	script := fmt.Sprintf(`#!/bin/sh
case $1 in --*version) exit;; esac
has() { grep -q "ckw_$1_" program.cpp; }
%s && exit 1
cat >program <<'END'
#!/bin/sh
test $# = 0 && exit 64
printf 'clconform 1\n\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0'
END
chmod +x program`, refuses)
	NewWithT(t).Expect(os.WriteFile(path, []byte(script), 0o700)).To(Succeed())
	finished := false
	c := harness.Case{Name: "sycl/test", Labels: []harness.Label{harness.SYCL}, Run: func(t *harness.T) {
		run(t)
		finished = true
	}}
	outcome := harness.NewSYCLSession(nil).Run(c, harness.Settings{SYCLCompiler: path})
	NewWithT(t).Expect(finished).To(BeTrue(), outcome.Result.Message)
}

func TestOnlyTheKernelsThatCauseARefusalAreInARefusedProgram(t *testing.T) {
	for refuses, want := range map[string]string{"false": "", "has c": "c", "has a && has b": "ab"} {
		var failing string
		withCompiler(t, refuses, func(t *harness.T) {
			batch := plainDevice.Together(named("a", "b", "c", "d", "e")...)
			for _, k := range batch.kernels {
				if !batch.partWith(t, k).builds(t) {
					failing += k.Program.Name
				}
			}
		})
		NewWithT(t).Expect(failing).To(Equal(want), refuses)
	}
}

func TestAFamilyComesApartOnlyIfAMemberIsRefusedAlone(t *testing.T) {
	for refuses, want := range map[string]bool{"false": false, "has shared": false, "{ has shared || has b; }": true} {
		var apart *Batch
		withCompiler(t, refuses, func(t *harness.T) {
			f := Family{Shared: named("shared")[0], Members: func() []Kernel { return named("a", "b") }}
			apart = f.Apart(t, plainDevice, plainDevice.Together(f.Shared))
		})
		NewWithT(t).Expect(apart != nil).To(Equal(want), refuses)
	}
}

func TestAKernelNeedsItsAspects(t *testing.T) {
	g, rich := NewWithT(t), Device{facts{FP16: 1, FP64: 1, USM: 1, ParameterSize: 1024}}
	for aspect, k := range map[string]Kernel{
		"fp16":                   storing("p", tile.Half, ckw.Buffers),
		"fp64":                   storing("p", tile.Double, ckw.Buffers),
		"usm_device_allocations": storing("p", tile.Float, ckw.USM),
	} {
		g.Expect(plainDevice.Lacks(k)).To(Equal("the SYCL aspect " + aspect))
		g.Expect(plainDevice.Together(k).kernels).To(BeEmpty())
		g.Expect(rich.Lacks(k)).To(BeEmpty())
	}
}

func TestAReproducerChecksTheValueThatWasWrong(t *testing.T) {
	g, k := NewWithT(t), storing("p", tile.Float, ckw.Buffers)
	seen := [][]byte{make([]byte, 8)}
	for want, acceptable := range map[string]harness.Range{
		"return bits != 0x3f800000u;":            harness.Bits(0x3f800000),
		"true : !(0x1p+00 <= x && x <= 0x1p+01)": harness.Between(1, 2),
	} {
		got := harness.Values{Scalar: harness.Float, Seen: seen[0][4:], Want: [][]harness.Range{{acceptable}}}
		text := string(k.standalone("-O2", k.locate(harness.Check{Got: got}, seen)))
		g.Expect(text).To(And(ContainSubstring("argument0 + 4, sizeof bits"), ContainSubstring(want)))
	}
	g.Expect(k.locate(harness.Check{Got: harness.Finding{}}, seen)).To(BeNil())
}
