package syclkernel

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	host "clconform/internal/sycl"
	"clconform/suites/internal/sycl"
)

// This file puts kernels together into programs, and takes them apart again if the compiler refuses one.

var (
	//go:embed program.cpp.txt
	programText     string
	programTemplate = template.Must(template.New("program").Parse(programText))
)

// Kernel is a job (a generated program with its launch) that has been written as SYCL.
type Kernel struct {
	launch.Job
	code *ckw.Kernel
}

// Emit writes a job whose field SYCL is set. The kernel's name ends in a digest of its code, so that any kernels can
// share a build.
func Emit(j launch.Job) Kernel {
	renamed, program := j, *j.Program
	digest := sha256.Sum256([]byte(harness.Must(j.Emit()).Source))
	program.Name = fmt.Sprintf("%.32s_%x", program.Name, digest[:5])
	renamed.Program = &program
	return Kernel{j, harness.Must(renamed.Emit())}
}

func (k Kernel) sameCode(other Kernel) bool { return k.code.Name == other.code.Name }

// Batch is some kernels that share a build.
type Batch struct {
	kernels     []Kernel
	isTransient bool
}

// Together returns a batch of those kernels that the device can run. Its build stays in the cache for later runs.
func (d Device) Together(kernels ...Kernel) (b Batch) {
	for _, k := range kernels {
		if d.Lacks(k) == "" && !slices.ContainsFunc(b.kernels, k.sameCode) {
			b.kernels = append(b.kernels, k)
		}
	}
	return b
}

// Transient returns the batch for a build that no later run is likely to need.
func (b Batch) Transient() Batch { return Batch{b.kernels, true} }

func (b Batch) source() string {
	var code []*ckw.Kernel
	for _, k := range b.kernels {
		code = append(code, k.code)
	}
	var source strings.Builder
	harness.Do(programTemplate.Execute(&source, map[string]any{"Prelude": ckw.SYCLPrelude(), "Kernels": code}))
	if b.isTransient {
		source.WriteString(host.Transient)
	}
	return source.String()
}

func (b Batch) builds(t *harness.T) bool { return sycl.Builds(t, b.source()) }

// partWith returns the largest part of the batch that has k and that the compiler takes, or else k alone. But if the
// compiler refuses a part although it takes both halves, no single kernel is the cause, and that part is the result.
func (b Batch) partWith(t *harness.T, k Kernel) Batch {
	if t.Settings().Alone {
		return Batch{[]Kernel{k}, true}
	}
	for len(b.kernels) > 1 && !b.builds(t) {
		middle := len(b.kernels) / 2
		own, other := Batch{b.kernels[:middle], true}, Batch{b.kernels[middle:], true}
		if !slices.ContainsFunc(own.kernels, k.sameCode) {
			own, other = other, own
		}
		if own.builds(t) && other.builds(t) {
			break
		}
		b = own
	}
	return b
}

// compiles tells whether the compiler, and then the driver, takes one of the batch's kernels.
func (b Batch) compiles(t *harness.T, k Kernel) bool {
	options := k.options()
	options["launch"] = false
	return sycl.Survives(t, b.partWith(t, k).source(), [][]byte{options.Blob()})
}

// Family is a kernel that has the code of several cases, its members. An argument selects one of them.
type Family struct {
	Shared Kernel
	// Members returns a kernel of its own for each member. It is called only if Shared does not compile.
	Members func() []Kernel

	apart *Batch // the members' own kernels, if they run in those
	known bool
}

// Apart returns the batch of the members' own kernels, if the family's kernel in b does not compile because of some
// members. Only their cases then fail. Otherwise it returns nil.
func (f *Family) Apart(t *harness.T, d Device, b Batch) *Batch {
	if !f.known && !b.compiles(t, f.Shared) {
		own := d.Together(f.Members()...).Transient()
		if slices.ContainsFunc(own.kernels, func(k Kernel) bool { return !own.compiles(t, k) }) {
			f.apart = &own
		}
	}
	f.known = true
	return f.apart
}
