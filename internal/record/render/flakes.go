package render

import (
	"bufio"
	"io"
	"regexp"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/plain"
)

// Flakes is a list of flakes. The zero value is an empty one.
type Flakes struct {
	Text  string
	Lists func(name string) bool
}

// flakes writes the earlier list, and a line for each further case whose outcome varies.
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
