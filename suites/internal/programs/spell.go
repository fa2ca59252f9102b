package programs

import (
	"math/rand/v2"

	"clconform/ckw"
	"clconform/internal/launch"
)

// drawVersion3 writes the program of version 2 with a random selection of spellings. The order of its draws must not
// change.
func drawVersion3(d device, name string, r *rand.Rand, size int) (launch.Job, error) {
	const lastSpelling = ckw.Digraphs // a later one needs a new version
	job, err := drawVersion2(d, name, r, size)
	job.Style.Seed = r.Uint32()
	rarity := []int{2, 2, 4, 8}[r.IntN(4)]
	for s := range lastSpelling + 1 {
		// Volatile is rarer, because it leaves an optimiser little to get wrong.
		if r.IntN(rarity) == 0 && (s != ckw.Volatile || r.IntN(2) == 0) {
			job.Style.Spellings = append(job.Style.Spellings, s)
		}
	}
	return job, err
}
