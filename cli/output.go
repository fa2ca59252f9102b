package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"clconform/internal/record/render"
	"clconform/internal/run/exit"
)

// output is a writer that remembers its first error, so that a command cannot succeed if its output was lost.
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

// explain returns the write error, if there was one. Otherwise it returns the command's own error.
func (o *output) explain(commandErr error) error {
	if o.err == nil {
		return commandErr
	}
	return exit.CannotRun.Wrap(fmt.Errorf("cannot write to %s: %w", o.name, cmp.Or(errors.Unwrap(o.err), o.err)))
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
	*f = pageFormat(strings.ToLower(text))
	if *f != asTable && *f != asMarkdown && *f != asJSON {
		return errors.New("choose table, markdown or json; `clconform report` has more formats")
	}
	return nil
}

func (f *pageFormat) page(w io.Writer) *render.Page {
	if *f == asMarkdown {
		return render.Markdown(w)
	}
	return render.Terminal(w)
}
