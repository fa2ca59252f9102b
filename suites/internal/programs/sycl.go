package programs

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/syclkernel"
)

// SYCL is the [fuzz.Target] for random kernels in SYCL. It has the generators of [Kernels].
type SYCL struct {
	Kernels
	Cached bool // the builds stay in the cache of the suite's programs
}

// The features that a campaign can leave out.
const (
	withoutUSM      = "usm"
	withoutBuffers  = "buffer"
	withoutRounding = "rounding_mode"
)

// Name implements [fuzz.Target].
func (SYCL) Name() string { return "sycl" }

// Case implements [fuzz.Target].
func (SYCL) Case() (string, harness.Rule) { return "sycl/fuzz", syclkernel.Rule }

// Features implements [fuzz.Target].
func (SYCL) Features() []string { return []string{withoutBuffers, withoutUSM, withoutRounding} }

// Owns implements [fuzz.Target].
func (SYCL) Owns(saved []byte) bool {
	var header struct{ SYCL json.RawMessage }
	saved, err := withoutByteOrderMark(saved)
	return err == nil && json.Unmarshal(saved, &header) == nil && header.SYCL != nil
}

// syclDevice is what the generators need to know about a SYCL device.
type syclDevice struct {
	device
	USM bool
}

func syclDeviceOf(d syclkernel.Device) syclDevice {
	types := slices.DeleteFunc(tile.Types(), func(t tile.Type) bool { return !d.Supports(t) })
	return syclDevice{device{Model: d.Model(), Types: types, Features: d.Features()}, d.HasUSM()}
}

// Survey implements [fuzz.Target].
func (SYCL) Survey(t *harness.T) []byte {
	d, _ := syclkernel.Survey(t)
	return harness.Must(json.Marshal(syclDeviceOf(d)))
}

// withSYCLSpellings drops the spellings that SYCL lacks.
func withSYCLSpellings(j launch.Job) launch.Job {
	j.Style.Spellings = slices.DeleteFunc(j.Style.Spellings, func(s ckw.Spelling) bool { return !s.InSYCL() })
	return j
}

// InSYCL returns a saved kernel of either target as a job for SYCL, with buffers.
func InSYCL(saved []byte) (launch.Job, error) {
	k, err := decode(saved)
	k.job.SYCL = new(ckw.Buffers)
	return withSYCLSpellings(k.job), err
}

// generate returns the program of a seed. An odd seed has USM, if the device does.
func (d syclDevice) generate(b fuzz.Batch, seed uint64) (launch.Job, *tile.Result, error) {
	memory := ckw.Buffers
	if slices.Contains(b.Without, withoutBuffers) || seed%2 == 1 && d.USM && !slices.Contains(b.Without, withoutUSM) {
		memory = ckw.USM
	}
	draw, err := generatorOf(b.Generator)
	if err != nil {
		return launch.Job{}, nil, err
	}
	return drawDefined(d.device, seed, func(name string, r *rand.Rand) (launch.Job, error) {
		job, err := draw(d.device, name, r, usualSize)
		if err == nil && slices.Contains(b.Without, withoutRounding) {
			for s := range job.Program.Statements() {
				s.Conversion = tile.Conversion{Saturate: s.Conversion.Saturate}
			}
		}
		job.SYCL = &memory
		return withSYCLSpellings(job), err
	})
}

// Generate implements [fuzz.Target].
func (SYCL) Generate(survey []byte, b fuzz.Batch) (fuzz.Program, error) {
	var d syclDevice
	if err := json.Unmarshal(survey, &d); err != nil {
		return nil, err
	}
	job, _, err := d.generate(b, b.First)
	if err != nil {
		return nil, err
	}
	return kernel{job: job, generator: b.Generator, model: d.Model}, nil
}

// Decode implements [fuzz.Target].
func (s SYCL) Decode(saved []byte) (fuzz.Program, error) {
	p, err := s.Kernels.Decode(saved)
	if err != nil {
		return nil, err
	}
	if job := p.(kernel).job; job.SYCL == nil {
		return nil, errors.New("it is no SYCL program")
	} else if _, err := job.Emit(); err != nil {
		return nil, err
	}
	return p, nil
}

// generated is the programs of one build.
type generated struct {
	key     string
	kernels []syclkernel.Kernel
	want    []*tile.Result
}

// lastGenerated is cached, because a batch that has failed is checked again in parts.
var lastGenerated generated

func generateAll(d syclkernel.Device, b fuzz.Batch, seeds fuzz.Seeds) generated {
	g := generated{key: fmt.Sprint(d, b.Generator, b.Without, seeds)}
	if g.key == lastGenerated.key {
		return lastGenerated
	}
	for i := range uint64(seeds.Count) {
		job, want, err := syclDeviceOf(d).generate(b, seeds.First+i)
		harness.Do(err)
		g.kernels, g.want = append(g.kernels, syclkernel.Emit(job)), append(g.want, want)
	}
	lastGenerated = g
	return g
}

// CheckSeeds implements [fuzz.Target].
func (s SYCL) CheckSeeds(t *harness.T, b fuzz.Batch) (coverage fuzz.Coverage) {
	d, ok := syclkernel.Survey(t)
	if !ok {
		return coverage
	}
	built := b.Built
	if built.Count == 0 {
		built = fuzz.Seeds{First: b.First, Count: b.Count}
	}
	g := generateAll(d, b, built)
	batch := d.Together(g.kernels...)
	if !s.Cached {
		batch = batch.Transient()
	}
	for i := range uint64(b.Count) {
		if b.UntilFault && t.Failed() {
			break
		}
		k, want := g.kernels[b.First+i-built.First], g.want[b.First+i-built.First]
		coverage.Precise.Add(checkableFloats(k.Program, want))
		coverage.Skipped++
		t.Sub(fuzz.Subcase(b.First+i), func() {
			d.Require(t, k)
			batch.Check(t, k, want)
			coverage.Skipped--
		})
	}
	return coverage
}

// CheckSaved implements [fuzz.Target].
func (s SYCL) CheckSaved(t *harness.T, saved []byte, _ harness.BuildMode) {
	s.CheckAmong(t, saved, nil)
}

// BuildSize implements [fuzz.SYCLTarget].
func (SYCL) BuildSize() int { return 48 }

// lastEmitted caches the kernels of the last call of CheckAmong, by the digests of their saved programs.
var lastEmitted map[[sha256.Size]byte]syclkernel.Kernel

// CheckAmong implements [fuzz.SYCLTarget].
func (SYCL) CheckAmong(t *harness.T, saved []byte, build [][]byte) {
	d, ok := syclkernel.Survey(t)
	if !ok {
		return
	}
	var kernels []syclkernel.Kernel
	emitted := map[[sha256.Size]byte]syclkernel.Kernel{}
	for _, data := range append(build, saved) {
		key := sha256.Sum256(data)
		k, known := lastEmitted[key]
		if !known {
			k = syclkernel.Emit(harness.Must(decode(data)).job)
		}
		kernels, emitted[key] = append(kernels, k), k
	}
	lastEmitted = emitted
	own := kernels[len(build)]
	d.Require(t, own)
	d.Together(kernels...).Transient().Check(t, own, harness.Must(d.Model().Run(own.Program, own.Launch)))
}
