package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"clconform/internal/record"
	"clconform/internal/record/baseline"
	"clconform/internal/run/exit"
	"clconform/internal/text/atomicfile"
	"clconform/internal/text/lines"
	"clconform/reports"
)

// --output refuses to overwrite files that are hard to make again: a run's results, a baseline (the known faults), its
// record (the outcome of every case), and a list of flakes (the cases whose outcome varies).

// destination is where --output sends a command's output.
type destination struct {
	name       string
	inputs     []string // the files that the command has read, and so must not replace
	isBaseline bool     // the output is a baseline or its record
	isFlakes   bool     // the output is a list of flakes
}

// file returns the file that the output is to replace, or "" for standard output, a device or a pipe.
func (d destination) file() string {
	// The links in /dev refer to files that are already open. The target of any other link is replaced like a normal
	// file.
	isInDev := strings.HasPrefix(d.name, "/dev/") && !strings.HasPrefix(d.name, "/dev/shm/")
	if d.name == "" || d.name == "-" || isInDev {
		return ""
	}
	name := d.name
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return ""
	}
	return name
}

// write sends content to standard output or to a file. A file is replaced only when the content is complete.
func (d destination) write(cmd *cobra.Command, content func(io.Writer) error) error {
	if d.name == "" || d.name == "-" {
		return content(cmd.OutOrStdout())
	}
	fill := func(file io.Writer) error {
		out := &output{name: d.name, writer: file}
		return out.explain(content(out))
	}
	name := d.file()
	if name == "" {
		file, err := os.Create(d.name)
		if err != nil {
			return fmt.Errorf("--output: %w", err)
		}
		return errors.Join(fill(file), exit.CannotRun.Wrap(file.Close()))
	}
	if what := d.protected(name); what != "" {
		return fmt.Errorf("--output would replace %s, which is %s: give another name", name, what)
	}
	file, err := atomicfile.Create(name)
	if err != nil {
		return fmt.Errorf("cannot write %s (%w): give --output a file in a folder that exists and can be written",
			name, errors.Unwrap(err))
	}
	defer func() { _ = file.Cleanup() }() // an earlier error is more useful
	// A signal may end the process before the content is complete.
	defer context.AfterFunc(cmd.Context(), func() { _ = os.Remove(file.Name()) })()
	if err := fill(file); err != nil {
		return err
	}
	return exit.CannotRun.Wrap(file.CloseAtomicallyReplace())
}

// protected describes a file that must not be replaced. It returns "" for any other file.
func (d destination) protected(name string) string {
	for _, input := range d.inputs {
		if sameFile(name, input) {
			return "an input of this command"
		}
	}
	_, err := os.Stat(filepath.Join(filepath.Dir(name), reports.FileName))
	if base := filepath.Base(name); base == reports.FileName || err == nil && record.IsRunFile(base) {
		return "a part of a run's results"
	}
	start := startOf(name)
	switch _, err := reports.NewReader(strings.NewReader(start)); {
	case err == nil:
		return "a file of results"
	case !d.isFlakes && looksLikeList.MatchString(start):
		return "a list of flakes or skips"
	case d.isBaseline:
		return ""
	case strings.HasPrefix(start, baseline.RecordHeading):
		return "the record of a baseline"
	case looksLikeBaseline.MatchString(start):
		return "a baseline"
	}
	return ""
}

// looksLikeBaseline matches an entry, or a comment that only a baseline has. No report has a line that starts with
// either.
var looksLikeBaseline = regexp.MustCompile(`(?im)^["']?#\s*(clconform:|known faults of )|` +
	`^["']?[^\s,;|<"']+["']? *[,;\t] *["']?((expected)?fail|crash|timeout|warn|skip|pass|(known)?flake)\b`)

// looksLikeList matches an anchored expression for case names, or the heading that clconform writes in a list of
// flakes.
var looksLikeList = regexp.MustCompile(`(?m)^(\^\w+/\S*$|# Cases whose outcome varies)`)

// startOf returns the first lines of a text file, or "" if there is no such file.
func startOf(name string) string {
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	var raw bytes.Buffer
	_, _ = io.CopyN(&raw, file, 1<<20) // a short file is no error
	text, _ := lines.Decode(name, raw.Bytes())
	return text
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
