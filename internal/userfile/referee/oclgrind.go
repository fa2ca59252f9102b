package referee

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/text/plain"
	"clconform/internal/userfile"
	"clconform/reports"
)

// Oclgrind runs launches on that simulator, which reports races, bad accesses and uninitialised values.
type Oclgrind struct {
	Library string // "" if it is not installed
	timeout time.Duration

	mu      sync.Mutex // one launch at a time, because the checks need much memory
	workers map[checks]*isolate.Worker
}

// FindOclgrind looks for the driver library beside the program oclgrind on PATH.
func FindOclgrind(timeout time.Duration) *Oclgrind {
	o := &Oclgrind{timeout: timeout, workers: map[checks]*isolate.Worker{}}
	program, err := exec.LookPath("oclgrind")
	if err != nil {
		return o
	}
	for _, folder := range []string{"lib", "lib/oclgrind", "lib64", "lib64/oclgrind"} {
		library := filepath.Join(filepath.Dir(program), "..", folder, "liboclgrind-rt-icd.so")
		if _, err := os.Stat(library); err == nil {
			o.Library = library
		}
	}
	return o
}

// IsInstalled reports whether Oclgrind was found.
func (o *Oclgrind) IsInstalled() bool { return o.Library != "" }

// checks are those that Oclgrind makes beside its checks of addresses and barriers.
type checks struct{ races, uninitialised bool }

// maxRaceBytes limits the arguments of a launch that is checked for races, which takes about 50 times their size.
const maxRaceBytes = 16 << 20

func setting(variable string, on bool) string {
	if on {
		return variable + "=1"
	}
	return variable + "=0"
}

func (c checks) variables() []string {
	return []string{
		noLayers, setting("OCLGRIND_DATA_RACES", c.races), setting("OCLGRIND_UNINITIALIZED", c.uninitialised),
		"OCLGRIND_MAX_ERRORS=2000", "OCLGRIND_QUICK=0", "OCLGRIND_UNIFORM_WRITES=0",
		// The simulated device must hold whatever a real one does.
		"OCLGRIND_GLOBAL_MEM_SIZE=1073741824", "OCLGRIND_CONSTANT_MEM_SIZE=268435456",
		"OCLGRIND_LOCAL_MEM_SIZE=16777216", "OCLGRIND_MAX_WGSIZE=8192",
	}
}

// Simulation is what Oclgrind has found in a launch.
type Simulation struct {
	Launch
	Mistake string // the kernel's first mistake, with its line; or ""
	// Unchecked says why a mistake may have gone unnoticed, or is "" if all the checks ran to the end.
	Unchecked string
}

// Summary is a line for a failure's message.
func (s Simulation) Summary() string {
	if s.Unchecked != "" {
		return "kernel: not fully checked, since Oclgrind " + s.Unchecked
	}
	return "kernel: Oclgrind finds no race, bad access or uninitialised value"
}

// Simulate runs a job's launch for at most the limit. It leaves the optimiser out, which could remove a mistake.
func (o *Oclgrind) Simulate(
	ctx context.Context, c harness.Case, j userfile.Job, s harness.Settings, limit time.Duration,
) (Simulation, error) {
	switch {
	case !o.IsInstalled():
		return Simulation{Unchecked: "is not installed"}, nil
	case j.Binary != nil:
		return Simulation{Unchecked: "needs the kernel's source"}, nil
	}
	wanted := checks{races: j.Test.Bytes() <= maxRaceBytes, uninitialised: true}
	found, err := o.run(ctx, c, j, s, wanted, limit)
	// The check for uninitialised values dies on some vectors and built-in functions, or fills the limit on reports.
	if err == nil && found.Mistake == "" && found.Unchecked != "" && found.Result.Status != reports.Timeout {
		wanted.uninitialised = false
		if found, err = o.run(ctx, c, j, s, wanted, limit); found.Unchecked == "" {
			found.Unchecked = "cannot follow its uninitialised values"
		}
	}
	if found.Unchecked == "" && !wanted.races {
		found.Unchecked = fmt.Sprintf("looks for races only in launches of up to %d MiB", maxRaceBytes>>20)
	}
	return found, err
}

