package repro

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
	//go:embed windows.c.tmpl
	windowsText string
	//go:embed report.md.tmpl
	reportText string

	functions = template.FuncMap{"c": plain.C, "md": plain.Markdown, "fenced": plain.Fenced}
	program   = template.Must(template.New("repro.c").Funcs(functions).Parse(programText))
	report    = template.Must(template.New("report.md").Funcs(functions).Parse(reportText))

	windowsProgram = template.Must(template.Must(program.Clone()).Parse(windowsText))
)

// Subject is the fault that the recorded calls show.
type Subject struct {
	Result  reports.Result
	Device  reports.Device
	Library string // the driver's
	Seed    uint64
	Version string
	Seconds int  // after which the reproducer counts as hung
	Cut     bool // some of the case's inputs were removed, so the reproducer must be seen to show the fault
	// InvalidCall is set if the last call may be one that a driver must refuse, even if it builds a program.
	InvalidCall bool
	InSYCL      bool // the case's work is that of a SYCL program, and not OpenCL calls
	Direct      bool // the reproducer is linked with Library, and with no ICD loader

	Remote bool // the driver is on another machine, the target
	// RunOnTarget runs a shell command on the target, in a copy of a folder. If it is nil, no program is tried.
	RunOnTarget func(command, folder string) (status int, err error)

	Processor   string
	Environment []string // the driver's whole environment; the report shows a part
	Startup     string   // what the driver prints while it is loaded
}

// Bundle is a reproducer (a C program that shows a fault), with its data files and its bug report.
type Bundle struct {
	Subject
	finalCheck
	Body  []string // the C statements that repeat the calls
	Uncut error    // why the calls that the check does not need could not be removed

	Backtrace string // gdb's, of a crash or a hang
}

const vendorsFolder = "vendors"

// ErrNoFault means that a program does not show the fault that the case showed.
var ErrNoFault = errors.New("the fault does not show without calls that ought to have no part in it")

var errDamagedRecord = errors.New("the record of the calls is damaged")

// Write makes a reproducer and a bug report in out, from what a Recorder left in record. It leaves out the calls that
// the fault's check does not depend on, provided that the program then still shows the fault.
func Write(ctx context.Context, out, record string, f Subject) (*Bundle, error) {
	if f.InSYCL && f.Result.Status == reports.Timeout {
		return writeAwaited(out, record, f)
	}
	steps, final, err := readRecord(record, f)
	if err != nil {
		return nil, err
	}
	whole, short := assemble(f, final, steps), assemble(f, final, prune(steps, final))
	if err := errors.Join(whole.inlineData(record), short.inlineData(record)); err != nil {
		return nil, err
	}
	b := whole
	if len(short.Body) < len(whole.Body) && final.Command == "" {
		if whole.Uncut = short.try(ctx, record); whole.Uncut == nil {
			b = short
		}
	}
	if b == whole && f.Cut && final.Command == "" && b.Judges() && errors.Is(b.try(ctx, record), ErrNoFault) {
		return nil, cmp.Or(ctx.Err(), ErrNoFault)
	}
	b.Backtrace = b.debug(ctx, record)
	return b, cmp.Or(ctx.Err(), b.save(out, record))
}

// readRecord gives the steps that lead up to the fault, and the check that shows it.
func readRecord(record string, f Subject) (steps []step, final finalCheck, err error) {
	if steps, err = readSteps(record); err != nil {
		return nil, final, err
	}
	switch fault := f.Result; {
	case fault.Name == reports.ExitName:
		steps = slices.DeleteFunc(steps, func(s step) bool {
			return s.Func == "clReleaseContext" || s.Func == "clReleaseCommandQueue"
		})
		return steps, finalCheck{Statements: []string{"return exit_normally();"}}, nil
	case fault.Status == reports.Crash || fault.Status == reports.Timeout:
		final = finalCheck{LastStatus: true, Statements: []string{"return survived();"}}
		if buildsSource(steps) && !f.InvalidCall {
			final.Statements = []string{"MUST;", "return survived();"}
		}
		return steps, final, nil
	}
	final, err = readFinalCheck(record)
	if final.Steps < 0 || final.Steps > len(steps) {
		return nil, final, errDamagedRecord
	}
	return steps[:final.Steps], final, err
}

