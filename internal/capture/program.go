package capture

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/userfile"
	"clconform/internal/userfile/csource"
	"clconform/internal/userfile/piglit"
)

// This file gathers the program of a captured launch, with the headers that it includes.

// programKind has the values of program_kind in objects.h.txt.
type programKind int

const (
	source programKind = iota + 1
	module
	binary
)

type program struct {
	Kind                              programKind
	Content, Options, Folder, Headers blob
}

// programOf returns a job that has the program of a record, and no test.
func (c *Capture) programOf(r record) (userfile.Job, error) {
	content, err1 := c.read(r.Program.Content)
	optionText, err2 := c.read(r.Program.Options)
	options, err3 := csource.ParseOptions(string(optionText))
	job := userfile.Job{Program: &piglit.Program{KeepsLanguage: true}}
	if err := cmp.Or(err1, err2, err3); err != nil {
		return job, err
	}
	if r.Program.Kind != source {
		job.Binary, job.IsModule = content, r.Program.Kind == module
		job.Source.Options = strings.Join(strings.Fields(string(optionText)), " ")
		device, err := c.read(r.Device)
		if r.Program.Kind == binary { // another device is right to refuse it
			job.DevicePattern = patternOf(string(device))
		}
		return job, err
	}
	var err error
	if job.Source, err = c.gather(r.Program, string(content), options); err != nil {
		return job, err
	}
	extensions, err := c.read(r.Extensions)
	for name := range strings.FieldsSeq(string(extensions)) {
		if job.Source.Mentions(name) || name == "cl_khr_fp64" && job.Source.Mentions("double") {
			job.OptionalExtensions = append(job.OptionalExtensions, name)
		}
	}
	return job, err
}

// patternOf matches a device's name. In a test's file, # would start a comment.
func patternOf(name string) string {
	return `^\s*` + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(name)), "#", `\x23`) + `\s*$`
}

// gather looks for headers as the application's driver did: among those of clCompileProgram, and then from the
// application's current folder.
func (c *Capture) gather(p program, text string, options []csource.Option) (csource.Program, error) {
	if gathered, known := c.programs[p]; known {
		return gathered, nil
	}
	folder, err := c.read(p.Folder)
	if err != nil {
		return csource.Program{}, err
	}
	options = withFoldersToSearch(options, string(folder), text)
	embedded := filepath.Join(c.spool, "headers-"+string(p.Headers))
	if err := c.writeEmbeddedHeaders(p.Headers, embedded); err != nil {
		return csource.Program{}, err
	}
	options = slices.Insert(options, 0, csource.Option{Name: "-I", Value: embedded})
	gathered, err := new(csource.Reader).Gather(csource.Parse(text), string(folder), options, nil)
	if err == nil {
		c.programs[p] = gathered
	}
	return gathered, err
}

var includeByMacro = regexp.MustCompile(`#\s*include\s+\w`)

// withFoldersToSearch makes each -I folder absolute. A source may also build the names of its headers from a macro that
// holds a folder. That folder gets an -I, and the macro becomes ".", so that the copies of the headers are found.
func withFoldersToSearch(options []csource.Option, current, source string) (changed []csource.Option) {
	for _, o := range options {
		macro, value, _ := strings.Cut(o.Value, "=")
		info, err := os.Stat(value)
		isFolder := filepath.IsAbs(value) && err == nil && info.IsDir()
		switch {
		case o.Name == "-I" && !filepath.IsAbs(o.Value):
			o.Value = filepath.Join(current, o.Value)
		case o.Name == "-D" && isFolder && includeByMacro.MatchString(source):
			changed = append(changed, csource.Option{Name: "-I", Value: value})
			o.Value, o.Text = macro+"=.", "-D "+macro+"=."
		}
		changed = append(changed, o)
	}
	return changed
}

func (c *Capture) writeEmbeddedHeaders(list blob, dir string) error {
	var headers []struct{ Name, Content blob }
	text, err := c.read(list)
	if err := cmp.Or(err, json.Unmarshal(text, &headers)); err != nil {
		return err
	}
	for _, header := range slices.Backward(headers) { // the first of two with one name counts
		name, err1 := c.read(header.Name)
		content, err2 := c.read(header.Content)
		if !filepath.IsLocal(string(name)) {
			return fmt.Errorf("the name of its header %q leaves the folder", name)
		}
		file := filepath.Join(dir, string(name))
		err := errors.Join(err1, err2, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600))
		if err != nil {
			return err
		}
	}
	return nil
}
