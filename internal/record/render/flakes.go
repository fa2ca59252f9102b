package render

import (
	"bufio"
	"io"
	"regexp"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/plain"
)

// This file writes `report --format flakes`: a regular expression for each case whose outcome varies.

// Flakes is an existing list of flakes, the cases whose outcome varies. The zero value is an empty list.
type Flakes struct {
	Text  string                 // the content of its file
	Lists func(name string) bool // reports whether the list matches a case
}

// flakes writes the existing list, and adds a line for each other case whose outcome varies.
func (r Report) flakes(w io.Writer) error {
	flakes, err := record.FindFlakes(r.Columns)
	if err != nil {
		return err
	}
	out, comment := bufio.NewWriter(w), ""
	if strings.TrimSpace(r.Flakes.Text) == "" {
		out.WriteString("# Cases whose outcome varies from run to run\n")
	} else {
		out.WriteString(strings.TrimSuffix(r.Flakes.Text, "\n") + "\n")
	}
	for _, flake := range flakes {
		if r.Flakes.Lists != nil && r.Flakes.Lists(flake.Name) {
			continue
		}
		if flake.Varies != comment {
			comment = flake.Varies
			out.WriteString("\n# " + comment + "\n")
		}
		out.WriteString("^" + regexp.QuoteMeta(plain.Line(flake.Name)) + "$\n")
	}
	return out.Flush()
}
