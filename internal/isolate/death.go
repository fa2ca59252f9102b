package isolate

import (
	"fmt"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/isolate/backtrace"
	"clconform/internal/isolate/transport"
	"clconform/internal/isolate/worker"
	"clconform/internal/text/plain"
	"clconform/internal/text/said"
	"clconform/reports"
)

// death is how a worker (the child process that runs a driver) ended before it replied to a request: it crashed,
// exited, or was killed at its timeout.
type death struct {
	status reports.Status
	cause  string
	note   string // a further sentence for the message

	call        cl.Func // the call in progress, if any
	build       string  // the build in progress, if any
	subcase     string
	failedCheck string // the cause of a check that had already failed in the case

	output     string
	frames     []backtrace.Frame
	driverText string // the driver's own message, or the top frames
}

func (d *death) Error() string {
	text := d.cause
	if d.note != "" {
		text += "\n" + d.note
	}
	if d.subcase != "" {
		text += "\nsubcase: " + d.subcase
	}
	if d.failedCheck != "" {
		text += "\nbefore that: " + d.failedCheck
	}
	if d.output != "" {
		text += "\noutput: " + strings.ReplaceAll(d.output, "\n", "\n  ")
	}
	const maxFrames = 12
	if len(d.frames) > 0 {
		text += "\nbacktrace:"
	}
	for i, frame := range d.frames[:min(len(d.frames), maxFrames)] {
		text += fmt.Sprintf("\n  #%d %v", i, frame)
	}
	return plain.Text(text)
}

func (d *death) inBuild() bool {
	return d.call == "clBuildProgram" || d.call == "clCompileProgram" || d.call == "clLinkProgram"
}

// classify decides what the end of a process means for the case that it was running.
func (p *process) classify(exit transport.Exit) *death {
	var d death
	if reason := p.whyKilled(); reason != nil {
		d = *reason
	} else if exit.StillRan {
		d.status, d.cause = reports.Crash, "the driver closed or garbled the worker's pipes"
	}
	last, printed := p.Activity(), p.Output().Tail()
	d.call, d.build, d.subcase, d.failedCheck = cl.Func(last.Call), last.Build, last.Subcase, last.FailedCheck
	d.output, d.frames = lastLines(printed), exit.Frames
	if d.status != reports.Timeout {
		d.driverText = driverTextOfCrash(exit, printed, last.Signal)
	}
	switch {
	case d.status != "":
	case exit.GoCrash != "" && last.Call == "":
		d.status, d.cause, d.output = reports.Error, "a fault in the suite itself", exit.GoCrash
	case exit.Signal != "":
		d.status, d.cause = reports.Crash, "the worker died of "+exit.Signal
	case last.Call == worker.InExit:
		d.status, d.cause = p.judgeExitStatus(exit.Status)
		return &d
	case p.wrapped: // it ran under the --wrap command, such as a debugger
		d.status, d.cause = reports.Crash, fmt.Sprintf("the worker ended, and its wrapper gave status %d", exit.Status)
	default:
		d.status, d.cause = reports.Crash, fmt.Sprintf("the driver called exit(%d)", exit.Status)
	}
	if last.Call != "" {
		d.cause += " in " + last.Call
	}
	return &d
}

// driverTextOfCrash gives the message of an abort, or else the signal and the top frames.
func driverTextOfCrash(exit transport.Exit, printed, signal string) string {
	isDeliberate := exit.Signal == "SIGABRT" || exit.Signal == ""
	if text := said.AtDeath(printed, isDeliberate); text != "" {
		return text
	}
	if backtrace.InAllocator(exit.Frames) {
		return said.HeapDamage + ": " + signal + " in the allocator"
	}
	if top := backtrace.Top(exit.Frames); top != "" {
		return signal + " " + top
	}
	return ""
}

// judgeExitStatus judges a worker that was asked to end, and has reached its exit handlers.
func (p *process) judgeExitStatus(code int) (status reports.Status, cause string) {
	switch {
	case code == 0:
		return reports.Pass, ""
	case p.wrapped:
		return reports.Fail, fmt.Sprintf("the --wrap command ended with status %d", code)
	default:
		return reports.Fail, fmt.Sprintf("an exit handler changed the exit status to %d", code)
	}
}

// lastLines shortens a driver's output to what a message shows.
func lastLines(text string) string {
	const maxBytes, maxLines = 2000, 12
	lines := strings.Split(strings.TrimSpace(text[max(0, len(text)-maxBytes):]), "\n")
	return strings.Join(lines[max(0, len(lines)-maxLines):], "\n")
}
