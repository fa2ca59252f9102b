package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Status is the verdict on a case.
type Status string

// The statuses.
const (
	Pass    Status = "pass"    // the case checked at least one value, and all were acceptable
	Fail    Status = "fail"    // the driver broke a stated rule
	Crash   Status = "crash"   // the worker, the child process that runs the driver, died in this case
	Timeout Status = "timeout" // the worker hung in this case
	Warn    Status = "warn"    // the behaviour is allowed but surprising, or breaks only a draft
	Skip    Status = "skip"    // the device does not claim the feature
	Error   Status = "error"   // a bug in the suite, or a [BadFile]
)

// BadFile is the [Result.Cause] of an [Error] that a user's file caused.
const BadFile = "the file cannot be used"

// NotClaimed begins the [Result.Cause] of a [Skip] when the device lacks a feature.
const NotClaimed = "the device does not claim "

// SkippedByUser is the [Result.Cause] of a [Skip] that --skips requested.
const SkippedByUser = "listed in the skips file"

// The names of results that do not belong to a case. See [Result.Extra].
const (
	// ExitName is the name of the result when a worker process crashes, hangs or returns a bad status as it exits.
	ExitName = "commands/lifetime/exit"
	// BatchSegment follows the suite and group in the name of a batch. A batch is one kernel that contains the code of
	// several cases, which are its members.
	BatchSegment = "/batch/"
)

var statuses = []Status{Pass, Fail, Crash, Timeout, Warn, Skip, Error}

// Statuses lists the statuses in the order that tables show them.
func Statuses() []Status { return slices.Clone(statuses) }

// Faulty reports whether the status is a fault of the driver: a failure, a crash or a timeout.
func (s Status) Faulty() bool { return s == Fail || s == Crash || s == Timeout }

// Title returns the status as a baseline (the file of known faults) writes it, for example "Fail".
func (s Status) Title() string {
	if s == "" {
		return ""
	}
	return strings.ToUpper(string(s[:1])) + string(s[1:])
}

// Harm is what a fault does to an application.
type Harm string

// The kinds of harm, the worst first.
const (
	WrongResult Harm = "wrong_result"
	Death       Harm = "death"        // a crash or a hang on valid input
	Refusal     Harm = "refusal"      // a valid call or program is rejected
	WrongText   Harm = "wrong_text"   // printf prints the wrong text
	WrongAnswer Harm = "wrong_answer" // a query or an invalid call gets a wrong answer, or crashes
)

// Kind is the type of a line in a results file.
type Kind string

// The kinds of line. A reader ignores kinds that it does not know.
const (
	KindRun   Kind = "run"
	KindCase  Kind = "case"
	KindBench Kind = "bench"
)

// Format is the newest version of the results file.
const Format = 1

// Run is the first line of a results file.
type Run struct {
	Kind    Kind     `json:"kind"`
	Format  int      `json:"format"`
	Version string   `json:"version"`
	Seed    uint64   `json:"seed"`
	Profile string   `json:"profile"`
	Devices []Device `json:"devices"`
	Shard   Shard    `json:"shard,omitzero"`
	Bench   bool     `json:"bench,omitempty"`
	Build   Build    `json:"build,omitzero"`
	Cases   int      `json:"cases,omitempty"`   // the number of cases selected for each device
	Started string   `json:"started,omitempty"` // RFC 3339
	Layers  string   `json:"layers,omitempty"`  // the value of OPENCL_LAYERS
	SYCL    string   `json:"sycl,omitempty"`    // the name and version of the SYCL compiler
	// Reference is the device that gave the expected values of the tests that have none.
	Reference string `json:"reference,omitempty"`
	// SYCLFlags is the value of --sycl-flags.
	SYCLFlags string `json:"sycl_flags,omitempty"`
	// Claims holds the extensions and OpenCL C features of each device, by its ID. It is nil in older files.
	Claims map[int][]string `json:"claims,omitempty"`
	// Startup holds what the driver of each device printed when it started, by the device's ID.
	Startup map[int]string `json:"startup,omitempty"`
	// Selection is nil in the files of the first release.
	Selection *Selection `json:"selection,omitempty"`
}

// Build is how a run built its programs. The zero value is the default: optimised, from source.
type Build struct {
	Mode    string `json:"mode,omitempty"` // as --build takes it, which for `fuzz` may be a list
	Options string `json:"options,omitempty"`
	// FrontEnd is the name of the OpenCL C to SPIR-V compiler that --spirv-compiler names, without its folder.
	FrontEnd string `json:"front_end,omitempty"`
}

const defaultMode = "optimised"

// ModeName returns the name of the mode, even if it is the default.
func (b Build) ModeName() string { return cmp.Or(b.Mode, defaultMode) }

func (b Build) String() string {
	text := strings.TrimSpace(b.ModeName() + " " + b.Options)
	if b.FrontEnd != "" {
		text += " with " + b.FrontEnd
	}
	return text
}

