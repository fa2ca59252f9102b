package spirv

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"clconform/internal/text/headers"
)

// Delegate replaces this machine's compilers if it is set. A worker on a remote target sets it, to ask the host.
var Delegate func(Question) Answer

// Question asks another machine to compile a program, or to inspect one. That machine makes clang's command line.
type Question struct {
	Compile *Job
	Inspect *InspectionJob
	Headers []headers.File
}

// Answer answers a [Question].
type Answer struct {
	Module     []byte
	Inspection Inspection
	Problem    string // why there is no answer
}

// Respond answers a question with this machine's compilers. custom is as for [Find].
//
// It does not trust the question. It refuses options that a case does not need, and clang sees no file but the
// question's headers and its own.
func Respond(q Question, custom string) Answer {
	a, err := respond(q, custom)
	if missing, ok := errors.AsType[*NoModule](err); ok {
		err = missing.Reason
	}
	if err != nil {
		a.Problem = err.Error()
	}
	return a
}

func respond(q Question, custom string) (a Answer, err error) {
	if err := q.check(); err != nil {
		return a, fmt.Errorf("the host refuses to compile this: %w", err)
	}
	from := inputs{headers: q.Headers, isRemote: true}
	if q.Inspect != nil {
		a.Inspection, err = inspect(q.Inspect.Source, q.Inspect.arguments(), from)
		return a, err
	}
	f, err := Find(custom)
	if err != nil {
		return a, err
	}
	a.Module, err = f.compileWith(*q.Compile, from)
	return a, err
}

// allowedOption matches the options that a target may choose. A value must not begin with @, because clang would read
// more options from the file of that name.
var allowedOption = regexp.MustCompile(`^(?s:-[DUI][^@].*|-cl-std=.*|-O[02]|-w|-Werror|` +
	`-cl-single-precision-constant|-cl-fast-relaxed-math|` + KeepInlineFunctions + `)$`)

// check looks at each text of a question that becomes an argument of a tool, or the name of a file.
func (q Question) check() error {
	var target Target
	var options []string
	switch {
	case q.Inspect != nil:
		target, options = q.Inspect.Target, q.Inspect.Options
	case q.Compile != nil && len(q.Compile.Target.Versions) > 0:
		target, options = q.Compile.Target, q.Compile.Arguments()
	default:
		return errors.New("the question is incomplete")
	}
	for _, option := range options {
		if !allowedOption.MatchString(option) {
			return fmt.Errorf("the option %q is not allowed", option)
		}
	}
	for _, name := range slices.Concat(target.Extensions, target.Allowed) {
		if !identifier.MatchString(name) {
			return fmt.Errorf("%q is not the name of an extension", name)
		}
	}
	for _, header := range q.Headers {
		if !header.IsInSet() {
			return fmt.Errorf("the header %q lies outside the folder of headers", header.Path)
		}
	}
	return nil
}

func ask(q Question) (Answer, error) {
	a := Delegate(q)
	if a.Problem != "" {
		return a, errors.New(a.Problem)
	}
	return a, nil
}
