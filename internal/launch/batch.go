package launch

import (
	"cmp"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tile"
)

// Batch is jobs that share as few builds as they can.
type Batch struct {
	Jobs []Job
	Want []*tile.Result // each job's, from [Expect]
	Mode harness.BuildMode
	// UntilFault leaves out the jobs after the first that fails.
	UntilFault bool
}

// Check checks each job as the subcase of its program's name. If a build fails, each of its jobs is built alone, which
// names the kernel at fault. It returns how many jobs were skipped, as when the device has no room for their work-group.
func (b Batch) Check(t *harness.T) (skipped int) {
	kernels, needs := make([]*ckw.Kernel, len(b.Jobs)), make([][]harness.Need, len(b.Jobs))
	var units []*unit
	var wanted []*tile.Program
	for i, j := range b.Jobs {
		kernels[i] = harness.Must(ckw.Emit(j.Program))
		needs[i] = append(j.needs(), room(j.Program, kernels[i])...)
		if t.Wants(j.Program.Name) && meets(t.Device(), needs[i]) {
			units = join(units, t.Device(), j.Program, kernels[i])
			wanted = append(wanted, j.Program)
		}
	}
	layouts := buildLayoutQueries(t, b.Mode, wanted...)
	built := map[*ckw.Kernel]*cl.Program{}
	var refusal error
	for _, u := range units {
		program, err := t.ProgramAs(b.Mode, u.source, u.options)
		refusal = cmp.Or(refusal, err)
		for _, k := range u.kernels {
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
			if program := built[kernels[i]]; program != nil {
				Offer(t, j, b.Mode)
				Compare(t, j, b.Want[i], Execute(t, program, kernels[i], j))
			} else {
				Compare(t, j, b.Want[i], Run(t, j, b.Mode))
			}
			compared = true
		})
		if !compared && !t.Failed() {
			skipped++
		}
	}
	if !t.Failed() {
		harness.Do(refusal)
	}
	return skipped
}

// unit is the kernels of one build.
type unit struct {
	kernels         []*ckw.Kernel
	source, options string
	constants       int // a program's constant objects may count against each of its kernels
}

// join adds a kernel to the first unit that has its options and room for it, or to a new one.
func join(units []*unit, d *cl.Device, p *tile.Program, k *ckw.Kernel) []*unit {
	options, constants := options(d, p), constantCount(p)
	at := slices.IndexFunc(units, func(u *unit) bool {
		return u.options == options && u.constants+constants <= d.Int(cl.DeviceMaxConstantArgs)
	})
	if at < 0 {
		at, units = len(units), append(units, &unit{options: options})
	}
	u := units[at]
	u.kernels, u.source, u.constants = append(u.kernels, k), u.source+k.Source+"\n", u.constants+constants
	return units
}
