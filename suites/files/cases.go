package files

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/suites/files/internal/piglit"
	"clconform/suites/internal/programs"
	"clconform/suites/internal/sequences"
)

// targets are in the order that [fuzz.Decode] needs.
var targets = []fuzz.Target{sequences.Target{}, programs.Kernels{}}

// job is all that a worker is told of a case, so it never reads a file. Only one of Problem, Saved and Program is set.
type job struct {
	Problem string
	Saved   []byte
	Program *piglit.Program
	Test    *piglit.Test // nil if the program is only to be built
}

const servedName = "served/file"

// Served is the test through which a worker runs the cases of [Load].
var Served harness.Declaration = harness.Test[struct{}]{
	Name: servedName,
	Rule: harness.Rule{Document: "the user", Section: "a file"},
	Run: func(t *harness.T, _ struct{}) {
		var j job
		harness.Do(gob.NewDecoder(bytes.NewReader(t.Settings().Input)).Decode(&j))
		switch {
		case j.Problem != "":
			t.Unusable(errors.New(j.Problem))
		case j.Saved != nil:
			fuzz.CheckKept(t, fuzz.Owner(j.Saved, targets...), j.Saved)
		default:
			check(t, j.Program, j.Test)
		}
	},
}

func (j job) encode() []byte {
	var b bytes.Buffer
	harness.Do(gob.NewEncoder(&b).Encode(j))
	return b.Bytes()
}

// cases gives one for each of a file's tests, or one for the whole file if it has none.
func (d document) cases(names namer) (cases []harness.Case) {
	name := "files"
	for folder := range strings.SplitSeq(filepath.Dir(d.shown), string(filepath.Separator)) {
		if folder != "." {
			name += "/" + segment(folder)
		}
	}
	name = names.unique(name + "/" + segment(filepath.Base(d.shown)))
	add := func(caseName string, rule harness.Rule, j job) {
		cases = append(cases, harness.Case{
			Name: caseName, Rule: rule, Labels: []harness.Label{"files"}, Quick: true, Program: name,
			File: &harness.FromFile{Path: filepath.ToSlash(d.shown), Test: servedName, Input: j.encode},
		})
	}
	whole := harness.Rule{Document: d.path, Section: "the file"}
	switch {
	case d.err != nil:
		add(name, whole, job{Problem: d.err.Error()})
	case d.program == nil:
		add(name, whole, job{Saved: d.saved})
	case len(d.program.Tests) == 0:
		add(name, whole, job{Program: &d.program.Program})
	}
	for i := 0; d.err == nil && d.program != nil && i < len(d.program.Tests); i++ {
		test := &d.program.Tests[i]
		rule := harness.Rule{Document: test.Place, Section: test.Name}
		add(names.unique(name+"/"+segment(test.Name)), rule, job{Program: &d.program.Program, Test: test})
	}
	return cases
}

var notInNames = regexp.MustCompile(`[^a-z0-9_.+-]+`)

// segment is text as a part of a case's name.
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

// unique gives the second of two equal names the ending "-2".
func (n namer) unique(name string) string {
	if n[name]++; n[name] == 1 {
		return name
	}
	return n.unique(fmt.Sprintf("%s-%d", name, n[name]))
}
