package testdriver

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestBaselinesPinTheInstructionSet(t *testing.T) {
	g, cpuinfo := NewWithT(t), filepath.Join(t.TempDir(), "cpuinfo")
	holds := func(name Name, flags string) (string, error) {
		g.Expect(os.WriteFile(cpuinfo, []byte("flags : "+flags+"\n"), 0o600)).To(Succeed())
		cmd := exec.CommandContext(t.Context(), "scripts/holds.sh", "baselines/"+string(name)+".csv")
		cmd.Dir, cmd.Env = Root(), append(os.Environ(), "CPUINFO="+cpuinfo)
		out, err := cmd.Output()
		return string(out), err
	}
	for name, variable := range map[Name]string{
		Intel: "CL_CONFIG_CPU_TARGET_ARCH=", PoCL3: "POCL_KERNELLIB_NAME=",
		PoCL7: "POCL_KERNELLIB_NAME=", Rusticl: "GALLIUM_OVERRIDE_CPU_CAPS=",
	} {
		g.Expect(holds(name, "avx avx2 fma f16c avx512f")).To(ContainSubstring(variable))
		why, err := holds(name, "sse4_2")
		g.Expect(err).To(HaveOccurred())
		g.Expect(why).To(ContainSubstring("a processor with avx"))
	}
}
