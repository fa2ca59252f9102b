package files

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/internal/userfile"
	"clconform/internal/userfile/csource"
	"clconform/internal/userfile/piglit"
	"clconform/suites/internal/programs"
	"clconform/suites/internal/sequences"
)

// This file turns the user's files into cases. A case runs in a worker, a child process that loads the driver.

// targets are the kinds of program that the fuzzer saves, in the order that [fuzz.Decode] needs.
var targets = []fuzz.Target{sequences.Target{}, programs.Kernels{}}

const servedName = "served/file"

// Served is the test through which a worker runs the cases of [Load].
var Served harness.Declaration = harness.Test[struct{}]{
	Name: servedName,
	Rule: harness.Rule{Document: "the user", Section: "a file"},
	Run: func(t *harness.T, _ struct{}) {
		switch j := userfile.Decode(t.Settings().Input); {
		case j.Problem != "":
			t.Unusable(errors.New(j.Problem))
		case j.Saved != nil:
			fuzz.CheckSavedFile(t, fuzz.Owner(j.Saved, targets...), j.Saved)
		default:
			check(t, j)
		}
	},
}

// cases returns a case for each of a file's tests, or one for the whole file if it has none.
func (l *loader) cases(d document) (cases []harness.Case) {
	name := "files"
	for folder := range strings.SplitSeq(filepath.Dir(d.relativePath), string(filepath.Separator)) {
		if folder != "." {
			name += "/" + segment(folder)
		}
	}
	name = l.names.unique(name + "/" + segment(filepath.Base(d.relativePath)))
	add := func(caseName string, rule harness.Rule, test *piglit.Test) {
		input := func() []byte { return l.job(d, test).Encode() }
		cases = append(cases, harness.Case{
			Name: caseName, Rule: rule, Labels: []harness.Label{"files"}, Quick: true, Program: name,
			File: &harness.FromFile{Path: filepath.ToSlash(d.relativePath), Test: servedName, Input: input},
		})
	}
	if d.program == nil || len(d.program.Tests) == 0 {
		add(name, harness.Rule{Document: d.path, Section: "the file"}, nil)
		return cases
	}
	for i, test := range d.program.Tests {
		rule := harness.Rule{Document: test.Place, Section: test.Name}
		add(l.names.unique(name+"/"+segment(test.Name)), rule, &d.program.Tests[i])
	}
	return cases
}

// job makes a case's job. It is called only when the case runs, so that no headers are read for the other cases.
func (l *loader) job(d document, test *piglit.Test) userfile.Job {
	switch {
	case d.err != nil:
		return userfile.Job{Problem: d.err.Error()}
	case d.program == nil:
		return userfile.Job{Saved: d.saved}
	}
	j := userfile.Job{Program: &d.program.Program}
	var err error
	if j.Source, err = l.gather(d.program); err != nil {
		return userfile.Job{Problem: fmt.Sprintf("%s: %v", d.path, err)}
	}
	kernel, place := j.Kernel, j.Path
	if test != nil {
		kernel, place = test.Kernel, test.Place
		if j.Test, err = test.Load(); err != nil {
			return userfile.Job{Problem: err.Error()}
		}
	}
	if kernel != "" && j.Binary == nil && !j.MustNotBuild && !j.Source.MayDeclare(kernel) {
		return userfile.Job{Problem: noKernel(place, kernel).Error()}
	}
	j.IsIncluded = d.found && !d.program.Configured && l.isIncluded(d.path)
	return j
}

func (l *loader) gather(f *piglit.File) (csource.Program, error) {
	return l.sources.Gather(cmp.Or(f.Source, new(csource.File)), filepath.Dir(f.Path), f.Options, l.options)
}

func (l *loader) isIncluded(path string) bool {
	resolved, err := l.sources.Resolve(path)
	return err == nil && l.included()[resolved]
}

// headersOf returns the set of the files that any of the documents includes.
func (l *loader) headersOf(documents []document) map[string]bool {
	included := map[string]bool{}
	for _, d := range documents {
		if d.program == nil {
			continue
		}
		source, _ := l.gather(d.program) // the file's own cases report any error
		for _, origin := range source.Origins {
			included[origin] = true
		}
	}
	return included
}

var notInNames = regexp.MustCompile(`[^a-z0-9_.+-]+`)

// segment converts text to a valid part of a case's name.
func segment(text string) string {
	const longest = 100
	text = strings.Trim(notInNames.ReplaceAllString(strings.ToLower(text), "_"), "_")
	if text == "" {
		return "_"
	}
	return text[:min(len(text), longest)]
}

// namer counts how often each name has been asked for.
type namer map[string]int

// unique returns the name, with the ending "-2" the second time that it is asked for, and so on.
func (n namer) unique(name string) string {
	n[name]++
	if n[name] == 1 {
		return name
	}
	return n.unique(fmt.Sprintf("%s-%d", name, n[name]))
}
