package sequences

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
)

// This file compares what the host sees during a sequence of commands with the model in reference/memory. A step is a
// command, or something that the host does. HostCopy is a plain copy that a reproducer repeats.

// The causes of wrong data. The fuzzer treats them as one kind of failure. It names its findings after the causes in
// this file, and baselines hold those names, so do not reword them.
const (
	wrongRead    = "wrong data read"
	wrongMapping = "wrong data mapped"
)

var (
	orderRule = harness.API("Execution Model")
	mapRule   = harness.API("Mapping Buffer Objects")
)

func (p *executor) check(c harness.Check) {
	if !p.t.Check(c) {
		p.wrong = true
	}
}

// hasStatus is the check that an event's status lies in a range.
func hasStatus(e *cl.Event, least, most cl.Execution, cause, where string) harness.Check {
	status := harness.Must(e.Info(cl.EventCommandExecutionStatus, 4))
	want := harness.Between(float64(least), float64(most))
	return harness.Check{
		Cause: cause, Where: where, Rule: orderRule,
		Got: harness.Values{Scalar: harness.Int32, Seen: status, Want: [][]harness.Range{{want}}},
	}
}

// checkHeld checks that the commands which wait for an unset user event have not started.
func (p *executor) checkHeld(held []memory.StepID) {
	for _, id := range held {
		if e := p.commands[id].event; e != nil {
			const cause = "a command has begun before the user event that holds it is set"
			p.check(hasStatus(e, cl.Submitted, cl.Queued, cause, p.line(p.Step(id))))
		}
	}
}

// checkEnded checks the status and the data of a command. now is the step after which the command must have ended.
func (p *executor) checkEnded(step, now memory.Step) {
	c := p.commands[step.ID]
	finished := now.Op == memory.Finish && now.Queue == step.Queue
	waitedFor := now.Op == memory.Wait && slices.Contains(now.After, step.ID)
	if c.event != nil && (finished || waitedFor) {
		const cause = "a command is not complete after the host has waited for it"
		p.check(hasStatus(c.event, cl.Complete, cl.Complete, cause, p.line(step)))
	}
	if step.Op == memory.Read {
		seen := make([]byte, len(c.host)) // a copy, because a read that has not really ended would go on writing
		p.context.HostCopy(seen, c.host)
		p.compare(wrongRead, step, seen)
	}
}

func (p *executor) compare(cause string, step memory.Step, seen []byte) {
	where := func(i int) string { return fmt.Sprintf("byte %d of step %d, in\n%s", i, step.ID, p.history(step)) }
	if !p.t.Equal(cause, harness.Uint8, seen, p.Result(step.ID).Want, where) {
		p.wrong = true
	}
}

// useMapping reads and writes through the mapping that a step has made.
func (p *executor) useMapping(step memory.Step) {
	mapping, result := p.commands[step.ID].mapping, p.Result(step.ID)
	rows := p.Layout(step, step.To)
	rows.Start, rows.RowPitch, rows.SlicePitch = 0, mapping.RowPitch, mapping.SlicePitch
	if p.Object(step.To.Object).Kind == memory.Image1DArray {
		rows.RowPitch = mapping.SlicePitch
	}
	rowsOverlap := rows.Rows > 1 && rows.RowPitch < rows.Width
	slicesOverlap := rows.Slices > 1 && rows.SlicePitch < (rows.Rows-1)*rows.RowPitch+rows.Width
	if rowsOverlap || slicesOverlap {
		seen := fmt.Sprintf("a row pitch of %d and a slice pitch of %d", mapping.RowPitch, mapping.SlicePitch)
		p.check(harness.Check{
			Cause: "the rows of a mapping overlap", Where: p.line(step),
			Got: harness.Finding{Seen: seen, Acceptable: "pitches that keep the rows apart"},
		})
		return
	}
	p.checkAddress(step, mapping)
	starts := slices.Collect(rows.All())
	if result.Want != nil {
		seen := make([]byte, rows.Bytes())
		for i, at := range starts {
			p.context.HostCopy(seen[i*rows.Width:][:rows.Width], mapping.Bytes[at:])
		}
		p.compare(wrongMapping, step, seen)
	}
	if part := len(result.Give) / len(starts); part > 0 {
		for i, at := range starts {
			p.context.HostCopy(mapping.Bytes[at:], result.Give[i*part:][:part])
		}
	}
}

//go:embed same_address.c.txt
var sameAddress string

// checkAddress checks that a buffer created with CL_MEM_USE_HOST_PTR is mapped at its host pointer.
func (p *executor) checkAddress(step memory.Step, mapping *cl.Mapping) {
	root, offset := p.Root(step.To.Object)
	used := p.objects[root].used
	if used == nil || p.Object(step.To.Object).Kind.IsImage() {
		return
	}
	want := used[offset+step.To.Origin[0]:][:step.Extent[0]]
	if cl.Address(want) == cl.Address(mapping.Bytes) {
		p.t.Right(1)
		return
	}
	p.check(harness.Check{
		Cause: "a buffer that uses host memory is mapped elsewhere", Where: p.history(step), Rule: mapRule,
		Got: harness.Finding{
			Seen:       "another address",
			Acceptable: fmt.Sprintf("host_ptr + %d", offset+step.To.Origin[0]),
		},
		Export: &harness.Export{Judge: sameAddress, Data: [][]byte{mapping.Bytes, want}},
	})
}

func (p *executor) line(step memory.Step) string { return describeStep(p.Sequence, step) }

// history lists the whole sequence if it is short, and otherwise the steps that lead up to last.
func (p *executor) history(last memory.Step) string {
	const most = 16
	s := p.Sequence
	if len(s.Steps) > most {
		end := 1 + slices.IndexFunc(s.Steps, func(step memory.Step) bool { return step.ID == last.ID })
		s.Steps = s.Steps[max(end-most, 0):end]
	}
	return strings.TrimSpace(describeSequence(s))
}
