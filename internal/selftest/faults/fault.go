// Package faults makes a real driver faulty, or unusual but still conforming, in one way at a time. A fault changes
// calls, kernel source or returned data; it knows nothing of the models, the comparisons or the cases.
package faults

import (
	"slices"
	"strings"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
	"clconform/internal/sycl"
)

// Fault is one change to a driver.
type Fault struct {
	Name  string // the suite that must notice it, a slash, and a few hyphenated words
	Legal bool   // a conforming driver may behave like this, so no case may fail
	// Needs lists what the device must have for the fault to apply.
	Needs []harness.Need
	// BreaksBuild is set if the fault is that a build fails. Otherwise a failed build means that the injected change is
	// itself written wrongly.
	BreaksBuild bool
	// Benchmarks is set if only measuring shows the change. The selftest then measures the benchmarks with these names,
	// and does not run the suite's usual cases.
	Benchmarks []string
	// Inject is given every call once the device is open, and passes it on with x.Do.
	Inject injection
	// SYCL replaces Inject in a fault of a SYCL implementation.
	SYCL sycl.Fault
	// Under, if set, is how the names of the cases begin that must notice the fault.
	Under string
}

type injection = func(x *Injector, c *cl.Call)

// needing adds needs to each of the faults.
func needing(faults []Fault, needs ...harness.Need) []Fault {
	for i := range faults {
		faults[i].Needs = slices.Concat(faults[i].Needs, needs)
	}
	return faults
}

// Suite is the suite that the fault is aimed at.
func (f Fault) Suite() string {
	suite, _, _ := strings.Cut(f.Name, "/")
	return suite
}

// Find looks a fault up by name.
func Find(name string) (Fault, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(f Fault) bool { return f.Name == name }); i >= 0 {
		return all[i], true
	}
	return Fault{}, false
}

// Injector is a fault's access to the real driver.
type Injector struct {
	next    cl.Driver
	origins map[cl.Handle]*cl.Call // the call that created each object
	sleep   func(time.Duration)
}

// Wrap puts the fault in front of a driver.
func (f Fault) Wrap(next cl.Driver) cl.Driver { return f.wrap(next, time.Sleep) }

func (f Fault) wrap(next cl.Driver, sleep func(time.Duration)) cl.Driver {
	if f.Inject == nil {
		return next
	}
	x := &Injector{next: next, origins: map[cl.Handle]*cl.Call{}, sleep: sleep}
	return cl.DriverFunc(func(c *cl.Call) { f.Inject(x, c) })
}

// Changed gives a program's source and options as the fault would change them on their way to the driver's compiler. A
// compiler on the host from OpenCL C to SPIR-V is not called through OpenCL, so it gets the fault in this way.
func (f Fault) Changed(source, options string) (string, string) {
	null := cl.Pointer(nil)
	compiler := f.Wrap(cl.DriverFunc(func(call *cl.Call) {
		if c, ok := prototype.As[prototype.CreateProgramWithSource](call); ok {
			source = text(firstPointer(c.Strings))
		}
		if c, ok := prototype.As[prototype.BuildProgram](call); ok {
			options = text(c.Options)
		}
	}))
	sources := cl.Pointer(cl.Pointers(cl.Link{Block: cl.Text(source)}))
	compiler.Do(&cl.Call{Func: "clCreateProgramWithSource", Args: []cl.Arg{null, cl.Int(1), sources, null, null}})
	optionText := cl.Pointer(cl.Text(options))
	compiler.Do(&cl.Call{Func: "clBuildProgram", Args: []cl.Arg{null, cl.Int(0), null, optionText, null, null}})
	return source, options
}

// Do passes a call to the real driver.
func (x *Injector) Do(c *cl.Call) {
	x.next.Do(c)
	if c.Result != 0 {
		x.origins[c.Result] = c
	}
}

// Origin is the call that made the object in an argument, with its format, flags or name; or nil.
func (x *Injector) Origin(object *cl.Arg) *cl.Call { return x.origins[cl.Handle(object.Value)] }

// before changes the arguments of each call to the function whose prototype is P.
func before[P prototype.Prototype](change func(*Injector, P)) injection {
	return func(x *Injector, call *cl.Call) {
		if c, ok := prototype.As[P](call); ok {
			change(x, c)
		}
		x.Do(call)
	}
}

// after changes the results of each call to the function whose prototype is P.
func after[P prototype.Prototype](change func(*Injector, P)) injection {
	return func(x *Injector, call *cl.Call) {
		x.Do(call)
		if c, ok := prototype.As[P](call); ok {
			change(x, c)
		}
	}
}

// rewrite changes the source of every program. If the source stays the same, so do the call's arguments, such as the
// lists of several strings and the invalid lists that the suite api passes.
func rewrite(change func(source string) string) injection {
	return before(func(_ *Injector, c prototype.CreateProgramWithSource) {
		source := text(firstPointer(c.Strings))
		if changed := change(source); changed != source {
			*c.Strings = cl.Pointer(cl.Pointers(cl.Link{Block: cl.Text(changed)}))
		}
	})
}

// prepend puts OpenCL C, such as a macro that shadows a built-in, before each program that mentions trigger. The other
// programs stay as they are, and so stay in the driver's cache.
func prepend(trigger, head string) injection {
	return rewrite(func(source string) string {
		if !strings.Contains(source, trigger) {
			return source
		}
		return head + "\n" + source
	})
}
