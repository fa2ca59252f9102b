package sycl

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
)

// choosyCompiler refuses a program with more than one kernel, and notes each refusal.
const choosyCompiler = `#!/bin/sh
test -f program.cpp || exit 0
test "$(grep -c ': OneOf<' program.cpp)" -gt 1 && echo refused >>"$0.log" && exit 1
printf '#!/bin/sh\nexit 64' >program && chmod +x program`

func TestANewWorkerDoesNotRepeatARefusedBuild(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", dir)
	g.Expect(os.WriteFile(filepath.Join(dir, "cc"), []byte(choosyCompiler), 0o700)).To(Succeed())
	// A process remembers its builds by the compiler's name, so another spelling stands for a new worker.
	for _, compiler := range []string{dir + "/cc", dir + "/./cc"} {
		var source string
		c := harness.Case{Labels: []harness.Label{harness.SYCL}, Run: func(t *harness.T) {
			source = callNamed("hadd/type=int/in=vec4").source(t)
		}}
		harness.NewSYCLSession(nil).Run(c, harness.Settings{SYCLCompiler: compiler})
		g.Expect(source).To(And(ContainSubstring("call_rhadd"), Not(ContainSubstring("integer_long"))))
	}
	g.Expect(os.ReadFile(filepath.Join(dir, "cc.log"))).To(BeEquivalentTo("refused\n"))
}
