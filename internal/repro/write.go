package repro

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"clconform/harness/cl"
	"clconform/internal/text/plain"
	"clconform/reports"
)

var (
	//go:embed repro.c.tmpl
	programText string
	//go:embed report.md.tmpl
	reportText string

	functions = template.FuncMap{"c": plain.C, "md": plain.Markdown, "fenced": plain.Fenced}
	program   = template.Must(template.New("repro.c").Funcs(functions).Parse(programText))
	report    = template.Must(template.New("report.md").Funcs(functions).Parse(reportText))
)

// Subject is the fault that a record shows.
type Subject struct {
	Result  reports.Result
	Device  reports.Device
	Library string // the driver's
	Seed    uint64
	Version string
	Seconds int // after which the reproducer counts as hung
}

// Bundle is a reproducer.
type Bundle struct {
	Subject
	ending
	Body []string
}

// Judges tells whether the reproducer reaches a verdict of its own. Otherwise it only replays the calls.
func (b *Bundle) Judges() bool { return !b.Unjudged }

// Build is the shell line that builds the reproducer and runs it on whatever drivers the loader finds.
func (b *Bundle) Build() string { return cmp.Or(b.Command, "cc repro.c -lOpenCL -o repro && ./repro") }

// Run is Build with the loader shown the faulty driver alone. Khronos's loader takes a folder, and no file.
func (b *Bundle) Run() string {
	return fmt.Sprintf(`(unset OCL_ICD_FILENAMES; export OCL_ICD_VENDORS="$PWD/%s/"; %s)`, vendorsFolder, b.Build())
}

const vendorsFolder = "vendors"

// Write makes a reproducer and a bug report in out, from what a Recorder left in record.
func Write(out, record string, f Subject) (*Bundle, error) {
	steps, err := readSteps(record)
	if err != nil {
		return nil, err
	}
	b := &Bundle{Subject: f}
	if f.Result.Status == reports.Crash || f.Result.Status == reports.Timeout {
		b.ending = ending{Steps: len(steps), LastStatus: true, Statements: []string{"return survived();"}}
	} else if text, err := os.ReadFile(filepath.Join(record, endingFile)); err != nil {
		return nil, err
	} else if err := json.Unmarshal(text, &b.ending); err != nil {
		return nil, err
	}
	b.assemble(steps[:b.Steps])
	vendors := filepath.Join(out, vendorsFolder)
	if err := errors.Join(os.Mkdir(vendors, 0o777), os.WriteFile(filepath.Join(vendors, "driver.icd"), []byte(f.Library+"\n"), 0o666)); err != nil {
		return nil, err
	}
	for _, name := range b.Files {
		content, err := os.ReadFile(filepath.Join(record, name))
		if err = errors.Join(err, os.WriteFile(filepath.Join(out, name), content, 0o666)); err != nil {
			return nil, err
		}
	}
	for _, t := range []*template.Template{report, program} {
		if t == program && b.Command != "" {
			break
		}
		var text bytes.Buffer
		if err := errors.Join(t.Execute(&text, b), os.WriteFile(filepath.Join(out, t.Name()), text.Bytes(), 0o666)); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func readSteps(record string) (steps []step, err error) {
	text, err := os.ReadFile(filepath.Join(record, stepsFile))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); err == nil; {
		var s step
		if err = decoder.Decode(&s); err == nil {
			steps = append(steps[:s.Index], s)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return steps, err
}

var hostName = regexp.MustCompile(`\bhost\d+\b`)

// assemble lists the statements, without the queries whose answers nothing uses.
func (b *Bundle) assemble(steps []step) {
	used := hostName.FindAllString(strings.Join(b.Statements, " "), -1)
	for i, s := range steps {
		last := b.LastStatus && i == len(steps)-1
		if s.asks() && !last && !slices.ContainsFunc(s.Defines, func(name string) bool { return slices.Contains(used, name) }) {
			continue
		}
		b.Body, b.Files = append(append(b.Body, s.Prepare...), s.Call), append(b.Files, s.Files...)
		if program := s.logged(); program != "" {
			b.Body = append(b.Body, fmt.Sprintf("show_log(%s);", program))
		}
		if s.Code == cl.Success && !last {
			b.Body[len(b.Body)-1] += " MUST;"
		}
	}
}

// Uses tells the template whether the program calls any of these functions.
func (b *Bundle) Uses(calls ...string) bool {
	return slices.ContainsFunc(slices.Concat(b.Statements, b.Body), func(statement string) bool {
		return slices.ContainsFunc(calls, func(call string) bool { return strings.Contains(statement, call) })
	})
}
