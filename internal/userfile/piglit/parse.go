package piglit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"clconform/harness/cl"
	"clconform/internal/text/lines"
	"clconform/internal/userfile/csource"
)

// This file parses the [config] and [test] sections of a piglit file.

const sourceFileKey, binaryFileKey, moduleFileKey = "program_source_file", "program_binary_file", "program_il_file"

// FeaturePrefix begins the name of each of OpenCL C's optional features.
const FeaturePrefix = "__opencl_c_"

type parser struct {
	File
	path                  string
	programFile           entry // the entry that names a separate source or binary file
	programs, programLine int   // how many programs the file gives, and the line that gives one

	section   string
	keys      map[string]int // the line of each key that the section has had
	defaults  launch         // the keys from [config]
	launchKey entry          // a key in [config] that is useless without a test
	current   launch         // the keys of the test that is being read
}

func newParser(path string) *parser {
	p := &parser{path: path, programLine: 1, defaults: launch{global: sizes{1, 1, 1}, local: sizes{1, 1, 1}}}
	p.Path = path
	return p
}

func (p *parser) place(line int) string { return fmt.Sprintf("%s:%d", p.path, line) }

// parse reads a whole file's text.
func (p *parser) parse(text string, isSource bool) (err error) {
	blocks := []block{{text, 1}}
	if isSource {
		p.Source, p.programs = csource.Parse(text), 1
		blocks, err = blocksOf(text)
		if blocks == nil {
			return err
		}
	}
	for _, b := range blocks {
		if err := p.parseBlock(b); err != nil {
			return err
		}
	}
	switch first := blocks[0].line; {
	case !p.Configured:
		return errorAt(first, "there is no [config] section")
	case p.programs == 0:
		return errorAt(first, "there is no program: add a [%s] section, or a %s", sourceSection, sourceFileKey)
	case len(p.Tests) == 0 && p.launchKey.key != "":
		return errorAt(p.launchKey.line, "there is no [test] for %s to apply to", p.launchKey.key)
	}
	p.Kernel = p.defaults.kernel
	return nil
}

func (p *parser) parseBlock(b block) error {
	all, err := entries(b.text, b.line)
	if err != nil {
		return err
	}
	for _, e := range all {
		if err := p.take(e); err != nil {
			return err
		}
	}
	return p.endSection()
}

