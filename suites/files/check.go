package files

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/files/internal/piglit"
)

// check builds a program, and runs one of its tests unless that is nil.
func check(t *harness.T, p *piglit.Program, test *piglit.Test) {
	t.Require(needs(p)...)
	program, options, err := build(t, p)
	if p.MustNotBuild {
		t.Code("a program builds that must not", "", err)
		return
	}
	if err != nil && !t.Code("the program does not build", "with the options "+options, err, cl.Success) {
		return
	}
	switch {
	case test != nil:
		kernel := harness.Must(program.Kernel(test.Kernel))
		fit(t, kernel, test, p.Language(t.Device()))
		run(t, kernel, test)
	case p.Kernel != "":
		harness.Must(program.Kernel(p.Kernel))
	}
	if test == nil || len(test.Out) == 0 {
		t.Right(1) // every call was taken, which is all that the file asks
	}
}

func needs(p *piglit.Program) []harness.Need {
	all := []harness.Need{
		{Feature: "OpenCL C " + p.LeastC.String(), Met: func(d *cl.Device) bool { return p.Language(d) >= p.LeastC }},
		matching("a platform", p.PlatformPattern, func(d *cl.Device) string { return d.Platform }),
		matching("a device", p.DevicePattern, func(d *cl.Device) string { return d.Name }),
	}
	if p.NeedsImages {
		all = append(all, harness.Images())
	}
	for _, extension := range p.DeviceExtensions {
		all = append(all, harness.Need{Feature: extension, Met: func(d *cl.Device) bool { return lists(d.Extensions, extension) }})
	}
	for _, extension := range p.PlatformExtensions {
		all = append(all, harness.Need{Feature: extension + " for its platform", Met: func(d *cl.Device) bool {
			return lists(harness.Must(d.PlatformExtensions()), extension)
		}})
	}
	return all
}

func lists(extensions []string, wanted string) bool {
	return slices.ContainsFunc(extensions, func(e string) bool { return strings.EqualFold(e, wanted) })
}

func matching(what, pattern string, name func(*cl.Device) string) harness.Need {
	return harness.Need{
		Feature: fmt.Sprintf("to be %s that matches %s", what, pattern),
		Met:     func(d *cl.Device) bool { return regexp.MustCompile(pattern).MatchString(name(d)) },
	}
}

func build(t *harness.T, p *piglit.Program) (program *cl.Program, options string, err error) {
	options = p.Options
	chosen := strings.Contains(options+t.Settings().BuildOptions, "-cl-std")
	if v := p.Language(t.Device()); !chosen && v > 100 { // there is no option for 1.0
		options += " -cl-std=CL" + v.String()
	}
	if p.Binary != nil {
		program, err = t.CL().BuildBinary(p.Binary, t.BuildOptions(options))
	} else {
		program, err = t.Program(p.Source, options)
	}
	return program, t.BuildOptions(options), err
}

func run(t *harness.T, kernel *cl.Kernel, test *piglit.Test) {
	memory := map[int]*cl.Mem{}
	for _, a := range test.In {
		memory[a.Index] = give(t, kernel, a, cl.MemReadOnly, a.Content(t.Random))
	}
	for _, a := range test.Out {
		if memory[a.Index] == nil {
			memory[a.Index] = give(t, kernel, a, cl.MemWriteOnly, a.Unlike().Content(nil))
		}
	}
	if t.Failed() {
		return
	}
	t.Require(harness.LocalMemory(harness.Must(kernel.WorkGroupInfo(cl.KernelLocalMemSize))))
	harness.Do(kernel.Launch(test.Range))
	for _, a := range test.Out {
		seen := a.Unlike().Content(nil)
		if a.Kind == piglit.Image {
			harness.Do(memory[a.Index].ReadImage(cl.Box{Region: [3]int{a.Width, a.Height, 1}}, 0, 0, seen))
		} else {
			harness.Do(memory[a.Index].Read(0, seen))
		}
		judge(t, a, seen, test.MustDiffer)
	}
	for _, a := range test.Arguments() {
		if a.Kind == piglit.Buffer && a.Fill != piglit.Null {
			judgeGuard(t, a, memory[a.Index])
		}
	}
}

// give sets an argument, and returns its buffer or image if it has one. access is for an image.
func give(t *harness.T, kernel *cl.Kernel, a piglit.Argument, access cl.MemFlags, content []byte) (memory *cl.Mem) {
	var value cl.KernelArg
	switch {
	case a.Fill == piglit.Null:
		giveNull(t, kernel, a)
		return nil
	case a.Kind == piglit.Value:
		value = cl.Value(content...)
	case a.Kind == piglit.Buffer:
		memory = t.Buffer(slices.Concat(content, guardOf(a)))
		value = memory
	case a.Kind == piglit.Image:
		memory = newImage(t, a, access, content)
		value = memory
	case a.Kind == piglit.Sampler:
		t.Require(harness.Images())
		value = harness.Must(t.CL().NewSampler(a.Normalized, a.Addressing, a.Filter))
	}
	if err := kernel.SetArg(a.Index, value); err != nil {
		t.Code("an argument is refused: see that its type is the kernel's", fmt.Sprintf("argument %d, line %d", a.Index, a.Line), err, cl.Success)
	}
	return memory
}

// giveNull stands for local memory of the argument's size or, where the kernel takes none, for a null pointer. The
// size of a pointer is valid for both, and only for local memory does it add to the kernel's.
func giveNull(t *harness.T, kernel *cl.Kernel, a piglit.Argument) {
	const pointerBytes = 8
	if a.Kind == piglit.Buffer {
		before := harness.Must(kernel.WorkGroupInfo(cl.KernelLocalMemSize))
		harness.Do(kernel.SetArg(a.Index, cl.Local(pointerBytes)))
		if harness.Must(kernel.WorkGroupInfo(cl.KernelLocalMemSize)) == before {
			return
		}
	}
	t.Require(harness.LocalMemory(a.Bytes()))
	harness.Do(kernel.SetArg(a.Index, cl.Local(a.Bytes())))
}

func newImage(t *harness.T, a piglit.Argument, access cl.MemFlags, content []byte) *cl.Mem {
	t.Require(harness.Images())
	format := cl.Format{Order: uint32(a.Format.Order), Type: uint32(a.Format.Type)}
	if !slices.Contains(harness.Must(t.CL().ImageFormats(access, cl.MemObjectImage2D)), format) {
		t.Skip("the image format " + a.Format.String())
	}
	if a.Width > t.Device().Int(cl.DeviceImage2DMaxWidth) || a.Height > t.Device().Int(cl.DeviceImage2DMaxHeight) {
		t.Skip(fmt.Sprintf("images of %dx%d", a.Width, a.Height))
	}
	shape := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: a.Width, Height: a.Height}
	return harness.Must(t.CL().NewImage(access|cl.MemCopyHostPtr, &format, shape, content))
}
