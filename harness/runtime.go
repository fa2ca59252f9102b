package harness

import (
	"errors"
	"slices"

	"clconform/harness/cl"
)

// deviceRuntime is the part of a session that differs between an OpenCL device and a SYCL device.
type deviceRuntime interface {
	// admit skips a case that cannot run on this kind of device, and otherwise makes room for it.
	admit(t *T)
	// meets tells whether the device has a feature.
	meets(Need) bool
	// watchClaims tells the case of each claim that it reads, until stop is called.
	watchClaims(t *T) (stop func())
	// scope begins a case or subcase. end waits for its commands, and releases its objects.
	scope() (end func() error)
	// close releases everything that the session still holds.
	close() error
}

// openCLRuntime is the driver in this process.
type openCLRuntime struct{ *Session }

func (r openCLRuntime) admit(*T)                { Do(r.trimBuilds(cachedPrograms)) }
func (r openCLRuntime) meets(need Need) bool    { return need.Met(r.device) }
func (r openCLRuntime) watchClaims(t *T) func() { return r.device.Watch(t.onClaimUsed) }

func (r openCLRuntime) scope() func() error {
	release := r.context.Scope()
	return func() error { return errors.Join(r.context.Finish(), release()) }
}

func (r openCLRuntime) close() error {
	err := r.trimBuilds(0)
	for _, context := range r.contexts() {
		err = errors.Join(err, context.Release())
	}
	return err
}

// contexts lists the session's contexts, with the main one last.
func (r openCLRuntime) contexts() (all []*cl.Context) {
	if r.pair != nil {
		all = append(all, r.pair[0])
	}
	if r.other != nil {
		all = append(all, r.other)
	}
	for _, origin := range r.origins {
		all = append(all, origin)
	}
	return append(all, r.context)
}

// syclRuntime stands for a SYCL implementation. Its objects are in the case's program, which is another process. That
// program also asks for the aspects that it needs.
type syclRuntime struct{}

func (syclRuntime) admit(t *T) {
	if !slices.Contains(t.c.Labels, SYCL) {
		t.Skip("OpenCL")
	}
}

func (syclRuntime) meets(Need) bool       { return true }
func (syclRuntime) watchClaims(*T) func() { return func() {} }
func (syclRuntime) scope() func() error   { return func() error { return nil } }
func (syclRuntime) close() error          { return nil }