func (p *parser) take(e entry) (err error) {
	if e.section != "" {
		if err := p.endSection(); err != nil {
			return err
		}
	}
	switch {
	case e.section != "":
		err = p.begin(e)
	case e.value == "":
		err = fmt.Errorf("%s has no value", e.key)
	case p.keys[e.key] != 0 && e.key != "arg_in" && e.key != "arg_out":
		err = fmt.Errorf("%s is on line %d already", e.key, p.keys[e.key])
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
	p.keys[e.key] = e.line
	return nil
}

func (p *parser) begin(e entry) error {
	p.section, p.keys = e.section, map[string]int{}
	switch e.section {
	case "config":
		if p.Configured {
			return errors.New("there is a [config] section already")
		}
		p.Configured = true
	case "test":
		if !p.Configured || p.MustNotBuild {
			return errors.New("a [test] needs a [config] section before it, of a program that builds")
		}
		name := fmt.Sprint("test", len(p.Tests)+1)
		p.Tests = append(p.Tests, Test{Name: name, File: p.path, Line: e.line, Place: p.place(e.line)})
		p.current = p.defaults
	case sourceSection:
		p.Source, p.LinesBefore = csource.Parse(e.value), e.line
		return p.countProgram(e)
	case binarySection:
		p.Binary = []byte(e.value)
		return p.countProgram(e)
	default:
		return fmt.Errorf("the sections are [config], [test], [%s] and [%s], not %s",
			sourceSection, binarySection, quoted(e.section))
	}
	return nil
}

func (p *parser) countProgram(e entry) error {
	p.programLine = e.line
	p.programs++
	if p.programs > 1 {
		return errors.New("the file has a program already")
	}
	return nil
}

func (p *parser) configure(e entry) (err error) {
	switch e.key {
	case "name": // a case is named after its file
	case "format_version":
		err = checkVersion(e.value)
	case "keep_build_options":
		p.KeepsLanguage, err = parseBool(e.value)
	case "optional_device_extensions":
		p.OptionalExtensions, err = parseExtensions(e.value)
	case "clc_version_min":
		p.MinC, err = parseVersion(e.value)
	case "clc_version_max":
		p.MaxC, err = parseVersion(e.value)
	case "platform_regex":
		p.PlatformPattern = e.value
		_, err = regexp.Compile(e.value)
	case "device_regex":
		p.DevicePattern = e.value
		_, err = regexp.Compile(e.value)
	case "require_platform_extensions":
		p.PlatformExtensions, err = parseExtensions(e.value)
	case "require_device_extensions":
		p.DeviceExtensions, err = parseExtensions(e.value)
	case "require_device_features":
		p.DeviceFeatures, err = parseFeatures(e.value)
	case "need_image_support":
		p.NeedsImages, err = parseBool(e.value)
	case "build_options", "build_options_file":
		err = p.setOptions(e)
	case "expect_build_fail":
		p.MustNotBuild, err = parseBool(e.value)
	case "arg_in", "arg_out":
		err = fmt.Errorf("%s needs a [test] section before it", e.key)
	case sourceFileKey, binaryFileKey, moduleFileKey:
		p.programFile, err = e, p.countProgram(e)
	case "kernel_name":
		err = p.defaults.set(e)
	default:
		p.launchKey, err = e, p.defaults.set(e)
	}
	if err == nil && p.MaxC != 0 && p.MinC > p.MaxC {
		err = errors.New("clc_version_min is above clc_version_max, so no device could run the file")
	}
	return err
}

func (p *parser) setOptions(e entry) (err error) {
	if p.OptionsPlace != "" {
		return errors.New("the file has build options already")
	}
	text := e.value
	if e.key == "build_options_file" {
		if text, err = csource.ReadText(beside(filepath.Dir(p.path), lines.Unquote(e.value))); err != nil {
			return err
		}
	}
	p.OptionsPlace = p.place(e.line)
	p.Options, err = csource.ParseOptions(text)
	return err
}

func checkVersion(text string) error {
	version, err := parseCount(text, math.MaxInt32)
	if err == nil && version > Version {
		err = fmt.Errorf("the file has format %d, and this clconform reads only formats up to %d", version, Version)
	}
	return err
}

// parseVersion accepts 0 for none, the released versions, and any future one.
func parseVersion(text string) (cl.Version, error) {
	tenths, err := parseCount(text, 99)
	if err != nil || tenths < 30 && !slices.Contains([]int{0, 10, 11, 12, 20, 21, 22}, tenths) {
		return 0, fmt.Errorf("%s is not a version, such as 12 for OpenCL C 1.2", quoted(text))
	}
	return cl.Version(10 * tenths), nil
}

var (
	extensionName = regexp.MustCompile(`(?i)^(cl|cles|__opencl_c)_\w+$`)
	featureName   = regexp.MustCompile(`^\w+$`)
)

// names splits a list at spaces and commas.
func names(text string) ([]string, error) {
	list := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	if len(list) == 0 {
		return nil, fmt.Errorf("%s has no name", quoted(text))
	}
	return list, nil
}

func parseExtensions(text string) ([]string, error) {
	list, err := names(text)
	for _, name := range list {
		if !extensionName.MatchString(name) {
			return nil, fmt.Errorf("%s is not the name of an extension, such as cl_khr_fp64", quoted(name))
		}
	}
	return list, err
}

func parseFeatures(text string) ([]string, error) {
	list, err := names(strings.ToLower(text))
	for i, name := range list {
		if !featureName.MatchString(name) || strings.HasPrefix(name, "cl_") {
			return nil, fmt.Errorf("%s is not the name of a feature, such as int64", quoted(name))
		}
		list[i] = FeaturePrefix + strings.TrimPrefix(name, FeaturePrefix)
	}
	return list, err
}

func (p *parser) describeTest(e entry) error {
	test := &p.Tests[len(p.Tests)-1]
	switch e.key {
	case "name":
		test.Name = e.value
		return nil
	case "arg_in":
		return p.addArgument(&test.In, test.Out, e, false)
	case "arg_out":
		return p.addArgument(&test.Out, test.In, e, true)
	}
	return p.current.set(e)
}

func (p *parser) addArgument(list *[]Argument, others []Argument, e entry, isOut bool) error {
	a, err := parseArgument(e.value, isOut)
	if err != nil {
		return err
	}
	a.Line = e.line
	if _, repeated := Find(*list, a.Name); repeated {
		return fmt.Errorf("argument %s has an %s already", a.Name, e.key)
	}
	if b, both := Find(others, a.Name); both && !areAlike(a, b) {
		return fmt.Errorf("argument %s is on line %d too: only memory of one kind and size can go both in and out",
			a.Name, b.Line)
	}
	if a.Fill == FromFile {
		a.File = beside(filepath.Dir(p.path), filepath.FromSlash(a.File))
		err = a.checkFile()
	}
	*list = append(*list, a)
	return err
}

func areAlike(a, b Argument) bool {
	sameImage := a.Shape == b.Shape && a.Extent == b.Extent && a.Format == b.Format
	return a.IsMemory() && b.IsMemory() && a.Kind == b.Kind && a.Bytes() == b.Bytes() && sameImage
}

// endSection completes the test whose section ends, if it is one.
func (p *parser) endSection() error {
	wasTest := p.section == "test"
	p.section, p.keys = "", nil
	if !wasTest {
		return nil
	}
	test := &p.Tests[len(p.Tests)-1]
	if err := p.current.describe(test); err != nil {
		return &lineError{test.Line, err}
	}
	switch {
	case test.Bytes() > MaxTestBytes:
		return errorAt(test.Line, "the test's arguments pass the limit of %d MiB", MaxTestBytes>>20)
	case test.MustDiffer && len(test.Out) == 0:
		return errorAt(test.Line, "the test has no arg_out for expect_test_fail to apply to")
	}
	return cmp.Or(test.checkAliases(), test.checkRanges())
}

// checkRanges refuses a value that its type cannot hold, unless it is in a buffer of a test that only copies values.
// The conversion is then the same on both sides, and piglit's tests of shuffle and vstore rely on that.
func (t *Test) checkRanges() error {
	for _, a := range t.Arguments() {
		if a.outOfRange == nil {
			continue
		}
		t.Wraps = a.Kind == Buffer && (t.Wraps || t.onlyCopies())
		if !t.Wraps {
			return &lineError{a.Line, a.outOfRange}
		}
	}
	for _, list := range [][]Argument{t.In, t.Out} {
		for i := range list {
			list[i].written, list[i].outOfRange = nil, nil
		}
	}
	return nil
}

// onlyCopies reports whether the test expects values, and only values that are also among its inputs.
func (t *Test) onlyCopies() bool {
	given := map[string]bool{}
	for _, a := range t.In {
		for _, word := range a.written {
			given[word] = true
		}
	}
	for _, a := range t.Out {
		if slices.ContainsFunc(a.written, func(word string) bool { return !given[word] }) {
			return false
		}
	}
	return len(t.Out) > 0 && !t.MustDiffer
}
