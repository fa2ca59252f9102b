// Package programs generates random kernels for the fuzzer, checks them on a device, shrinks those that a driver gets
// wrong, and saves them. A kernel is a tile.Program, so the interpreter gives its expected result.
//
// The files generate*.go are version 1 of the generator, and compose*.go are version 2, which builds on it. Version 3,
// in spell.go, varies how those programs are written. The files shrink*.go reduce a failing program, and saved*.go read
// and write program.json.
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

// device is what the generators need to know about a device.
type device struct {
	Model    tile.Device
	Types    []tile.Type // the types that it supports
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

// generators lists every version of the generator, from 1. Reports name a program by a version and a seed, so a
// released version must never change its output. Add a new version instead.
var generators = []func(d device, name string, r *rand.Rand, size int) (launch.Job, error){
	drawVersion1,
	drawVersion2,
	drawVersion3,
}

const (
	usualSize = 50 // statements
	attempts  = 50
)

func generatorOf(version int) (func(device, string, *rand.Rand, int) (launch.Job, error), error) {
	if version < 1 || version > len(generators) {
		return nil, fmt.Errorf("there is no generator %d", version)
	}
	return generators[version-1], nil
}

// generate returns the random program of a seed, with about size statements, and its result.
func generate(d device, version int, seed uint64, size int) (launch.Job, *tile.Result, error) {
	draw, err := generatorOf(version)
	if err != nil {
		return launch.Job{}, nil, err
	}
	return drawDefined(d, seed, func(name string, r *rand.Rand) (launch.Job, error) { return draw(d, name, r, size) })
}

// drawDefined returns the program that draw makes for a seed, and its result. Rarely, a program has no single result,
// for example because a branch depends on a subnormal that may be flushed. It is then drawn again.
func drawDefined(
	d device, seed uint64, draw func(name string, r *rand.Rand) (launch.Job, error),
) (job launch.Job, want *tile.Result, err error) {
	for attempt := range uint64(attempts) {
		job, err = draw(fuzz.Subcase(seed), rand.New(rand.NewPCG(seed, attempt)))
		if err == nil {
			want, err = d.Model.Run(job.Program, job.Launch)
		}
		// ErrOpen means that the specification allows more than one result.
		if !errors.Is(err, tile.ErrOpen) {
			break
		}
	}
	if err != nil {
		err = fmt.Errorf("random program %d: %w", seed, err)
	}
	return job, want, err
}
