package source

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/batch"
)

// This file builds and launches a form, and checks its results.

const (
	// largestGroup fills the lanes of a compiler that vectorises across work-items, and leaves a remainder.
	largestGroup = 11
	workGroups   = 2
	// untouched fills the results before a launch.
	untouched = 0xa5
)

// run checks the form in its batch's program and, if it fails there, in a program of its own.
func (i instance) run(t *harness.T) {
	supported := slices.DeleteFunc(slices.Clone(batches()[i].instances), func(other instance) bool {
		return slices.ContainsFunc(other.needs(), func(need harness.Need) bool { return !need.Met(t.Device()) })
	})
	batch.Member[instance]{
		Self:   i,
		All:    supported,
		Name:   func(other instance) string { return group + "/" + other.path() },
		Shared: func(instances []instance) (*cl.Kernel, error) { return i.sharedKernel(t, instances) },
		Own:    func() *cl.Kernel { return i.ownKernel(t) },
		Try:    func(k *cl.Kernel, which int) batch.Findings { return i.try(t, k, which) },
	}.Run(t)
}

// kernelAmong builds the instances, and gives the kernel that runs i. That is nil if i is not one of them.
func (i instance) kernelAmong(t *harness.T, instances []instance) (*cl.Kernel, error) {
	var built *cl.Program
	var err error
	if source := cachedSource(t.Device(), instances); i.fromSource {
		built, err = t.CL().Build(source, i.options())
	} else {
		built, err = t.ProgramAs(i.build, source, i.options())
	}
	number := slices.Index(instances, i)
	switch {
	case err != nil || number < 0:
		return nil, err
	case i.isKernel:
		return built.Kernel(testName(number))
	}
	return built.Kernel("forms")
}

func (i instance) options() string {
	return strings.TrimSpace(i.language.option() + " " + i.buildOption)
}

// latest is the source that was written last. The cases of a batch run one after another, and all need the same.
var latest struct {
	instances []instance
	source    string
}

func cachedSource(d *cl.Device, instances []instance) string {
	if !slices.Equal(latest.instances, instances) {
		latest.instances, latest.source = instances, sourceOf(d, instances)
	}
	return latest.source
}

var errTooLarge = errors.New("the forms together may exceed a limit of the device")

// sharedKernel is [instance.kernelAmong], except that it does not blame the driver for refusing a program that may be
// too large for it.
func (i instance) sharedKernel(t *harness.T, instances []instance) (*cl.Kernel, error) {
	k, err := i.kernelAmong(t, instances)
	if err != nil && (i.mayExceedLimit || mostConstants(instances) > t.Device().Int(cl.DeviceMaxConstantArgs)) {
		return nil, errTooLarge
	}
	return k, err
}

var constantOrString = regexp.MustCompile(`constant\b|"[^"]*"`)

// mostConstants is an upper bound on the variables in constant memory. A device may count each as an argument.
func mostConstants(instances []instance) (count int) {
	for _, i := range instances {
		count += len(constantOrString.FindAllStringIndex(i.text, -1))
	}
	return count
}

// ownKernel builds the form alone. It gives nil after a refusal that is only a warning.
func (i instance) ownKernel(t *harness.T) *cl.Kernel {
	k, err := i.kernelAmong(t, []instance{i})
	if _, byDriver := errors.AsType[*cl.Error](err); byDriver && i.mayExceedLimit {
		t.Advise(func() { t.Code("a program that most compilers accept is refused", i.citation(), err, cl.Success) })
		return nil
	}
	return harness.Must(k, err)
}

// try launches a kernel in which the form has the number which.
func (i instance) try(t *harness.T, k *cl.Kernel, which int) (findings batch.Findings) {
	if k == nil {
		return findings
	}
	w, group := i.write(t.Device(), which), i.groupSize(t, k)
	items := workGroups * group
	seen := bytes.Repeat([]byte{untouched}, items*max(w.words, 1)*wordSize)
	out := t.Buffer(seen)
	zeros, globalRoom := i.zeros(t), t.Buffer(make([]byte, items*room))
	numbers := t.Buffer(cl.Bytes(slices.Repeat([]int32{int32(which)}, items)))
	launch := func() {
		size := cl.Range{Global: []int{items}, Local: []int{group}}
		harness.Do(k.Launch(size, out, zeros, globalRoom, cl.Local(i.localBytes(group)), numbers))
	}
	if lines := printedLines(w.Text); lines != nil {
		output := t.Stdout(launch)
		for _, line := range lines {
			i.judge(&findings, "wrong printed text", line, harness.Printed{Output: output, Want: []string{line}})
		}
	} else {
		launch()
	}

	harness.Do(out.Read(0, seen))
	for _, e := range w.expected {
		want := make([]harness.Range, len(e.bits))
		for c, bits := range e.bits {
			want[c] = harness.Bits(bits)
		}
		for item := range items {
			values := seen[(item*w.words+e.word)*wordSize:][:e.size()]
			got := harness.Values{Scalar: e.scalar, Seen: values, Want: [][]harness.Range{want}}
			i.judge(&findings, "wrong result", fmt.Sprintf("work-item %d: %s", item, e.text), got)
		}
	}
	return findings
}

// zeros makes the buffer of zeros. For a fenced form, a driver that uses the host's memory crashes if it reads too far.
func (f *form) zeros(t *harness.T) *cl.Mem {
	content := make([]byte, zeroBytes)
	if !f.fenced {
		return t.Buffer(content)
	}
	memory := harness.Must(t.CL().FencedMemory(content, true))
	return harness.Must(t.CL().NewBuffer(cl.MemUseHostPtr, len(memory), memory))
}

func (i instance) judge(findings *batch.Findings, cause, where string, got harness.Evidence) {
	explain := func() harness.Check {
		return harness.Check{Cause: cause, Where: where + "\nsee " + i.citation(), Got: got}
	}
	switch {
	case got.Holds():
		findings.Right()
	case i.advisory:
		findings.Warn(cause, explain)
	default:
		findings.Wrong(cause, explain)
	}
}

// localBytes is the size of the argument local_room. A form that is a kernel declares its own local variables instead.
func (i instance) localBytes(group int) int {
	if i.isKernel {
		return 128
	}
	return group * room
}

func (i instance) groupSize(t *harness.T, k *cl.Kernel) int {
	if i.oneItem {
		return 1
	}
	group := largestGroup
	for group > 1 && (2*i.localBytes(group) > t.Device().Int(cl.DeviceLocalMemSize) || !harness.Must(k.Fits(group))) {
		group /= 2
	}
	return group
}
