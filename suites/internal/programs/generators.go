// Package programs makes random tile programs, checks them on a device, shrinks those that a driver gets wrong, and
// saves them.
package programs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/fuzz"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// device is what random programs must know of a device.
type device struct {
	Model    tile.Device
	Types    []tile.Type // those that it computes with
	Features tile.Feature
	Images   bool
}

func deviceOf(d *cl.Device) device {
	lacks := func(t tile.Type) bool { return !launch.Supports(d, t) }
	return device{
		Model:    launch.Model(d),
		Types:    slices.DeleteFunc(tile.Types(), lacks),
		Features: launch.Features(d),
		Images:   harness.Images().Met(d),
	}
}

// generators holds every version of the generator, from 1. Reports name a program by a version and a seed, so a
// released version never changes what it draws: add one.
var generators = []func(d device, name string, r *rand.Rand, size int) (launch.Job, error){
	drawVersion1,
	drawVersion2,
}

const (
	usualSize = 50 // statements
	attempts  = 50
)

// generate returns the random program of a seed, with about size statements, and its result. The rare program that
// the interpreter finds open, as when a branch hangs on a flushed subnormal, is drawn again.
func generate(d device, version int, seed uint64, size int) (job launch.Job, want *tile.Result, err error) {
	if version < 1 || version > len(generators) {
		return job, nil, fmt.Errorf("there is no generator %d", version)
	}
	draw := generators[version-1]
	for attempt := range uint64(attempts) {
		job, err = draw(d, fuzz.Subcase(seed), rand.New(rand.NewPCG(seed, attempt)), size)
		if err == nil {
			want, err = d.Model.Run(job.Program, job.Launch)
		}
		if !errors.Is(err, tile.ErrOpen) {
			break
		}
	}
	if err != nil {
		err = fmt.Errorf("random program %d: %w", seed, err)
	}
	return job, want, err
}
