package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clconform/internal/fuzz"
	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/internal/run"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// fuzzLog prints and saves the programs that failed in one run of the fuzzer. These are called findings or
// counterexamples. It groups them by cause: what went wrong, and a few words on what the shrunk program does.
type fuzzLog struct {
	cmd     *cobra.Command
	target  fuzz.Target
	device  int
	expect  run.Expectations
	out     string         // the folder to save in, if any
	results *record.Folder // the results in that folder
	program []string       // the command that starts this program
	flags   []string       // the flags for the compiler, the device and the timeout

	causes []*fuzzCause // in the order in which they were found
	exit   []record.Row // the result of a worker's exit, if it had a fault
}

type fuzzCause struct {
	text    string
	row     record.Row // the result of its first counterexample
	seeds   []string
	example string // the report on that counterexample; empty once it has been printed
}

// nameOf returns the name under which a counterexample is counted. If its cause only adds words to an earlier cause, it
// gets the earlier name, because the extra words are probably operations that shrinking failed to remove.
func (l *fuzzLog) nameOf(found fuzz.Counterexample) string {
	name := found.Name(l.target)
	result := reports.Result{Name: name, Status: found.Result.Status, Flaky: found.Flaky()}
	if listed, _ := l.expect.Baseline().FindEquivalent(result); listed != "" {
		return listed
	}
	longest := ""
	for _, c := range l.causes {
		if reports.Extends(name, c.row.Name) && len(c.row.Name) > len(longest) {
			longest = c.row.Name
		}
	}
	return cmp.Or(longest, name)
}

// add saves a counterexample. The first one of each cause also becomes a result, and is printed unless it is expected.
func (l *fuzzLog) add(found fuzz.Counterexample) error {
	name := l.nameOf(found)
	at := slices.IndexFunc(l.causes, func(c *fuzzCause) bool { return c.row.Name == name })
	if at < 0 {
		at = len(l.causes)
		l.causes = append(l.causes, &fuzzCause{text: found.Cause()})
	}
	cause := l.causes[at]
	cause.seeds = append(cause.seeds, strconv.FormatUint(found.Batch.First, 10))

	subfolder := filepath.Join(strconv.Itoa(at+1), fuzz.Subcase(found.Batch.First))
	message := l.message(found, filepath.Join(l.out, subfolder))
	report := fmt.Sprintf("cause %d: %s\n%s\n", at+1, found.Cause(), message)
	if l.out != "" {
		if err := found.Save(filepath.Join(l.out, subfolder), report); err != nil {
			return err
		}
	}
	if len(cause.seeds) > 1 {
		return nil
	}
	cause.row = l.expect.Row(reports.Result{
		Kind:     reports.KindCase,
		Device:   l.device,
		Name:     name,
		Status:   found.Result.Status,
		Checks:   found.Result.Checks,
		Seconds:  found.Result.Seconds,
		Message:  message,
		Cause:    cause.text,
		Flaky:    found.Flaky(),
		Symptom:  reports.Symptom(), // a finding has no subcases to list
		Extra:    true,              // it belongs to no case
		Findings: 1,
		Files:    l.filesIn(subfolder),
	})
	listing, err := found.Listing()
	if found.Program == nil {
		listing.Content = []byte("That line has no effect without a recorded rate: " +
			"make the baseline with `report --format baseline`.\n")
	}
	cause.example = fmt.Sprintf("%sbaseline: %s,%s\n\n%s\n", report, name, cause.row.Status.Title(), listing.Content)
	l.showIfUnexpected(cause)
	// Save the result now, in case the campaign is killed. When it ends, close saves all results again with their
	// counts.
	if l.results != nil {
		err = errors.Join(err, l.results.Append(cause.row.Result))
	}
	return err
}

func (l *fuzzLog) showIfUnexpected(c *fuzzCause) {
	if c.row.Verdict.Unexpected() {
		fmt.Fprint(l.cmd.OutOrStdout(), c.example)
		c.example = ""
	}
}

// judge judges each cause again, now that its rate is known.
func (l *fuzzLog) judge(s fuzz.Summary) {
	for _, c := range l.causes {
		c.row.Findings, c.row.Programs = len(c.seeds), max(s.Programs, len(c.seeds))
		l.expect.Judge(&c.row)
		l.showIfUnexpected(c)
	}
}

func (l *fuzzLog) filesIn(subfolder string) (files []string) {
	if l.out == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(l.out, subfolder)) // it has just been written
	for _, entry := range entries {
		files = append(files, filepath.Join(subfolder, entry.Name()))
	}
	return files
}

