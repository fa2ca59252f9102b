package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clconform/internal/fuzz"
	"clconform/internal/text/plain"
)

// fuzzLog groups what a campaign finds by cause, and tells the user.
type fuzzLog struct {
	cmd     *cobra.Command
	out     string   // the folder to save in, if any
	program []string // the words that start this program
	flags   []string // those for the compiler, the device and its time limit

	causes []string            // in the order in which they were found
	seeds  map[string][]string // by cause
}

// add prints the first counterexample of each cause, and saves every one.
func (l *fuzzLog) add(found fuzz.Counterexample) error {
	cause, seed := found.Cause(), strconv.FormatUint(found.Batch.First, 10)
	isNew := len(l.seeds[cause]) == 0
	if isNew {
		l.causes = append(l.causes, cause)
	}
	l.seeds[cause] = append(l.seeds[cause], seed)

	number := slices.Index(l.causes, cause) + 1
	dir := filepath.Join(l.out, strconv.Itoa(number), "seed"+seed)
	report := l.report(found, number, dir)
	listing, err := found.Listing()
	if isNew {
		fmt.Fprintf(l.cmd.OutOrStdout(), "%s\n%s\n", report, listing.Content)
	}
	if l.out != "" {
		err = errors.Join(err, found.Save(dir, report))
	}
	return err
}

func (l *fuzzLog) report(found fuzz.Counterexample, cause int, dir string) string {
	b := found.Batch
	again := l.command(
		"--seed", strconv.FormatUint(b.First, 10),
		"--programs", strconv.Itoa(b.Count),
		"--build", b.Mode.String(),
		"--generator", strconv.Itoa(b.Generator))
	report := fmt.Sprintf("cause %d: %s\n%s\nagain: %s\n", cause, found.Cause(), found.Result.Message, again)
	if l.out != "" && found.Program != nil {
		replay := l.command("--replay", filepath.Join(dir, fuzz.ProgramFile), "--build", b.Mode.String())
		report += "shrunk: " + replay + "\n"
	}
	return report
}

// command spells `fuzz` with some flags, on the same device.
func (l *fuzzLog) command(flags ...string) string {
	words := slices.Concat(l.program, []string{"fuzz"}, flags, l.flags)
	return plain.Line(plain.Shell(words...))
}

func (l *fuzzLog) summarise(s fuzz.Summary, took time.Duration) {
	const mostSeeds = 8
	out, total := l.cmd.OutOrStdout(), 0
	if s.Chatter != "" {
		warn(l.cmd, []string{"the driver printed: " + s.Chatter})
	}
	for i, cause := range l.causes {
		seeds := l.seeds[cause]
		total += len(seeds)
		first := strings.Join(seeds[:min(len(seeds), mostSeeds)], " ")
		fmt.Fprintf(out, "cause %d: %s: %d found, first seeds %s\n", i+1, cause, len(seeds), first)
	}
	fmt.Fprintf(out, "%d programs in %.1f s (%.0f a minute), %d values checked, %d findings with %d causes\n",
		s.Programs, took.Seconds(), float64(s.Programs)/took.Minutes(), s.Checks, total, len(l.causes))
	if s.Skipped > 0 {
		fmt.Fprintf(out, "%d of the programs were skipped: the device has no room for them, or they cannot be built in that way\n", s.Skipped)
	}
	if s.Sharp.Whole > 0 {
		fmt.Fprintf(out, "%.1f %% of %s\n", s.Sharp.Percent(), s.Sharp.Meaning)
	}
}
