package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"clconform/internal/record/render"
	"clconform/internal/run/exit"
	"clconform/reports"
)

// output is a writer that keeps its first error, so that no command can end well with its output lost.
type output struct {
	name   string
	writer io.Writer
	err    error
}

func (o *output) Write(b []byte) (int, error) {
	n, err := o.writer.Write(b)
	if o.err == nil {
		o.err = err
	}
	return n, err
}

// Unwrap lets a page see whether it goes to a terminal.
func (o *output) Unwrap() io.Writer { return o.writer }

// explain gives the error in writing, if there was one, in place of what came of it.
func (o *output) explain(consequence error) error {
	if o.err == nil {
		return consequence
	}
	return exit.CannotRun.Wrap(fmt.Errorf("cannot write to %s: %w", o.name, cmp.Or(errors.Unwrap(o.err), o.err)))
}

// write sends content to standard output, or to a file that is replaced only once the content is whole.
func write(cmd *cobra.Command, name string, content func(io.Writer) error) error {
	if name == "" || name == "-" {
		return content(cmd.OutOrStdout())
	}
	// A link's target is replaced like any file. Those in /dev stand for what is open already.
	if target, err := filepath.EvalSymlinks(name); err == nil && !strings.HasPrefix(name, "/dev/") {
		name = target
	}
	if filepath.Base(name) == reports.FileName {
		return fmt.Errorf("--output would replace the results in %s: give another name", name)
	}
	fill := func(file io.Writer) error {
		out := &output{name: name, writer: file}
		return out.explain(content(out))
	}
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() { // a device or a pipe is written through
		file, err := os.Create(name)
		if err != nil {
			return fmt.Errorf("--output: %w", err)
		}
		return errors.Join(fill(file), exit.CannotRun.Wrap(file.Close()))
	}
	file, err := renameio.NewPendingFile(name,
		renameio.WithTempDir(filepath.Dir(name)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return fmt.Errorf("cannot write %s (%w): give --output a file in a folder that exists and can be written", name, errors.Unwrap(err))
	}
	defer func() { _ = file.Cleanup() }() // the error that led here says more
	// A signal may end the process before the content is whole.
	defer context.AfterFunc(cmd.Context(), func() { _ = os.Remove(file.Name()) })()
	if err := fill(file); err != nil {
		return err
	}
	return exit.CannotRun.Wrap(file.CloseAtomicallyReplace())
}

// pageFormat is the value of --format, for the commands that have fewer formats than `report`.
type pageFormat string

const asTable, asMarkdown, asJSON pageFormat = "table", "markdown", "json"

func (f *pageFormat) register(cmd *cobra.Command) {
	*f = asTable
	cmd.Flags().Var(f, "format", "table, markdown or json")
	completeFlag(cmd, "format", string(asTable), string(asMarkdown), string(asJSON))
}

func (f *pageFormat) String() string { return string(*f) }
func (f *pageFormat) Type() string   { return "name" }

func (f *pageFormat) Set(text string) error {
	if *f = pageFormat(strings.ToLower(text)); *f != asTable && *f != asMarkdown && *f != asJSON {
		return errors.New("it is table, markdown or json here; `clconform report` offers others")
	}
	return nil
}

func (f *pageFormat) page(w io.Writer) *render.Page {
	if *f == asMarkdown {
		return render.Markdown(w)
	}
	return render.Terminal(w)
}
