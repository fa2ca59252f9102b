package piglit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clconform/harness/cl"
)

const sourceFileKey, binaryFileKey = "program_source_file", "program_binary_file"

// launch is the keys that a test takes from [config] unless it has its own.
type launch struct {
	kernel                string
	mustDiffer            bool
	dimensions            int   // 0 if it is not given
	global, local, offset []int // each has three numbers, or is nil
}

type parser struct {
	File
	programFile           entry
	programs, programLine int

	section  string
	defaults launch
	current  launch // of the last test
}

// parse reads a whole file's text.
func parse(text string, isSource bool) (*parser, error) {
	p := &parser{programLine: 1, defaults: launch{global: []int{1, 1, 1}, local: []int{1, 1, 1}}}
	firstLine := 1
	if isSource {
		p.Source, p.programs = text, 1
		upToEnd, _, closed := strings.Cut(text, "!*/")
		start := strings.LastIndex(upToEnd, "/*!") // Doxygen's comments begin so too
		if !closed || start < 0 {
			return p, checkBare(p.Source)
		}
		text, firstLine = upToEnd[start+len("/*!"):], 1+strings.Count(upToEnd[:start], "\n")
	}
	all, err := entries(text, firstLine)
	for i := 0; err == nil && i < len(all); i++ {
		err = p.take(all[i])
	}
	err = cmp.Or(err, p.endTest())
	switch {
	case err != nil:
		return p, err
	case !p.Configured:
		return p, errorAt(firstLine, "there is no [config] section")
	case p.programs == 0:
		return p, errorAt(firstLine, "there is no program: add a [%s] section, or a %s", sourceSection, sourceFileKey)
	}
	p.Kernel = p.defaults.kernel
	return p, nil
}

// checkBare looks at a source without a configuration, which would pass by building alone.
func checkBare(source string) error {
	if i := slices.IndexFunc(strings.Split(source, "\n"), knownSection.MatchString); i >= 0 {
		return errorAt(i+1, "a configuration must stand between /*! and !*/")
	}
	return nil
}

func (p *parser) take(e entry) (err error) {
	if e.section != "" {
		if err := p.endTest(); err != nil {
			return err
		}
	}
	switch {
	case e.section != "":
		err = p.begin(e)
	case e.value == "":
		err = fmt.Errorf("%s has no value", e.key)
	case p.section == "config":
		err = p.configure(e)
	case p.section == "test":
		err = p.describeTest(e)
	default:
		err = fmt.Errorf("%s stands in no [config] or [test] section", e.key)
	}
	if err != nil {
		return &lineError{e.line, err}
	}
	return nil
}

func (p *parser) begin(e entry) error {
	switch p.section = e.section; e.section {
	case "config":
		if p.Configured {
			return errors.New("there is a [config] section already")
		}
		p.Configured = true
	case "test":
		p.Tests, p.current = append(p.Tests, Test{Name: fmt.Sprint("test", len(p.Tests)+1), Line: e.line}), p.defaults
		if !p.Configured || p.MustNotBuild {
			return errors.New("a [test] needs a [config] section before it, of a program that builds")
		}
	case sourceSection:
		p.Source = e.value
		return p.countProgram(e)
	case binarySection:
		p.Binary = []byte(e.value)
		return p.countProgram(e)
	default:
		return fmt.Errorf("the sections are [config], [test], [%s] and [%s], not %s", sourceSection, binarySection, quoted(e.section))
	}
	return nil
}

func (p *parser) countProgram(e entry) error {
	p.programLine = e.line
	if p.programs++; p.programs > 1 {
		return errors.New("the file has a program already")
	}
	return nil
}

func (p *parser) configure(e entry) (err error) {
	switch e.key {
	case "name": // a case is named after its file
	case "clc_version_min":
		p.LeastC, err = parseVersion(e.value)
	case "clc_version_max":
		p.MostC, err = parseVersion(e.value)
	case "platform_regex":
		p.PlatformPattern = e.value
		_, err = regexp.Compile(e.value)
	case "device_regex":
		p.DevicePattern = e.value
		_, err = regexp.Compile(e.value)
	case "require_platform_extensions":
		p.PlatformExtensions = strings.Fields(e.value)
	case "require_device_extensions":
		p.DeviceExtensions = strings.Fields(e.value)
	case "need_image_support":
		p.NeedsImages, err = parseBool(e.value)
	case "build_options":
		p.Options = e.value
	case "expect_build_fail":
		p.MustNotBuild, err = parseBool(e.value)
	case "arg_in", "arg_out":
		err = fmt.Errorf("%s needs a [test] section before it", e.key)
	case sourceFileKey, binaryFileKey:
		p.programFile, err = e, p.countProgram(e)
	default:
		err = p.defaults.set(e)
	}
	return err
}

