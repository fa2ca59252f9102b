package kernelwriter

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/sycl"
	"clconform/suites/internal/syclkernel"
)

// This file runs the generated kernels as SYCL. The kernels of many cases share one C++ build, so each case can write
// the kernels of the others: they depend only on the run's seed and on the device.

// syclCase is one case of sycl/kernel.
type syclCase struct {
	test, params string
	build        string // the name of the C++ program that has its kernel, unless it is quick
	quick        bool
	memory       ckw.Memory
	types        []tile.Type // those that the device must have before job is called

	job func(syclRun, *rand.Rand) launch.Job
	// want, if set, replaces the interpreter.
	want func(launch.Job) *tile.Result
	// family is the name of the kernel that the case shares with others, if any. shared returns that kernel, and
	// selector the tensor that selects the case in it.
	family   string
	shared   func(syclRun) *tile.Program
	selector func(syclRun) tile.Tensor
}

func (c *syclCase) String() string { return c.params }

// program names the case's build. The quick profile has two builds of its own, with only the kernels that it runs.
func (c *syclCase) program() string {
	switch {
	case !c.quick:
		return "sycl kernel " + c.build
	case c.family != "":
		return "sycl kernel quick families"
	}
	return "sycl kernel quick"
}

// syclRun is all that the kernels depend on.
type syclRun struct {
	syclkernel.Device
	seed uint64
}

// ownJob returns the case's job, with a kernel that has no other case.
func (c *syclCase) ownJob(run syclRun) launch.Job {
	job := c.job(run, rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendln(nil, run.seed, c.test, c.params)))))
	job.SYCL = &c.memory
	return job
}

// inFamily makes a case a member of a family, whose shared kernel it runs in.
func inFamily[M comparable](c syclCase, name string, member M, of func(syclRun) family[M]) syclCase {
	withoutKernel := c.job
	c.job = func(run syclRun, r *rand.Rand) launch.Job {
		return of(run).withOwnKernel(member, withoutKernel(run, r))
	}
	c.family = name
	c.shared = func(run syclRun) *tile.Program { return of(run).sharedProgram() }
	c.selector = func(run syclRun) tile.Tensor { return of(run).selector(member) }
	return c
}

// syclBuild is the kernels of the cases that have the same program.
type syclBuild struct {
	batch    syclkernel.Batch
	families map[string]*syclkernel.Family
}

// lastBuild is cached, because the cases of a build run one after another.
var lastBuild struct {
	program string
	run     syclRun
	syclBuild
}

func (run syclRun) build(program string) syclBuild {
	if lastBuild.program == program && lastBuild.run == run {
		return lastBuild.syclBuild
	}
	cases := slices.DeleteFunc(slices.Clone(syclCases()), func(c *syclCase) bool {
		return c.program() != program || run.LacksFor(c.types...) != ""
	})
	b := syclBuild{families: map[string]*syclkernel.Family{}}
	var kernels []syclkernel.Kernel
	for _, c := range cases {
		switch {
		case c.family == "":
			kernels = append(kernels, syclkernel.Emit(c.ownJob(run)))
		case b.families[c.family] == nil:
			b.families[c.family] = run.family(c, cases)
			kernels = append(kernels, b.families[c.family].Shared)
		}
	}
	b.batch = run.Together(kernels...)
	lastBuild.program, lastBuild.run, lastBuild.syclBuild = program, run, b
	return b
}

// family writes the shared kernel of first, whose other members are among the cases.
func (run syclRun) family(first *syclCase, cases []*syclCase) *syclkernel.Family {
	job := first.ownJob(run)
	job.Program, job.Tensors = first.shared(run), append(job.Tensors, first.selector(run))
	return &syclkernel.Family{Shared: syclkernel.Emit(job), Members: func() (members []syclkernel.Kernel) {
		for _, c := range cases {
			if c.family == first.family {
				members = append(members, syclkernel.Emit(c.ownJob(run)))
			}
		}
		return members
	}}
}

func checkInSYCL(t *harness.T, c *syclCase) {
	device, ok := syclkernel.Survey(t)
	if !ok {
		return
	}
	if aspect := device.LacksFor(c.types...); aspect != "" {
		t.Skip(aspect)
	}
	run := syclRun{device, t.Settings().Seed}
	kernel := syclkernel.Emit(c.ownJob(run))
	device.Require(t, kernel)
	var want *tile.Result
	if c.want != nil {
		want = c.want(kernel.Job)
	} else {
		want = harness.Must(device.Model().Run(kernel.Program, kernel.Launch))
	}
	b := run.build(c.program())
	batch := b.batch
	if f := b.families[c.family]; f != nil && !t.Settings().Alone {
		device.Require(t, f.Shared)
		if apart := f.Apart(t, device, batch); apart != nil {
			batch = *apart
		} else {
			own := kernel
			kernel = f.Shared
			kernel.Launch, kernel.Explain = own.Launch, own.Explain
			kernel.Tensors = append(slices.Clone(own.Tensors), c.selector(run))
		}
	}
	batch.Check(t, kernel, want)
}

// syclCases lists the cases of every test but the random programs.
var syclCases = sync.OnceValue(func() (cases []*syclCase) {
	for _, test := range syclTests {
		for _, c := range test.cases() {
			c.test = test.name
			cases = append(cases, &c)
		}
	}
	return cases
})

// SYCLSuite holds the tests of sycl/kernel.
var SYCLSuite = func() (suite harness.Suite) {
	for _, test := range syclTests {
		cases := func() []*syclCase {
			return slices.DeleteFunc(slices.Clone(syclCases()), func(c *syclCase) bool { return c.test != test.name })
		}
		suite = append(suite, harness.Test[*syclCase]{
			Name: "sycl/kernel/" + test.name, Rule: test.rule, Patience: sycl.TimeFactor,
			Params: harness.Combine(func(c **syclCase) harness.Fields {
				return harness.Fields{harness.Expand("", c, cases)}
			}).QuickOnly(func(c *syclCase) bool { return c.quick }),
			Program: (*syclCase).program,
			Run:     checkInSYCL,
		})
	}
	return append(suite, randomInSYCL)
}()
