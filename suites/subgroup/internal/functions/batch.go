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

// This file groups the call sites into batches, each of which shares one kernel. A call site is one function with one
// type in one setting, which is the code around the call.

//go:embed function.cl
var functionSource string

// batchKey is equal for the call sites that are compiled into one kernel, to save build time.
type batchKey struct {
	setting   setting
	workGroup bool
	quick     bool   // the call sites are in the quick profile
	family    string // the name of a group of functions, such as "ballot"
	scalar    harness.Scalar
	only      string // the function's name, if the call site is not batched; each function has one such site
}

func (p callSite) batchKey() batchKey {
	key := batchKey{setting: p.setting, workGroup: p.family.workGroup, quick: quickCallSites()[p]}
	if !key.quick || p.setting == p.family.usualSetting() {
		key.family = p.family.name
	}
	if !key.quick {
		key.scalar = p.element.Scalar
	}
	if !key.quick && p.setting == plainSetting && p.element == p.function.types[0] {
		key.only = p.function.name + p.function.overload
	}
	return key
}

const functionGroup = "subgroup/function"

// name is the call site's part of a case name, between the group's name and the work-group size.
func (p callSite) name() string {
	parameters := fmt.Sprintf("type=%v/setting=%s", p.element, p.setting)
	return path.Join(p.family.name, p.function.name, p.function.overload, parameters)
}

// program names the batch after its first call site.
func (key batchKey) program() string { return batchNames()[key] }

var batchNames = sync.OnceValue(func() map[batchKey]string {
	names := map[batchKey]string{}
	for key, callSites := range batches() {
		names[key] = functionGroup + reports.BatchSegment + callSites[0].name()
	}
	return names
})

func (family *family) callSites() (all []callSite) {
	for i := range family.functions {
		f := &family.functions[i]
		for _, e := range f.types {
			for _, s := range settings {
				all = append(all, callSite{family, f, e, s})
			}
		}
	}
	return slices.DeleteFunc(all, func(p callSite) bool { return !p.defined() })
}

var batches = sync.OnceValue(func() map[batchKey][]callSite {
	all := map[batchKey][]callSite{}
	for i := range families {
		for _, p := range families[i].callSites() {
			all[p.batchKey()] = append(all[p.batchKey()], p)
		}
	}
	return all
})

// route selects the macros with which the kernel finds its ids: those for work-groups, or for sub-groups.
func (p callSite) route() subgroups.Route {
	if p.family.workGroup {
		return subgroups.WorkGroup
	}
	return subgroups.Indexed
}

// source returns function.cl, after a macro that lists the call sites.
func source(callSites []callSite) string {
	var text strings.Builder
	text.WriteString("#define CALLS(each)")
	for i, p := range callSites {
		f := p.function
		fmt.Fprintf(&text, " \\\n\teach(%d, %v, %v, %s(%s))", i, p.element, p.resultType(), f.form, f.name)
	}
	return text.String() + "\n\n" + functionSource
}

// size returns the sub-group size that the kernel requires.
func (p callSite) size(t *harness.T) subgroups.Size {
	if p.setting != smallest && p.setting != largest {
		return p.setting.unoptimisedSize()
	}
	offered := slices.DeleteFunc(subgroups.Offered(t.Device()), func(n int) bool { return n < 1 || n > maxLanes })
	if len(offered) == 0 {
		t.Skip(fmt.Sprint("a required sub-group size of at most ", maxLanes))
	}
	if p.setting == smallest {
		return subgroups.Size(slices.Min(offered))
	}
	return subgroups.Size(slices.Max(offered))
}

func (p callSite) mode(t *harness.T) harness.BuildMode {
	if p.setting == unoptimised || p.setting.isUnoptimisedAtSize() {
		return harness.Unoptimised
	}
	return t.Settings().Build
}

func (p callSite) options(t *harness.T) string {
	options := "-DSETTING_" + string(p.setting)
	if p.family.workGroup { // the other route asks for the language itself
		options += " " + t.Device().Language()
	}
	return options
}

// claimed lists the call sites of the batch whose needs the device meets.
func (key batchKey) claimed(d *cl.Device) []callSite {
	return slices.DeleteFunc(slices.Clone(batches()[key]), func(p callSite) bool {
		return slices.ContainsFunc(p.needs(), func(need harness.Need) bool { return !need.Met(d) })
	})
}

// kernelName differs between programs. A driver that fails to load a kernel may run an earlier one of the same name,
// which can hide the fault, and kill the worker many cases later.
func (p callSite) kernelName(t *harness.T, callSites []callSite) string {
	return fmt.Sprintf("test_%08x", crc32.ChecksumIEEE(fmt.Append(nil, source(callSites), p.options(t), p.mode(t))))
}

// kernel builds a kernel with only this call site.
func (p callSite) kernel(t *harness.T) *cl.Kernel {
	name := p.kernelName(t, []callSite{p})
	return p.route().KernelAs(t, p.mode(t), p.size(t), source([]callSite{p}), p.options(t)+" -DNAME="+name, name)
}

// shared builds a kernel with several call sites.
func (p callSite) shared(t *harness.T, callSites []callSite) (*cl.Kernel, error) {
	name := p.kernelName(t, callSites)
	options := p.options(t) + " -DNAME=" + name + harness.DefineIf(len(callSites) > 1, "SHARED")
	program, err := p.route().Program(t, p.mode(t), p.size(t), source(callSites), options)
	if err != nil {
		return nil, err
	}
	return program.Kernel(name)
}
