package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/suites/files"
)

func names(t *testing.T, paths ...string) (all []string) {
	suite, err := files.Load(paths...)
	NewWithT(t).Expect(err).To(Succeed())
	NewWithT(t).Expect(suite.Validate()).To(Succeed())
	for _, c := range suite.Cases() {
		all = append(all, c.Name+" "+c.File.Path)
	}
	return all
}

func TestCasesAreNamedAfterTheirFilesAndTests(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	const twins = "/*!\n[config]\nkernel_name: k\n[test]\nname: A < B\n[test]\nname: a > b\n[test]\n!*/k"
	for name, content := range map[string]string{
		"My Kernels/Add.CL": twins,
		"My Kernels/add.cl": ";",
		".git/x.cl":         ";",
		"launch.json":       `{"program": "a.out"}`,
		"notes.txt":         "",
		"package.json":      "{}",
		"7/program.json":    "{",
		"7/kernel.cl":       ";",
	} {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)).To(Succeed())
	}
	g.Expect(strings.Join(names(t, dir), "\n")).To(Equal(`files/7/program.json 7/program.json
files/my_kernels/add.cl/a_b My Kernels/Add.CL
files/my_kernels/add.cl/a_b-2 My Kernels/Add.CL
files/my_kernels/add.cl/test3 My Kernels/Add.CL
files/my_kernels/add.cl-2 My Kernels/add.cl`))
	g.Expect(names(t, "testdata/images", "testdata/images/")).
		To(ConsistOf("files/mirror.program_test/test1 mirror.program_test"))
	g.Expect(names(t, "testdata/images/mirror.cl")).To(ConsistOf("files/mirror.cl mirror.cl"))
	g.Expect(files.Load(t.TempDir())).Error().To(MatchError(ContainSubstring("there is no .cl")))
}

// BenchmarkLoadFilesWithOneHeader reads 5,000 files that share a header of 200 KB, and makes each one's job.
func BenchmarkLoadFilesWithOneHeader(b *testing.B) {
	g, dir := NewWithT(b), b.TempDir()
	header := strings.Repeat("#define A_LINE_OF_FORTY_BYTES (1 + 234)\n", 5000)
	g.Expect(os.WriteFile(filepath.Join(dir, "big.h"), []byte(header), 0o600)).To(Succeed())
	const source = "/*!\n[config]\nkernel_name: k\n[test]\n!*/\n#include \"big.h\"\nkernel void k() {}\n"
	for i := range 5000 {
		g.Expect(os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".cl")), []byte(source), 0o600)).To(Succeed())
	}
	for b.Loop() {
		suite, err := files.Load(dir)
		g.Expect(err).To(Succeed())
		for _, c := range suite.Cases() {
			g.Expect(len(c.File.Input())).To(BeNumerically(">", len(header)))
		}
	}
}