// Selection holds the options, other than the profile and the shard, that chose the cases of a run.
type Selection struct {
	Patterns []string `json:"patterns,omitempty"` // in lower case, and sorted
	Label    string   `json:"label,omitempty"`
	Fraction int      `json:"fraction,omitempty"`
	Cases    string   `json:"cases,omitempty"` // a digest of the names in the file of --cases
	Skips    string   `json:"skips,omitempty"` // a digest of the expressions in the file of --skips
	SYCL     bool     `json:"sycl,omitempty"`  // a SYCL compiler was named
	// Names is a digest of the names of all selected cases, before they were split into shards. A later release may
	// select more cases with the same options.
	Names string `json:"names,omitempty"`
}

// Device identifies a device and its driver.
type Device struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Platform string `json:"platform"`
	Driver   string `json:"driver"`
}

func (d Device) String() string { return fmt.Sprintf("%s (%s %s)", d.Name, d.Platform, d.Driver) }

// Same reports whether two values describe the same device and driver. It ignores the ID.
func (d Device) Same(other Device) bool {
	other.ID = d.ID
	return d == other
}

// Shard is part Index of Count, counted from 1. The zero value is a run without shards.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Result is the outcome of one case or benchmark on one device.
type Result struct {
	Kind    Kind    `json:"kind"`
	Device  int     `json:"device"`
	Name    string  `json:"name"`
	Status  Status  `json:"status"`
	Checks  int64   `json:"checks"`
	Seconds float64 `json:"seconds"` // the time taken; for a benchmark, the median time of one repeat
	Message string  `json:"message,omitempty"`
	Cause   string  `json:"cause,omitempty"` // short, and the same for results that belong together
	Flaky   bool    `json:"flaky,omitempty"`
	File    string  `json:"file,omitempty"` // the case's file, relative to the folder given to --files

	Subcases int    `json:"subcases,omitempty"` // the number of subcases that ran
	Wrong    int64  `json:"wrong,omitempty"`    // how many of the checks failed
	Symptom  string `json:"symptom,omitempty"`  // which subcases failed, and how; see [Symptom]

	// Said is the driver's own message about a fault: the first error in a build log, the text of an abort, or the top
	// frames of a crash. Paths, addresses and the names that clconform generated are removed.
	Said string `json:"said,omitempty"`
	Harm Harm   `json:"harm,omitempty"` // set for a fault
	// After is the cause of a failure that the case had met before it crashed or hung.
	After string `json:"after,omitempty"`

	// SecondTry is the status of a retry, if there was one. If it differs from Status, the result is Flaky.
	SecondTry Status `json:"second_try,omitempty"`
	// HostLacks is set if the case, or part of it, was skipped because the host lacks a tool. It holds the reason.
	HostLacks string `json:"host_lacks,omitempty"`

	// Extra marks a fault that does not belong to a selected case: a fault of a batch, a fault at a worker's exit, or a
	// finding of the fuzzer.
	Extra   bool     `json:"extra,omitempty"`
	Members []string `json:"members,omitempty"` // the cases that share a batch
	// Findings is how many of the fuzzer's Programs had this cause.
	Findings int `json:"findings,omitempty"`
	Programs int `json:"programs,omitempty"`

	// Rounds holds the Seconds of each time that a benchmark was measured, if that was more than once.
	Rounds []float64 `json:"rounds,omitempty"`

	Facts map[string]string `json:"facts,omitempty"` // what the case measured, such as filter precision
	Files []string          `json:"files,omitempty"` // pictures and case lists, relative to the results folder
	Figure
}

// Deselected reports whether --skips kept the case from running.
func (r Result) Deselected() bool { return r.Cause == SkippedByUser }

// Outgrown reports whether the case was skipped because it tests devices without some extension, and this device has
// that extension.
func (r Result) Outgrown() bool {
	return r.Status == Skip && strings.HasPrefix(r.Cause, NotClaimed+"to be without ")
}

// Figure is what a benchmark measured.
type Figure struct {
	Bytes     int64   `json:"bytes,omitempty"`      // read plus written in one repeat; 0 for a latency
	GBps      float64 `json:"gbps,omitempty"`       // Bytes over the median time, in 10^9 B/s
	Spread    float64 `json:"spread,omitempty"`     // the interquartile range over the median
	Repeats   int     `json:"repeats,omitempty"`    // the number of timings
	Unsteady  bool    `json:"unsteady,omitempty"`   // the timings vary too much
	Cached    bool    `json:"cached,omitempty"`     // the data may fit the device's cache
	ZeroCopy  bool    `json:"zero_copy,omitempty"`  // no bytes moved, so there is no GBps
	HostBound bool    `json:"host_bound,omitempty"` // the time includes work on the host
	Config    string  `json:"config,omitempty"`     // the launch that was timed
	Ops       int64   `json:"ops,omitempty"`        // arithmetic operations in one repeat; such a row has no GBps
	Steps     int     `json:"steps,omitempty"`      // dependent loads in one repeat; such a row has no GBps
}
