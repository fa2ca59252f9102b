package programs

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"testing"

	"clconform/reference/tile"
)

// minimalDevice has no half and no 64-bit integers, and flushes subnormals.
var minimalDevice = device{
	Types: []tile.Type{tile.Int8, tile.Uint8, tile.Int16, tile.Uint16, tile.Int32, tile.Uint32, tile.Float},
	Model: tile.Device{Float: tile.Arithmetic{Flush: true}},
}

// digestOf covers the programs, ranges, inputs and styles that a generator gives for its first seeds. It does not cover
// the source that ckw emits for them, which may change.
func digestOf(t *testing.T, version int) string {
	const seeds = 48
	h := sha256.New()
	for seed := range uint64(seeds) {
		for _, d := range []device{fullDevice, minimalDevice} {
			job, _, err := generate(d, version, seed, usualSize)
			if err != nil {
				t.Fatal(err)
			}
			parts := []any{nameProgram(job.Program), job.Launch}
			if len(job.Style.Spellings) > 0 {
				parts = append(parts, job.Style)
			}
			if err := json.NewEncoder(h).Encode(parts); err != nil {
				t.Fatal(err)
			}
		}
	}
	return fmt.Sprintf("%.8x", h.Sum(nil))
}

// digests has an entry for each version of the generator.
var digests = map[int]string{
	1: "f06f770ec59b4bd3",
	2: "d1d1ec641eab1f00",
	3: "dde0254a3ba5e14a",
}

const changedGenerator = `generator %d gives programs with the digest %s, not %q.
Users' reports and baselines name programs by generator and seed. If the generator has been released, undo the change
and add a new version to "generators". The programs also depend on package tiledata, and on which programs the
interpreter rejects as having no single result.`

func TestASeedKeepsItsProgram(t *testing.T) {
	for version := 1; version <= len(generators); version++ {
		if got := digestOf(t, version); got != digests[version] {
			t.Errorf(changedGenerator, version, got, digests[version])
		}
	}
}

func TestAnUnknownGeneratorIsRefused(t *testing.T) {
	for _, version := range []int{0, len(generators) + 1} {
		if _, _, err := generate(fullDevice, version, 1, usualSize); err == nil {
			t.Errorf("generator %d gives a program", version)
		}
	}
}
