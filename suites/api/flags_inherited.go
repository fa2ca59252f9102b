package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file tries the flags of an object that is made from a buffer, with all the flags of that buffer.

// A child is a kind of object that covers the whole of a buffer.
type child struct {
	container
	over func(parent cl.Arg) args
}

var children = []child{
	{renamed(inBuffer, "sub_buffer", "clCreateSubBuffer"), func(parent cl.Arg) args {
		return regionOf(parent, 0, bufferSize)
	}},
	{renamed(inImage, "image", "clCreateImage"), imageOverBuffer},
}

func renamed(c container, name string, create cl.Func) container {
	c.name, c.create = name, create
	return c
}

type inheriting struct {
	child       child
	parent, own memFlags
}

// narrows tells whether a child asks for no access that its parent lacks, and for no host memory of its own.
func (p inheriting) narrows() bool {
	kernelAccess := !p.own.has(accessFlags) || !p.parent.has(cl.MemReadOnly|cl.MemWriteOnly) ||
		p.own.has(cl.MemFlags(p.parent)&accessFlags)
	hostAccess := !p.own.has(cl.MemHostReadOnly|cl.MemHostWriteOnly) || !p.parent.has(hostAccessFlags) ||
		p.own.has(cl.MemFlags(p.parent)&hostAccessFlags)
	return kernelAccess && hostAccess && !p.own.has(hostPtrFlags)
}

// effective gives the child's own flags, and the parent's for each group in which the child has none.
func (p inheriting) effective() memFlags {
	flags := p.own
	for _, group := range []cl.MemFlags{accessFlags, hostAccessFlags} {
		if !flags.has(group) {
			flags |= p.parent & memFlags(group)
		}
	}
	return flags
}

func (p inheriting) create(s fixture) (result, error) {
	return s.try(p.child.create, p.child.over(s.bufferWith(cl.MemFlags(p.parent))).and(args{"flags": cl.Int(p.own)}))
}

// inheritanceTest has a subcase for each pair of flags that include accepts.
func inheritanceTest(name string, include func(inheriting) bool, run func(fixture, inheriting)) harness.Declaration {
	return harness.Test[inheriting]{
		Name: "api/flags/" + name,
		Rule: memoryFlagRule,
		Params: harness.Combine(func(p *inheriting) harness.Fields {
			return harness.Fields{harness.Vary("", &p.child, children...)}
		}),
		Subcases: harness.Combine(func(p *inheriting) harness.Fields {
			accesses := legalSubsets(accessFlags | hostAccessFlags)
			return harness.Fields{
				harness.Vary("parent", &p.parent, accesses...),
				harness.Vary("child", &p.own, slices.Concat(accesses, legalSubsets(hostPtrFlags)[1:])...),
			}
		}).Where(include),
		Needs: func(p inheriting) []harness.Need { return p.child.needs },
		Run:   func(t *harness.T, p inheriting) { run(newFixture(t), p) },
	}
}

var inheritanceTests = harness.Suite{
	inheritanceTest("inherited", inheriting.narrows, func(s fixture, p inheriting) {
		object := harness.Must(p.create(s)).object.Mem()
		s.t.Right(1)
		if p.child.create == "clCreateSubBuffer" { // the text of the query does not speak of images
			checkFlags(s, object, accessFlags|hostAccessFlags, p.effective())
		}
		if !p.own.has(accessFlags) && !p.parent.has(accessFlags) { // the host's access is independent of a kernel's
			p.child.checkAllowed(s, object, p.effective())
		}
	}),
	inheritanceTest("inherited_restriction", func(p inheriting) bool {
		return p.narrows() && p.effective().has(hostAccessFlags) && !p.effective().has(accessFlags)
	}, func(s fixture, p inheriting) {
		p.child.checkForbidden(s, harness.Must(p.create(s)).object.Mem(), p.effective())
	}),
	inheritanceTest("wider_than_parent", func(p inheriting) bool {
		return !p.narrows() && (p.parent == 0 || !p.own.has(hostPtrFlags))
	}, func(s fixture, p inheriting) {
		_, err := p.create(s)
		// An image with a flag for host memory also breaks the rule that host_ptr must then be given.
		if p.child.create == "clCreateImage" && p.own.has(cl.MemUseHostPtr|cl.MemCopyHostPtr) {
			s.t.Code(widerThanParent, "", err, cl.InvalidValue, cl.InvalidHostPtr)
			return
		}
		s.t.Code(widerThanParent, "", err, cl.InvalidValue)
	}),
}

const widerThanParent = "flags that the parent's flags do not allow are not refused"
