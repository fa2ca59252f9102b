package repro

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var windowsFolder = flag.String("windows-program", "", "a folder in which TestWindowsProgram leaves its program")

// scripts/test-windows.sh builds this program with MinGW, and runs it.
func TestWindowsProgram(t *testing.T) {
	g, out := NewWithT(t), cmp.Or(*windowsFolder, t.TempDir())
	body, err := os.ReadFile("testdata/helpers.c.txt")
	g.Expect(err).NotTo(HaveOccurred())
	b := &Bundle{Subject: Subject{Library: `C:\Ann's\Driver.DLL`, Seconds: 60}, Body: strings.Split(string(body), "\n")}
	b.Captures = true
	g.Expect(os.MkdirAll(out, 0o777)).To(Succeed())
	g.Expect(b.save(out, "")).To(Succeed())

	source, err := os.ReadFile(filepath.Join(out, "repro.c"))
	g.Expect(err).NotTo(HaveOccurred())
	const absentFromMSVC = `unistd|libgen|sys/|pthread|_Atomic|LDBL_MANT_DIG|aligned_alloc|mmap|fork|getpagesize|dup2`
	g.Expect(string(source)).To(And(ContainSubstring("CreateProcessW"), Not(MatchRegexp(absentFromMSVC))))
	g.Expect(b.Run()).To(HavePrefix(`$env:OCL_ICD_FILENAMES = 'C:\Ann''s\Driver.DLL'; gcc repro.c`))
	b.Direct = true
	g.Expect(b.Run()).To(HavePrefix(`$env:PATH = 'C:\Ann''s\;' + $env:PATH; gcc repro.c 'C:\Ann''s\Driver.DLL' -o`))
}