func parseVersion(text string) (cl.Version, error) {
	tenths, err := parseCount(text, 99)
	return cl.Version(10 * tenths), err
}

func (l *launch) set(e entry) (err error) {
	switch e.key {
	case "kernel_name":
		if l.kernel = e.value; strings.EqualFold(e.value, "null") {
			l.kernel = ""
		}
	case "expect_test_fail":
		l.mustDiffer, err = parseBool(e.value)
	case "dimensions":
		if l.dimensions, err = parseCount(e.value, 3); l.dimensions < 1 {
			err = fmt.Errorf("dimensions is 1, 2 or 3, not %s", quoted(e.value))
		}
	case "global_size":
		l.global, err = parseSizes(e.value)
	case "local_size":
		l.local, err = parseSizes(e.value)
	case "global_offset":
		l.offset, err = parseSizes(e.value)
	default:
		err = fmt.Errorf("%s is no key of this section", quoted(e.key))
	}
	return err
}

// parseSizes gives three numbers, or nil for NULL.
func parseSizes(text string) (sizes []int, err error) {
	const most = 1 << 48
	words := strings.Fields(text)
	if strings.EqualFold(text, "null") {
		return nil, nil
	}
	if len(words) > 3 {
		return nil, fmt.Errorf("%s is more than three numbers", quoted(text))
	}
	sizes = make([]int, 3)
	for i := 0; i < len(words) && err == nil; i++ {
		sizes[i], err = parseCount(words[i], most)
	}
	return sizes, err
}

func (p *parser) describeTest(e entry) error {
	test := &p.Tests[len(p.Tests)-1]
	switch e.key {
	case "name":
		test.Name = e.value
		return nil
	case "arg_in":
		return addArgument(&test.In, test.Out, e, false)
	case "arg_out":
		return addArgument(&test.Out, test.In, e, true)
	}
	return p.current.set(e)
}

func addArgument(list *[]Argument, others []Argument, e entry, isOut bool) error {
	a, err := parseArgument(e.value, isOut)
	if err != nil {
		return err
	}
	a.Line = e.line
	same := func(b Argument) bool { return b.Index == a.Index }
	if slices.ContainsFunc(*list, same) {
		return fmt.Errorf("argument %d has an %s already", a.Index, e.key)
	}
	if i := slices.IndexFunc(others, same); i >= 0 {
		b := others[i]
		if a.Kind != Buffer || b.Kind != Buffer || a.Bytes() != b.Bytes() || a.Fill == Null || b.Fill == Null {
			return fmt.Errorf("argument %d is on line %d too: only a buffer of one size can go both in and out", a.Index, b.Line)
		}
	}
	*list = append(*list, a)
	return nil
}

// endTest completes the test whose section ends, if it is one.
func (p *parser) endTest() error {
	if p.section != "test" {
		return nil
	}
	test, l := &p.Tests[len(p.Tests)-1], p.current
	used := func(sizes []int) []int { return sizes[:min(len(sizes), max(l.dimensions, 1))] }
	test.Kernel, test.MustDiffer = l.kernel, l.mustDiffer
	test.Range = cl.Range{Global: used(l.global), Local: used(l.local), Offset: used(l.offset)}
	switch {
	case test.Kernel == "":
		return errorAt(test.Line, "the test has no kernel_name, nor has [config]")
	case l.global == nil || slices.Contains(test.Range.Global, 0) || slices.Contains(test.Range.Local, 0):
		return errorAt(test.Line, "global_size and local_size need a number above 0 for each dimension")
	case l.dimensions == 0 && max(l.global[1], l.global[2]) > 1:
		return errorAt(test.Line, "global_size has several dimensions: add the key dimensions")
	case test.Bytes() > mostTestBytes:
		return errorAt(test.Line, "the test's arguments pass the limit of %d MiB", mostTestBytes>>20)
	}
	return nil
}
