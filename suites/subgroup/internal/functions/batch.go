package functions

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"sync"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reports"
	"clconform/suites/internal/subgroups"
)

//go:embed function.cl
var functionSource string

// company names the probes that share a kernel.
type company struct {
	setting   setting
	workGroup bool
	quick     bool
	family    string
	scalar    harness.Scalar
	only      string // the function's name, if it shares with none: each is tried once in its own kernel
}

func (p probe) company() company {
	c := company{setting: p.setting, workGroup: p.family.workGroup, quick: quickProbes()[p]}
	if !c.quick || p.setting == p.family.usualSetting() {
		c.family = p.family.name
	}
	if !c.quick {
		c.scalar = p.element.Scalar
	}
	if !c.quick && p.setting == plainly && p.element == p.function.types[0] {
		c.only = p.function.name + p.function.overload
	}
	return c
}

const functionGroup = "subgroup/function"

// name is that of the probe's cases below the group, without the shape of their work-groups.
func (p probe) name() string {
	parameters := fmt.Sprintf("type=%v/setting=%s", p.element, p.setting)
	return path.Join(p.family.name, p.function.name, p.function.overload, parameters)
}

// program names the batch after its first probe.
func (c company) program() string { return batchNames()[c] }

var batchNames = sync.OnceValue(func() map[company]string {
	names := map[company]string{}
	for c, probes := range batches() {
		names[c] = functionGroup + reports.BatchSegment + probes[0].name()
	}
	return names
})

func (family *family) probes() (all []probe) {
	for i := range family.functions {
		f := &family.functions[i]
		for _, e := range f.types {
			for _, s := range settings {
				all = append(all, probe{family, f, e, s})
			}
		}
	}
	return slices.DeleteFunc(all, func(p probe) bool { return !p.defined() })
}

var batches = sync.OnceValue(func() map[company][]probe {
	all := map[company][]probe{}
	for i := range families {
		for _, p := range families[i].probes() {
			all[p.company()] = append(all[p.company()], p)
		}
	}
	return all
})

func (p probe) route() subgroups.Route {
	if p.family.workGroup {
		return subgroups.WorkGroup
	}
	return subgroups.Indexed
}

func source(probes []probe) string {
	var text strings.Builder
	text.WriteString("#define CALLS(each)")
	for i, p := range probes {
		f := p.function
		fmt.Fprintf(&text, " \\\n\teach(%d, %v, %v, %s(%s))", i, p.element, p.resultType(), f.form, f.name)
	}
	return text.String() + "\n\n" + functionSource
}

// size is the one to require.
func (p probe) size(t *harness.T) subgroups.Size {
	if !p.setting.sized() {
		return subgroups.AnySize
	}
	offered := slices.DeleteFunc(subgroups.Offered(t.Device()), func(n int) bool { return n < 1 || n > mostLanes })
	if len(offered) == 0 {
		t.Skip(fmt.Sprint("a required sub-group size of at most ", mostLanes))
	}
	if p.setting == smallest {
		return subgroups.Size(slices.Min(offered))
	}
	return subgroups.Size(slices.Max(offered))
}

func (p probe) mode(t *harness.T) harness.BuildMode {
	if p.setting == unoptimised {
		return harness.Unoptimised
	}
	return t.Settings().Build
}

func (p probe) options(t *harness.T) string {
	options := "-DSETTING_" + string(p.setting)
	if p.family.workGroup { // the other route asks for the language itself
		options += " " + t.Device().Language()
	}
	return options
}

// claimed lists the company's probes whose needs the device meets.
func (c company) claimed(d *cl.Device) []probe {
	return slices.DeleteFunc(slices.Clone(batches()[c]), func(p probe) bool {
		return slices.ContainsFunc(p.needs(), func(need harness.Need) bool { return !need.Met(d) })
	})
}

// kernelName differs between programs. A driver that fails to load a kernel may run an earlier one of the same name,
// which can hide the fault, and kill the worker many cases later.
func (p probe) kernelName(t *harness.T, probes []probe) string {
	return fmt.Sprintf("test_%08x", crc32.ChecksumIEEE(fmt.Append(nil, source(probes), p.options(t), p.mode(t))))
}

// kernel is the probe's own.
func (p probe) kernel(t *harness.T) *cl.Kernel {
	name := p.kernelName(t, []probe{p})
	return p.route().KernelAs(t, p.mode(t), p.size(t), source([]probe{p}), p.options(t)+" -DNAME="+name, name)
}

// shared builds the kernel of several probes.
func (p probe) shared(t *harness.T, probes []probe) (*cl.Kernel, error) {
	name := p.kernelName(t, probes)
	options := p.options(t) + " -DNAME=" + name + harness.DefineIf(len(probes) > 1, "SHARED")
	program, err := p.route().Program(t, p.mode(t), p.size(t), source(probes), options)
	if err != nil {
		return nil, err
	}
	return program.Kernel(name)
}
