package commands

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/hostcheck"
)

// A contextUser makes an object that is attached to a context.
type contextUser struct {
	needs []harness.Need
	make  func(c *cl.Context)
}

type contextUserSet = named[[]named[contextUser]]

func newSmallBuffer(c *cl.Context) *cl.Mem {
	return harness.Must(c.NewBuffer(cl.MemReadWrite, 256, nil))
}

var contextUsers = []named[contextUser]{
	{"sub_buffer", contextUser{make: func(c *cl.Context) {
		harness.Must(newSmallBuffer(c).SubBuffer(0, cl.BufferCreateTypeRegion, cl.Region(0, 64)))
	}}},
	{"image", contextUser{[]harness.Need{harness.Images()}, func(c *cl.Context) {
		desc := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: 8, Height: 8}
		harness.Must(c.NewImage(cl.MemReadOnly, &rgba8, desc, nil))
	}}},
	{"image_over_a_buffer", contextUser{[]harness.Need{harness.Images()}, func(c *cl.Context) {
		desc := &cl.ImageDesc{Kind: cl.MemObjectImage1DBuffer, Width: 8, Buffer: newSmallBuffer(c)}
		harness.Must(c.NewImage(cl.MemReadOnly, &rgba8, desc, nil))
	}}},
	{"sampler", contextUser{[]harness.Need{harness.Images()}, func(c *cl.Context) {
		harness.Must(c.NewSampler(false, cl.AddressNone, cl.FilterNearest))
	}}},
	{"user_event", contextUser{make: func(c *cl.Context) {
		harness.Do(harness.Must(c.NewUserEvent()).Set(cl.Complete))
	}}},
	{"used_queue", contextUser{make: func(c *cl.Context) {
		queue, buffer := harness.Must(c.NewQueue(0)), newSmallBuffer(c)
		harness.Must(queue.Submit(cl.Way{Event: true}, func() error { return buffer.Fill([]byte{1}, 0, 64) }))
		harness.Do(queue.Finish())
	}}},
	{"program", contextUser{[]harness.Need{harness.Compiler()}, func(c *cl.Context) {
		harness.Must(c.Source(callerSource))
	}}},
}

// usedContext checks that a context is deleted once it and its objects are released. A context can take seconds to
// make, so the quick profile has one context with all the objects.
var usedContext = harness.Test[contextUserSet]{
	Name: "commands/lifetime/used_context",
	Rule: harness.API("Contexts"),
	Params: rows(contextUserSets()...).QuickOnly(func(set contextUserSet) bool {
		return len(set.value) > 1
	}),
	Needs: func(set contextUserSet) []harness.Need {
		if len(set.value) > 1 {
			return []harness.Need{harness.OpenCL(300)}
		}
		return append([]harness.Need{harness.OpenCL(300)}, set.value[0].value.needs...)
	},
	Run: func(t *harness.T, set contextUserSet) {
		c := harness.Must(t.CL().NewContext(t.Device()))[0]
		pair := [2]*cl.Callback{harness.Must(c.SetDestructorCallback()), harness.Must(c.SetDestructorCallback())}
		releaseObjects := c.Scope()
		for _, user := range set.value {
			if !slices.ContainsFunc(user.value.needs, func(n harness.Need) bool { return !n.Met(t.Device()) }) {
				user.value.make(c)
			}
		}
		harness.Do(c.Release())
		hostcheck.NotCalled(t, "a destructor callback comes while its context has an object", pair[1])
		harness.Do(releaseObjects())
		checkReversed(t, pair)
	},
}

// contextUserSets gives all the objects together, and each alone.
func contextUserSets() []contextUserSet {
	sets := []contextUserSet{{"all", contextUsers}}
	for i, user := range contextUsers {
		sets = append(sets, contextUserSet{user.name, contextUsers[i : i+1]})
	}
	return sets
}
