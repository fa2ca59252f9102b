package faults_test

import (
	"bytes"
	"slices"
	"time"

	"clconform/harness/cl"
	"clconform/internal/selftest/faults"
)

// probe shows calls to one fault, and notes the first call that the fault changes in any way.
type probe struct {
	fault   faults.Fault
	driver  cl.Driver
	changed *cl.Call // as it was before the change

	shown, original *cl.Call
	passedOn        int
}

// errChanged stops a fault that has done something, so that it never goes on with a result that it has not got.
type errChanged struct{}

func newProbe(f faults.Fault) *probe {
	p := &probe{fault: f}
	p.driver = faults.WrapWithSleep(f, cl.DriverFunc(func(c *cl.Call) {
		p.passedOn++
		if c != p.shown || !sameCall(c, p.original) {
			panic(errChanged{})
		}
	}), func(time.Duration) { panic(errChanged{}) })
	return p
}

// show passes a call, which already has its results, through the fault. The fault may change shown, but not original.
func (p *probe) show(shown, original *cl.Call) (changed bool) {
	p.shown, p.original, p.passedOn = shown, original, 0
	defer func() {
		if cause := recover(); cause != nil && cause != (errChanged{}) {
			panic(cause)
		} else if cause != nil || p.passedOn != 1 || !sameCall(shown, original) {
			p.changed, changed = original, true
		}
	}()
	p.driver.Do(shown)
	return false
}

func copyCall(c *cl.Call) *cl.Call {
	other := &cl.Call{Func: c.Func, Args: slices.Clone(c.Args), Code: c.Code, Result: c.Result, Mapped: c.Mapped}
	other.Threads = c.Threads
	for i := range other.Args {
		other.Args[i].Block = copyBlock(other.Args[i].Block)
	}
	return other
}

// copyBlock keeps the alignment, because some faults depend on it.
func copyBlock(b *cl.Block) *cl.Block {
	if b == nil {
		return nil
	}
	const alignment = 16
	skew := int(cl.Address(b.Bytes) % alignment)
	other := &cl.Block{Bytes: cl.Aligned(skew+len(b.Bytes), alignment)[skew:], Links: slices.Clone(b.Links)}
	copy(other.Bytes, b.Bytes)
	for i := range other.Links {
		other.Links[i].Block = copyBlock(other.Links[i].Block)
	}
	return other
}

func sameCall(a, b *cl.Call) bool {
	sameArg := func(a, b cl.Arg) bool { return a.Kind == b.Kind && a.Value == b.Value && sameBlock(a.Block, b.Block) }
	sameResults := a.Code == b.Code && a.Result == b.Result && cl.Address(a.Mapped) == cl.Address(b.Mapped)
	return a.Func == b.Func && sameResults && slices.EqualFunc(a.Args, b.Args, sameArg)
}

func sameBlock(a, b *cl.Block) bool {
	if a == nil || b == nil {
		return a == b
	}
	sameLink := func(a, b cl.Link) bool { return a.Handle == b.Handle && sameBlock(a.Block, b.Block) }
	return bytes.Equal(a.Bytes, b.Bytes) && slices.EqualFunc(a.Links, b.Links, sameLink)
}