func readFinalCheck(record string) (final finalCheck, err error) {
	text, err := os.ReadFile(filepath.Join(record, finalCheckFile))
	if err == nil {
		err = json.Unmarshal(text, &final)
	}
	return final, err
}

// buildsSource tells whether the last step builds a program from source, and so must succeed. Any other call may be
// invalid on purpose, and a conforming driver then refuses it.
func buildsSource(steps []step) bool {
	mayBeInvalid := func(s step) bool {
		return s.Func == "clCreateProgramWithIL" || s.Func == "clCreateProgramWithBinary"
	}
	return len(steps) > 0 && steps[len(steps)-1].builtProgram() != "" && !slices.ContainsFunc(steps, mayBeInvalid)
}

func (b *Bundle) saveVendors(out string) error {
	if b.Library == "" || b.Direct || b.OnWindows() {
		return nil
	}
	vendors := filepath.Join(out, vendorsFolder)
	if err := os.Mkdir(vendors, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(vendors, "driver.icd"), []byte(b.Library+"\n"), 0o666)
}

func (b *Bundle) save(out, record string) error {
	if err := b.saveVendors(out); err != nil {
		return err
	}
	for _, name := range b.Files {
		if !filepath.IsLocal(name) { // a remote target may have written the record
			return fmt.Errorf("%w: its file %q lies outside it", errDamagedRecord, name)
		}
		if err := copyFile(filepath.Join(out, name), filepath.Join(record, name)); err != nil {
			return err
		}
	}
	source := program
	if b.OnWindows() {
		source = windowsProgram
	}
	for _, t := range []*template.Template{report, source} {
		if t == source && b.Command != "" {
			break
		}
		var text bytes.Buffer
		if err := t.Execute(&text, b); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, t.Name()), text.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(to, from string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o666)
}

func readSteps(record string) (steps []step, err error) {
	text, err := os.ReadFile(filepath.Join(record, stepsFile))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var s step
		switch err := decoder.Decode(&s); {
		// A remote target may have been lost after it had sent a part of a line.
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return steps, nil
		case err != nil:
			return nil, err
		case s.Index < 0 || s.Index > len(steps):
			return nil, errDamagedRecord
		}
		steps = append(steps[:s.Index], s) // a step is logged before and after its call; the later line wins
	}
}

// assemble lists the statements, without the queries whose answers nothing uses. MUST, a macro of repro.c.tmpl, ends
// the program if the call before it has failed.
func assemble(f Subject, final finalCheck, steps []step) *Bundle {
	b := &Bundle{Subject: f, finalCheck: final}
	b.Files, b.Statements = slices.Clone(final.Files), slices.Clone(final.Statements)
	used := variablesIn(b.Statements...)
	for _, s := range steps {
		if !s.isQuery() { // it may use an answer, such as the device address of a buffer
			used = append(used, s.variables()...)
		}
	}
	isUsed := func(name string) bool { return slices.Contains(used, name) }
	for i, s := range steps {
		last := b.LastStatus && i == len(steps)-1
		if s.isQuery() && !last && !slices.ContainsFunc(s.Defines, isUsed) {
			continue
		}
		b.Body = append(b.Body, s.Prepare...)
		b.Body = append(b.Body, strings.ReplaceAll(s.Call, ", &(", ",\n\t\t&(")) // each struct starts a line
		b.Files = append(b.Files, s.Files...)
		if program := s.builtProgram(); program != "" {
			b.Body = append(b.Body, fmt.Sprintf("show_log(%s);", program))
		}
		if s.Code == cl.Success && !last {
			b.Body[len(b.Body)-1] += " MUST;"
		}
	}
	renumber(b.Body, b.Statements)
	return b
}

// Uses tells the template whether the program calls any of these functions.
func (b *Bundle) Uses(calls ...string) bool {
	return slices.ContainsFunc(slices.Concat(b.Statements, b.Body), func(statement string) bool {
		return slices.ContainsFunc(calls, func(call string) bool { return strings.Contains(statement, call) })
	})
}
