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
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"clconform/harness/cl"
	"clconform/internal/isolate/system"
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
	Body  []string
	Uncut error // why it has calls that its check does not rest on, if it has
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

// Write makes a reproducer and a bug report in out, from what a Recorder left in record. It leaves out the calls that
// the fault's check does not rest on, provided that the program then still shows the fault.
func Write(ctx context.Context, out, record string, f Subject) (*Bundle, error) {
	steps, err := readSteps(record)
	if err != nil {
		return nil, err
	}
	var e ending
	if f.Result.Name == reports.ExitName {
		steps = slices.DeleteFunc(steps, func(s step) bool { return s.Func == "clReleaseContext" || s.Func == "clReleaseCommandQueue" })
		e = ending{Steps: len(steps), Statements: []string{"return exit_normally();"}}
	} else if f.Result.Status == reports.Crash || f.Result.Status == reports.Timeout {
		e = ending{Steps: len(steps), LastStatus: true, Statements: []string{"return survived();"}}
		if buildsSource(steps) {
			e.Statements = []string{"MUST;", "return survived();"}
		}
	} else if text, err := os.ReadFile(filepath.Join(record, endingFile)); err != nil {
		return nil, err
	} else if err := json.Unmarshal(text, &e); err != nil {
		return nil, err
	}
	whole, short := assemble(f, e, steps[:e.Steps]), assemble(f, e, cut(steps[:e.Steps], e))
	if len(short.Body) < len(whole.Body) && e.Command == "" {
		trial := filepath.Join(record, "trial")
		if err := errors.Join(os.Mkdir(trial, 0o777), short.save(trial, record)); err != nil {
			return nil, err
		}
		if whole.Uncut = short.try(ctx, trial); whole.Uncut == nil {
			whole = short
		}
	}
	return whole, cmp.Or(ctx.Err(), whole.save(out, record))
}

// buildsSource tells whether the last step does. Any other call may be a bad one, which a right driver refuses.
func buildsSource(steps []step) bool {
	damageable := func(s step) bool { return s.Func == "clCreateProgramWithIL" || s.Func == "clCreateProgramWithBinary" }
	return len(steps) > 0 && steps[len(steps)-1].logged() != "" && !slices.ContainsFunc(steps, damageable)
}

// try builds and runs the reproducer in its folder, and says why not if it does not show the fault.
func (b *Bundle) try(ctx context.Context, dir string) error {
	build := exec.CommandContext(ctx, "cc", "repro.c", "-lOpenCL", "-o", "repro")
	if build.Dir = dir; build.Run() != nil {
		return errors.New("`cc repro.c -lOpenCL` does not work here, so fewer calls could not be tried")
	}
	run := exec.CommandContext(ctx, "./repro") // it has a time limit of its own
	run.Dir, run.Env = dir, append(os.Environ(), "OCL_ICD_FILENAMES=", "OCL_ICD_VENDORS="+vendorsFolder+"/")
	run.SysProcAttr = system.OwnGroup()
	run.Cancel = func() error {
		system.KillGroup(run.Process.Pid)
		return nil
	}
	const fault = 1 // its exit status
	if _ = run.Run(); run.ProcessState == nil || run.ProcessState.ExitCode() != fault {
		return errors.New("the fault does not show without calls that ought to have no part in it")
	}
	return nil
}

func (b *Bundle) save(out, record string) error {
	vendors := filepath.Join(out, vendorsFolder)
	if err := errors.Join(os.Mkdir(vendors, 0o777), os.WriteFile(filepath.Join(vendors, "driver.icd"), []byte(b.Library+"\n"), 0o666)); err != nil {
		return err
	}
	for _, name := range b.Files {
		if err := copyFile(filepath.Join(out, name), filepath.Join(record, name)); err != nil {
			return err
		}
	}
	for _, t := range []*template.Template{report, program} {
		if t == program && b.Command != "" {
			break
		}
		var text bytes.Buffer
		if err := errors.Join(t.Execute(&text, b), os.WriteFile(filepath.Join(out, t.Name()), text.Bytes(), 0o666)); err != nil {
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

// assemble lists the statements, without the queries whose answers nothing uses.
func assemble(f Subject, e ending, steps []step) *Bundle {
	b := &Bundle{Subject: f, ending: e}
	b.Files, b.Statements = slices.Clone(e.Files), slices.Clone(e.Statements)
	used := variablesIn(b.Statements...)
	for i, s := range steps {
		last := b.LastStatus && i == len(steps)-1
		if s.asks() && !last && !slices.ContainsFunc(s.Defines, func(name string) bool { return slices.Contains(used, name) }) {
			continue
		}
		b.Body, b.Files = append(append(b.Body, s.Prepare...), strings.ReplaceAll(s.Call, ", &(", ",\n\t\t&(")), append(b.Files, s.Files...)
		if program := s.logged(); program != "" {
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