func (l *fuzzLog) message(found fuzz.Counterexample, dir string) string {
	b := found.Batch
	message := found.Result.Message
	if found.Frequency.Runs > 0 {
		message += "\nrun again, it " + found.Frequency.String()
	}
	again := []string{
		"fuzz",
		"--seed", strconv.FormatUint(b.First, 10),
		"--programs", strconv.Itoa(b.Count),
		"--build", b.Mode.String(),
		"--generator", strconv.Itoa(b.Generator),
	}
	if name := l.target.Name(); name != defaultTarget {
		again = append(again, "--target", name)
	}
	if len(b.Without) > 0 {
		again = append(again, "--without", strings.Join(b.Without, ","))
	}
	message += "\nagain: " + l.command(again...)
	if l.out != "" && found.Program != nil {
		file := filepath.Join(dir, fuzz.ProgramFile)
		message += "\nshrunk: " + l.command("fuzz", "--replay", file, "--build", b.Mode.String())
		reproDir := filepath.Join(dir, "repro")
		language := "C"
		if _, isSYCL := l.target.(fuzz.SYCLTarget); isSYCL {
			language = "C++"
		}
		message += "\nas " + language + ": " + l.command("repro", file, "--build", b.Mode.String(), "--out", reproDir)
	}
	return message
}

// command returns a command line that uses the same device and compiler options.
func (l *fuzzLog) command(words ...string) string {
	return isolate.Command(slices.Concat(l.program, words, l.flags)...)
}

func (l *fuzzLog) rows() (rows []record.Row) {
	for _, c := range l.causes {
		rows = append(rows, c.row)
	}
	return append(rows, l.exit...)
}

func (l *fuzzLog) anyUnexpected() bool {
	return slices.ContainsFunc(l.rows(), func(row record.Row) bool { return row.Verdict.Unexpected() })
}

// close saves the final results. It adds one for the programs that passed, so that the report of a clean campaign is
// not empty.
func (l *fuzzLog) close(s fuzz.Summary, took time.Duration, complete bool) error {
	if l.results == nil {
		return nil
	}
	name, _ := l.target.Case()
	others := reports.Result{
		Kind: reports.KindCase, Device: l.device, Name: name + "/other_programs", Status: reports.Pass,
		Checks: s.Checks, Seconds: took.Round(time.Millisecond).Seconds(),
		Facts: map[string]string{"random programs": strconv.Itoa(s.Programs)},
	}
	if s.Checks == 0 {
		others.Status, others.Message = reports.Skip, "no program was checked to its end"
	}
	var results []reports.Result
	for _, row := range l.rows() {
		results = append(results, row.Result)
	}
	return errors.Join(l.results.Replace(append(results, others)), l.results.Close(complete))
}

func (l *fuzzLog) summarise(s fuzz.Summary, took time.Duration) {
	const maxSeeds = 8
	out, total, known := l.cmd.OutOrStdout(), 0, 0
	if s.DriverOutput != "" {
		warn(l.cmd, []string{"the driver printed: " + s.DriverOutput})
	}
	for i, c := range l.causes {
		total += len(c.seeds)
		line := fmt.Sprintf("cause %d: %s: %d found, first seeds %s",
			i+1, c.text, len(c.seeds), strings.Join(c.seeds[:min(len(c.seeds), maxSeeds)], " "))
		if !c.row.Verdict.Unexpected() {
			line += " (known)"
			known++
		} else if c.row.Detail != "" {
			line += " (listed, but " + c.row.Detail + ")"
		}
		fmt.Fprintln(out, line)
	}
	for _, row := range l.exit {
		if row.Verdict.Unexpected() {
			fmt.Fprintf(out, "%s\nbaseline: %s,%s\n", row.Message, row.Name, row.Status.Title())
		}
	}
	fmt.Fprintf(out, "%s in %.1f s (%.0f a minute), %s checked, %s with %s",
		plain.Count(s.Programs, "program"), took.Seconds(), float64(s.Programs)/took.Minutes(),
		plain.Count(int(s.Checks), "value"), plain.Count(total, "finding"), plain.Count(len(l.causes), "cause"))
	if known > 0 {
		fmt.Fprintf(out, ", %d of them known", known)
	}
	fmt.Fprintln(out)
	if s.Skipped > 0 {
		fmt.Fprintf(out, "%d of the programs were skipped: "+
			"they need more than the device or the loader has, or cannot be built in that mode\n", s.Skipped)
	}
	if s.Precise.Whole > 0 {
		fmt.Fprintf(out, "%.1f %% of %s\n", s.Precise.Percent(), s.Precise.Meaning)
	}
}
