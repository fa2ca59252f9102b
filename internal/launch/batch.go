package launch

import (
	"cmp"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tile"
)

// Batch is a list of jobs (generated kernels with their launches) that are built together, in as few programs as
// possible.
type Batch struct {
	Jobs []Job
	Want []*tile.Result // the expected result of each job, from [Expect]
	Mode harness.BuildMode
	// UntilFault leaves out the jobs after the first that fails.
	UntilFault bool
}

// Check runs each job as a subcase with its program's name. If a shared build fails, each of its jobs is built alone,
// to find the kernel at fault. It returns how many jobs were skipped, as when their work-group is too large for the
// device.
func (b Batch) Check(t *harness.T) (skipped int) {
	kernels, needs := make([]*ckw.Kernel, len(b.Jobs)), make([][]harness.Need, len(b.Jobs))
	var builds []*sharedBuild
	var wanted []*tile.Program
	for i, j := range b.Jobs {
		// Emit generates the OpenCL C.
		kernels[i] = harness.Must(j.Emit())
		needs[i] = append(j.needs(), buildNeeds(j.Program, kernels[i])...)
		if t.Wants(j.Program.Name) && meets(t.Device(), needs[i]) {
			builds = join(builds, t.Device(), j.Program, kernels[i])
			wanted = append(wanted, j.Program)
		}
	}
	// A device may pad structs more than the interpreter assumes. padsMore then warns, and the job is not run.
	layouts := buildLayoutQueries(t, b.Mode, wanted...)
	built := map[*ckw.Kernel]*cl.Program{}
	var buildErr error
	for _, shared := range builds {
		program, err := t.ProgramAs(b.Mode, shared.source, shared.options)
		buildErr = cmp.Or(buildErr, err)
		for _, k := range shared.kernels {
			if err == nil {
				built[k] = program
			}
		}
	}
	for i, j := range b.Jobs {
		if b.UntilFault && t.Failed() {
			break
		}
		compared := false
		t.Sub(j.Program.Name, func() {
			t.Require(needs[i]...)
			if layouts.padsMore(t, j.Program) {
				return
			}
			want := b.Want[i]
			if t.Settings().Relaxations() != 0 { // a generator does not know the run's options
				want = Expect(t, j)
			}
			if program := built[kernels[i]]; program != nil {
				SaveForShrinking(t, j, b.Mode)
				Compare(t, j, want, Execute(t, program, kernels[i], j))
			} else {
				Compare(t, j, want, Run(t, j, b.Mode))
			}
			compared = true
		})
		if !compared && !t.Failed() {
			skipped++
		}
	}
	if !t.Failed() {
		harness.Do(buildErr)
	}
	return skipped
}

// sharedBuild is the kernels of one build.
type sharedBuild struct {
	kernels         []*ckw.Kernel
	source, options string
	constants       int // a program's constant objects may count against each of its kernels
}

// join adds a kernel to the first build that has the same options and stays within the device's limit on constant
// arguments. If there is none, it starts a new build.
func join(builds []*sharedBuild, d *cl.Device, p *tile.Program, k *ckw.Kernel) []*sharedBuild {
	options, constants := options(d, p), constantCount(p)
	at := slices.IndexFunc(builds, func(shared *sharedBuild) bool {
		return shared.options == options && shared.constants+constants <= d.Int(cl.DeviceMaxConstantArgs)
	})
	if at < 0 {
		at = len(builds)
		builds = append(builds, &sharedBuild{options: options})
	}
	shared := builds[at]
	shared.kernels = append(shared.kernels, k)
	shared.source += k.Source + "\n"
	shared.constants += constants
	return builds
}
