// Package reports reads what a run leaves behind: the results file, and the baselines that results are held against.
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
	Pass    Status = "pass"    // checked at least one value, all acceptable
	Fail    Status = "fail"    // broke a stated rule
	Crash   Status = "crash"   // the worker died in this case
	Timeout Status = "timeout" // the worker hung in this case
	Warn    Status = "warn"    // allowed or unspecified but likely to surprise, or breaks only a draft
	Skip    Status = "skip"    // the device does not claim the feature
	Error   Status = "error"   // the suite's own fault, or a [BadFile]
)

// BadFile is the cause of an [Error] that is the fault of a user's file.
const BadFile = "the file cannot be used"

// NotClaimed begins the cause of a [Skip] that is down to the device.
const NotClaimed = "the device does not claim "

// SkippedByUser is the cause of a [Skip] that --skips has asked for.
const SkippedByUser = "listed in the skips file"

// The names of results that are no cases; see [Result.Extra].
const (
	// ExitName is for a worker that crashes, hangs or gives a bad status when it ends.
	ExitName = "commands/lifetime/exit"
	// BatchSegment follows the suite and group in the name of a kernel that several cases share.
	BatchSegment = "/batch/"
)

var statuses = []Status{Pass, Fail, Crash, Timeout, Warn, Skip, Error}

// Statuses lists the statuses in the order that tables show them.
func Statuses() []Status { return slices.Clone(statuses) }

// Faulty tells whether the status blames the driver.
func (s Status) Faulty() bool { return s == Fail || s == Crash || s == Timeout }

// Title is the status as a baseline spells it.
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
	Death       Harm = "death"   // a crash or a hang on valid input
	Refusal     Harm = "refusal" // of a valid call or program
	WrongText   Harm = "wrong_text"
	WrongAnswer Harm = "wrong_answer" // to a query or to an invalid call, a crash on such a call included
)

// Kind tells the lines of a results file apart.
type Kind string

// The kinds of line. A reader passes over kinds that it does not know.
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
	Cases   int      `json:"cases,omitempty"`   // how many were selected for each device
	Started string   `json:"started,omitempty"` // RFC 3339
	Layers  string   `json:"layers,omitempty"`  // the value of OPENCL_LAYERS
	// Claims holds the extensions and OpenCL C features of each device, by its ID. It is nil in older files.
	Claims map[int][]string `json:"claims,omitempty"`
	// Startup holds what the driver of each device printed when it started, by the device's ID.
	Startup map[int]string `json:"startup,omitempty"`
	// Selection is nil in files from before it was recorded.
	Selection *Selection `json:"selection,omitempty"`
}

// Build is how a run built its programs. The zero value is the default: optimised, from source.
type Build struct {
	Mode    string `json:"mode,omitempty"` // as --build takes it, which for `fuzz` may be a list
	Options string `json:"options,omitempty"`
	// FrontEnd is the name of the program of --spirv-compiler, without its folder.
	FrontEnd string `json:"front_end,omitempty"`
}

const defaultMode = "optimised"

// ModeName is the mode, also if that is the default.
func (b Build) ModeName() string { return cmp.Or(b.Mode, defaultMode) }

func (b Build) String() string {
	text := strings.TrimSpace(b.ModeName() + " " + b.Options)
	if b.FrontEnd != "" {
		text += " with " + b.FrontEnd
	}
	return text
}

// Selection is what, beside its profile and shard, decided which cases a run would run.
type Selection struct {
	Patterns []string `json:"patterns,omitempty"` // in lower case, and sorted
	Label    string   `json:"label,omitempty"`
	Fraction int      `json:"fraction,omitempty"`
	Cases    string   `json:"cases,omitempty"` // a digest of the names in the file of --cases
	Skips    string   `json:"skips,omitempty"` // a digest of the expressions in the file of --skips
	SYCL     bool     `json:"sycl,omitempty"`  // a SYCL compiler was named
	// Names is a digest of the names of all the cases selected, before they were split into shards. A later release
	// may select more by the same words.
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

// Same tells whether two runs met the same device and driver, whatever its number was.
func (d Device) Same(other Device) bool {
	other.ID = d.ID
	return d == other
}

// Shard is part Index of Count, counted from 1. The zero value is the whole.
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
	Seconds float64 `json:"seconds"` // of the case; for a benchmark with a figure, the median of one repeat
	Message string  `json:"message,omitempty"`
	Cause   string  `json:"cause,omitempty"` // short, and the same for results that belong together
	Flaky   bool    `json:"flaky,omitempty"`
	File    string  `json:"file,omitempty"` // that the case was read from, below the folder that --files gave

	Subcases int    `json:"subcases,omitempty"` // how many were not skipped
	Wrong    int64  `json:"wrong,omitempty"`    // how many of the checks failed
	Symptom  string `json:"symptom,omitempty"`  // of a fault; see [Symptom]

	// Said is the driver's own words on a fault: the first error of a build log, the text of an abort, or the top frames
	// of a crash. Paths, addresses and names of ours are taken out.
	Said string `json:"said,omitempty"`
	Harm Harm   `json:"harm,omitempty"` // of a fault
	// After is the cause of a failure that the case had met before it crashed or hung.
	After string `json:"after,omitempty"`

	// SecondTry is the status of another try, if one was made. If the two differ, the result is Flaky.
	SecondTry Status `json:"second_try,omitempty"`
	// HostLacks is the reason why the case, or a part of it, was skipped for want of a tool on the host.
	HostLacks string `json:"host_lacks,omitempty"`

	// Extra marks a fault that is no selected case's: that of a batch, of a worker's exit, or a finding of the fuzzer.
	Extra   bool     `json:"extra,omitempty"`
	Members []string `json:"members,omitempty"` // the cases that share a batch
	// Findings is how many of a campaign's Programs had this cause.
	Findings int `json:"findings,omitempty"`
	Programs int `json:"programs,omitempty"`

	// Rounds holds the Seconds of each time that a benchmark was measured, if that was more than once.
	Rounds []float64 `json:"rounds,omitempty"`

	Facts map[string]string `json:"facts,omitempty"` // what the case measured, such as filter precision
	Files []string          `json:"files,omitempty"` // pictures and case lists, relative to the results folder
	Figure
}

// Deselected tells whether --skips kept the case from running.
func (r Result) Deselected() bool { return r.Cause == SkippedByUser }

// Outgrown tells whether a case was skipped because it is for devices without an extension that this one has.
func (r Result) Outgrown() bool {
	return r.Status == Skip && strings.HasPrefix(r.Cause, NotClaimed+"to be without ")
}

// Figure is what a benchmark measured.
type Figure struct {
	Bytes     int64   `json:"bytes,omitempty"`   // read plus written in one repeat; 0 for a latency
	GBps      float64 `json:"gbps,omitempty"`    // Bytes over the median time, in 10^9 B/s
	Spread    float64 `json:"spread,omitempty"`  // the interquartile range over the median
	Repeats   int     `json:"repeats,omitempty"` // how many times were taken
	Unsteady  bool    `json:"unsteady,omitempty"`
	Cached    bool    `json:"cached,omitempty"`     // the data may fit the device's cache
	ZeroCopy  bool    `json:"zero_copy,omitempty"`  // no bytes moved, so there is no GBps
	HostBound bool    `json:"host_bound,omitempty"` // the host's share of the work is in the time
	Config    string  `json:"config,omitempty"`     // the launch that was timed
	Ops       int64   `json:"ops,omitempty"`        // arithmetic operations in one repeat; such a row has no GBps
	Steps     int     `json:"steps,omitempty"`      // dependent loads in one repeat; nor has this
}