func (o *Oclgrind) worker(ctx context.Context, wanted checks) (*isolate.Worker, error) {
	if o.workers[wanted] == nil {
		config, err := open(ctx, o.Library, o.timeout, wanted.variables()...)
		if err != nil {
			return nil, err
		}
		config.KeepOutput = true
		o.workers[wanted] = isolate.NewWorker(config)
	}
	return o.workers[wanted], nil
}

func (o *Oclgrind) run(
	ctx context.Context, c harness.Case, j userfile.Job, s harness.Settings, wanted checks, limit time.Duration,
) (found Simulation, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	w, err := o.worker(ctx, wanted)
	if err != nil {
		return Simulation{Unchecked: "does not start"}, ctx.Err()
	}
	limit = min(limit, o.timeout)
	w.SetTimeout(limit)
	j.Test, j.Unguarded, s.Build = WithoutExpectations(j.Test), true, harness.Unoptimised
	if found.Launch, err = Observe(ctx, w, c, j, s); err != nil {
		return found, err
	}
	var printed string
	if i := slices.IndexFunc(found.Files, func(f harness.File) bool { return f.Name == isolate.OutputFile }); i >= 0 {
		printed = string(found.Files[i].Content)
	}
	found.Mistake = firstMistake(j, printed)
	if printed != "" {
		w.Close() // the limit on reports is for the whole process
	}
	switch {
	case found.Result.Status == reports.Timeout:
		found.Unchecked = fmt.Sprint("does not finish within ", limit)
	case found.Observation == nil || hasGivenUp.MatchString(printed):
		found.Observation, found.Unchecked = nil, "cannot run it"
	}
	return found, nil
}

var (
	// mistakeReport matches a report of Oclgrind's: a headline, and indented lines of which one names the kernel.
	// Copying an uninitialised value to private or local memory is no mistake yet: its use gets a report of its own.
	mistakeReport = regexp.MustCompile(`(?m)^((?:\S+ data race|Invalid (?:read|write|memory|wait)|Index \(|` +
		`Uninitialized address|Uninitialized value written to global|Controlflow depends|Instruction depends|` +
		`Work-group divergence|Work-item finished).*)\n(\tKernel:.*\n(?:\t.*\n)*)`)
	hasGivenUp = regexp.MustCompile(`OCLGRIND FATAL ERROR|suppressing further errors`)
	sourceLine = regexp.MustCompile(`At line (\d+) \(column \d+\) of (.*):\n\t *(.*)`)
	address    = regexp.MustCompile(` address 0x\w+`)

	loadInstruction = regexp.MustCompile(`%\S+ = load `)
	swapInstruction = regexp.MustCompile(`@_Z\d+atom(ic)?_cmpxchg`)
)

// isSwapLoop reports whether a race is between a plain load and an atomic_cmpxchg. That is how kernels add floats
// atomically in OpenCL C 1.2, which has no atomic load. A stale value only makes their loop go round again.
func isSwapLoop(report []string) bool {
	return strings.Contains(report[1], "data race") &&
		loadInstruction.MatchString(report[2]) && swapInstruction.MatchString(report[2])
}

// firstMistake describes the first report in Oclgrind's output, with the user's files and lines.
func firstMistake(j userfile.Job, printed string) string {
	all := slices.DeleteFunc(mistakeReport.FindAllStringSubmatch(printed, -1), isSwapLoop)
	if len(all) == 0 {
		return ""
	}
	report := all[0]
	place, other, quotes := j.Test.Place, "", ""
	for i, match := range sourceLine.FindAllStringSubmatch(report[2], -1) {
		line, _ := strconv.Atoi(match[1])
		here := j.Place(strings.TrimPrefix(match[2], "input.cl"), line)
		switch {
		case i == 0:
			place = here
		case here == place:
			continue
		default:
			other = ", with " + here
		}
		quotes += "\n" + plain.Line(here+": "+plain.Cut(match[3], 200))
	}
	what := address.ReplaceAllString(report[1], "")
	return plain.Line(fmt.Sprintf("%s: the kernel is at fault, says Oclgrind: %s%s", place, what, other)) + quotes
}
