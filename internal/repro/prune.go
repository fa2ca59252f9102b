package repro

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// This file shortens a reproducer, the C program that repeats a case's calls. Each step is one call, and the final
// check is the comparison at the end that shows the fault.

var (
	// variable matches a variable name that the recorder has made. It also matches strings, so that their content is
	// skipped.
	variable = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` +
		`\b(host|properties|tensor|buffer|image|mapped|svm|object|sampler|program|kernel|` +
		`event|queue|context|thread)\d+\b`)
	// orderingObject matches the objects that can make a command wait for another, even if the two share no memory.
	orderingObject = regexp.MustCompile(`^(event|queue|context|thread)`)
	memory         = regexp.MustCompile(`^(buffer|image|svm|object)`)
	hostMemory     = regexp.MustCompile(`^(host|mapped|svm|object)`)
	setArgument    = regexp.MustCompile(`clSetKernelArg\((kernel\d+), (\w+),`)
	// hidesDependencies matches the functions after which a call may use an object that its arguments do not name.
	hidesDependencies = regexp.MustCompile(`Callback|CommandBuffer|Clone|KernelsInProgram|ExecInfo|KernelArg\w*Pointer`)
)

func variablesIn(statements ...string) []string {
	return slices.DeleteFunc(variable.FindAllString(strings.Join(statements, " "), -1), isString)
}

func isString(word string) bool { return word[0] == '"' }

// renumber numbers the variables of each kind from 1.
func renumber(lists ...[]string) {
	names, count := map[string]string{}, map[string]int{}
	rename := func(old string) string {
		if kind := strings.TrimRight(old, "0123456789"); names[old] == "" && !isString(old) {
			count[kind]++
			names[old] = fmt.Sprint(kind, count[kind])
		}
		return cmp.Or(names[old], old)
	}
	for _, statements := range lists {
		for i := range statements {
			statements[i] = variable.ReplaceAllStringFunc(statements[i], rename)
		}
	}
}

func (s step) variables() []string { return variablesIn(append(slices.Clone(s.Prepare), s.Call)...) }

func (s step) isCommand() bool { return strings.HasPrefix(string(s.Func), "clEnqueue") }

func (s step) launches() bool { return s.Func == "clEnqueueNDRangeKernel" || s.Func == "clEnqueueTask" }

// pruner finds the steps that the final check depends on. On a conforming driver, leaving out the other steps changes
// nothing, so the shorter reproducer gives no false alarm. A faulty driver may need some of them to show its fault, so
// the shorter reproducer must be run before it is used.
type pruner struct {
	steps     []step
	arguments map[int][]int       // for each launch or query, the steps that set its kernel's arguments
	aliases   map[string][]string // variables that may share memory
	needed    map[string]bool     // variables that a kept statement uses
	shared    map[string]bool     // the needed variables and their aliases
	kept      map[int]bool
}

// prune gives the steps that the final check needs, or all steps if that cannot be decided.
func prune(steps []step, final finalCheck) []step {
	p := &pruner{
		steps: steps, arguments: map[int][]int{}, aliases: map[string][]string{},
		needed: map[string]bool{}, shared: map[string]bool{}, kept: map[int]bool{},
	}
	if final.Captures || final.Unjudged || !p.findDependencies() {
		return steps
	}
	p.need(variablesIn(final.Statements...))
	if final.LastStatus && len(steps) > 0 {
		p.keepLast()
	}
	for i, s := range slices.Backward(steps) {
		if p.isNeeded(i, s) {
			p.keep(i)
		}
	}
	var kept []step
	queued := false // a command, since the last clFinish
	for i, s := range steps {
		if p.kept[i] && (s.Func != "clFinish" || queued || i == len(steps)-1) {
			kept = append(kept, s)
			queued = s.Func != "clFinish" && (queued || s.isCommand())
		}
	}
	return kept
}

// findDependencies notes the arguments of each launch, and the variables that share memory. It returns false if the
// steps have dependencies that it cannot follow, such as events, other queues, threads, callbacks or command-buffers.
func (p *pruner) findDependencies() bool {
	set := map[string]map[string]int{} // by kernel and index
	for i, s := range p.steps {
		variables := s.variables()
		isOrdered := slices.ContainsFunc(variables, orderingObject.MatchString)
		if isOrdered || s.KeepsState || hidesDependencies.MatchString(string(s.Func)) {
			return false
		}
		switch argument := setArgument.FindStringSubmatch(s.Call); {
		case argument != nil:
			if set[argument[1]] == nil {
				set[argument[1]] = map[string]int{}
			}
			set[argument[1]][argument[2]] = i
		case s.launches() || s.isQuery(): // an answer such as CL_KERNEL_LOCAL_MEM_SIZE depends on the arguments
			for _, v := range variables {
				p.arguments[i] = slices.AppendSeq(p.arguments[i], maps.Values(set[v]))
			}
		case s.Result != "" && s.Func != "clCreateKernel" && !strings.Contains(s.Call, "CL_MEM_COPY_HOST_PTR"):
			for _, other := range variables {
				p.aliases[other] = append(p.aliases[other], s.Result)
				p.aliases[s.Result] = append(p.aliases[s.Result], other)
			}
		}
	}
	return true
}

func (p *pruner) need(variables []string) {
	for _, v := range variables {
		p.needed[v] = true
	}
	p.share(variables)
}

func (p *pruner) share(variables []string) {
	for _, v := range variables {
		if !p.shared[v] {
			p.shared[v] = true
			p.share(p.aliases[v])
		}
	}
}

func (p *pruner) keep(i int) {
	p.kept[i] = true
	p.need(p.steps[i].variables())
	for _, j := range p.arguments[i] {
		p.keep(j)
	}
}

// keepLast keeps the last call and, since a command may crash the driver after its call has returned, the last command
// before it.
func (p *pruner) keepLast() {
	last := len(p.steps) - 1
	p.keep(last)
	for i := last; i >= 0 && len(p.steps[last].variables()) == 0; i-- {
		if p.steps[i].isCommand() {
			p.keep(i)
			return
		}
	}
}

func anyOf(set map[string]bool, variables []string) bool {
	return slices.ContainsFunc(variables, func(v string) bool { return set[v] })
}

// isNeeded tells whether a step makes or may change something that a later one needs.
func (p *pruner) isNeeded(i int, s step) bool {
	variables := s.variables()
	only := func(pattern *regexp.Regexp, variables []string) []string {
		return slices.DeleteFunc(variables, func(v string) bool { return !pattern.MatchString(v) })
	}
	storesToHost := len(s.Prepare) > len(s.Defines) && anyOf(p.shared, variablesIn(s.Prepare...))
	switch {
	case len(variables) == 0 || p.needed[s.Result] || anyOf(p.needed, s.Defines) || storesToHost:
		return true
	case strings.HasPrefix(string(s.Func), "clEnqueueMap"): // it changes the object's map count
		return anyOf(p.needed, only(memory, variables))
	case s.Func == "clCreateKernel": // a program that has kernels cannot be built
		return slices.ContainsFunc(p.steps[i+1:], func(later step) bool {
			return p.kept[later.Index] && slices.Contains(variables, later.builtProgram())
		})
	case s.Result != "" || setArgument.MatchString(s.Call):
		return false
	case s.launches():
		setsSharedMemory := func(j int) bool { return anyOf(p.shared, only(memory, p.steps[j].variables())) }
		return slices.ContainsFunc(p.arguments[i], setsSharedMemory)
	case strings.HasPrefix(string(s.Func), "clRelease"):
		return anyOf(p.needed, variables)
	case s.isQuery() || strings.HasPrefix(string(s.Func), "clEnqueueRead"):
		return anyOf(p.shared, only(hostMemory, variables))
	}
	return anyOf(p.shared, variables)
}
