package repro

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

func TestDataInTheProgramIsTheDataRecorded(t *testing.T) {
	g, record := NewWithT(t), t.TempDir()
	noise := make([]byte, 3000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it cannot fail
	ones := bytes.Repeat([]byte{1, 0, 0, 0}, 5000)
	samples := [][]byte{
		noise, // the only one that needs its file
		noise[:7], noise[:201], ones, ones[:1001],
		slices.Concat(noise[:8], ones, noise[:24], make([]byte, 64), noise[:3]),
		slices.Concat(ones[:402], noise[:5], ones),
	}
	for _, wordSize := range []int{4, 8} {
		b := &Bundle{finalCheck: finalCheck{WordSize: wordSize, Statements: []string{"return RIGHT;"}}}
		for i, data := range samples {
			file := fmt.Sprintf("data%d.bin", i)
			g.Expect(os.WriteFile(filepath.Join(record, file), data, 0o600)).To(Succeed())
			b.Files = append(b.Files, file)
			b.Body = append(b.Body, fmt.Sprintf("fwrite(load(%q, 8), 1, %d, stdout);", file, len(data)))
		}
		g.Expect(b.inlineData(record)).To(Succeed())
		g.Expect(b.Files).To(Equal([]string{"data0.bin"}))

		dir := t.TempDir()
		g.Expect(b.save(dir, record)).To(Succeed())
		const withoutDriver = `printf '#define main unused\n#include "repro.c"\n#undef main\n` +
			`int main(void) { return reproduce(); }' | cc -Werror -xc - -lOpenCL && ./a.out`
		run := exec.CommandContext(t.Context(), "sh", "-c", withoutDriver)
		run.Dir, run.Stderr = dir, t.Output()
		out, err := run.Output()
		g.Expect(err).To(Succeed())
		g.Expect(bytes.Equal(out, slices.Concat(samples...))).To(BeTrue(), "in words of %d bytes", wordSize)
	}
}
