package programs

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"clconform/ckw"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

var update = flag.Bool("update", false, "write the golden file of a generator that has none yet")

// modest has no half and no 64-bit integers, and flushes subnormals.
var modest = device{
	Types: []tile.Type{tile.Int8, tile.Uint8, tile.Int16, tile.Uint16, tile.Int32, tile.Uint32, tile.Float},
	Model: tile.Device{Float: tile.Arithmetic{Flush: true}},
}

// digest covers a job's source, range and inputs.
func digest(t *testing.T, j launch.Job) string {
	k, err := ckw.Emit(j.Program)
	if err != nil {
		t.Fatal(err)
	}
	h := sha256.New()
	fmt.Fprintln(h, k.Source, j.Global, j.Local)
	for _, n := range j.Tensors {
		fmt.Fprintln(h, n.Dims, n.Strides, n.Offset, n.Data)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

func digests(t *testing.T, version int) string {
	const seeds = 48
	var lines strings.Builder
	for seed := range uint64(seeds) {
		fmt.Fprint(&lines, "seed ", seed)
		for _, d := range []device{everything, modest} {
			job, _, err := generate(d, version, seed, usualSize)
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprint(&lines, " ", digest(t, job))
		}
		fmt.Fprintln(&lines)
	}
	return lines.String()
}

const changedGenerator = `generator %d has changed: it gives %q, which is not in %s.
Users' reports and baselines name programs by generator and seed, so do not renew that file. Undo the change, and add
a new version to "generators" instead. The programs also depend on package tiledata, on the source that ckw emits,
and on which programs the interpreter finds open.`

func TestAGeneratorNeverChanges(t *testing.T) {
	for version := 1; version <= len(generators); version++ {
		file, got := fmt.Sprintf("testdata/generator%d.txt", version), digests(t, version)
		want, err := os.ReadFile(file)
		if *update && errors.Is(err, fs.ErrNotExist) {
			want = []byte(got)
			err = os.WriteFile(file, want, 0o666)
		}
		if err != nil {
			t.Fatalf("%v: -update writes it for a new generator", err)
		}
		for line := range strings.Lines(got) {
			if !strings.Contains(string(want), line) {
				t.Fatalf(changedGenerator, version, line, file)
			}
		}
	}
}

func TestAnUnknownGeneratorIsRefused(t *testing.T) {
	for _, version := range []int{0, len(generators) + 1} {
		if _, _, err := generate(everything, version, 1, usualSize); err == nil {
			t.Errorf("generator %d gives a program", version)
		}
	}
}
