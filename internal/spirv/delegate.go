package spirv

import (
	"errors"

	"clconform/internal/text/headers"
)

// Delegate replaces this machine's compilers if it is set. A worker on a remote target sets it, to ask the host.
var Delegate func(Question) Answer

// Question asks another machine for the module of a job or, without a job, to run clang on a source.
type Question struct {
	Job       *Job
	Source    string
	Arguments []string
	Headers   []headers.File
}

// Answer answers a [Question].
type Answer struct {
	Module           []byte
	Text, Complaints string // the file that clang has written, or else what it has printed
	Problem          string // why there is no answer
}

// Respond answers a question with this machine's compilers. custom is as for [Find].
func Respond(q Question, custom string) (a Answer) {
	var err error
	if q.Job == nil {
		a.Text, a.Complaints, err = runClangWith(q.Source, q.Arguments, q.Headers)
	} else {
		var f FrontEnd
		if f, err = Find(custom); err == nil {
			a.Module, err = f.compileWith(*q.Job, q.Headers)
		}
	}
	if missing, ok := errors.AsType[*NoModule](err); ok {
		err = missing.Reason
	}
	if err != nil {
		a.Problem = err.Error()
	}
	return a
}

func ask(q Question) (Answer, error) {
	a := Delegate(q)
	if a.Problem != "" {
		return a, errors.New(a.Problem)
	}
	return a, nil
}
