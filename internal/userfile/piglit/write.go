package piglit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/atomicfile"
	"clconform/internal/text/plain"
)

// This file writes a test in the format that the rest of the package reads.

// FitsOnALine reports whether a value reads back unchanged as the value of a key.
func FitsOnALine(value string) bool {
	return !strings.ContainsAny(value, "#\r\n") && !strings.HasSuffix(value, `\`)
}

// Text is a .program_test file that has one test. The program's options are given as text, or else as a file. All paths
// must be relative to the test's file. Of the program's needs, it has only the device and optional extensions.
func Text(p Program, options, optionsFile string, t *Test) string {
	programKey := sourceFileKey
	if p.IsModule {
		programKey = moduleFileKey
	} else if p.Binary != nil {
		programKey = binaryFileKey
	}
	var text strings.Builder
	write := func(key, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%s: %s\n", key, value)
		}
	}
	text.WriteString("[config]\n")
	write("format_version", fmt.Sprint(Version))
	write(programKey, filepath.ToSlash(p.Path))
	write("build_options", options)
	write("build_options_file", optionsFile)
	write("keep_build_options", fmt.Sprint(p.KeepsLanguage))
	write("device_regex", p.DevicePattern)
	write("optional_device_extensions", strings.Join(p.OptionalExtensions, " "))
	text.WriteString("\n[test]\n")
	write("name", plain.Line(t.Name))
	write("kernel_name", t.Kernel)
	write("dimensions", fmt.Sprint(len(t.Range.Global)))
	write("global_size", sizes(t.Range.Global).String())
	write("local_size", sizes(t.Range.Local).String())
	write("global_offset", sizes(t.Range.Offset).String())
	for _, a := range t.In {
		write("arg_in", a.String())
	}
	for _, a := range t.Out {
		write("arg_out", a.String())
	}
	return text.String()
}

// AddOutputs adds arg_out lines to a file, each list before a line. The rest of the file stays as it is.
func AddOutputs(file string, before map[int][]Argument) error {
	file, err := filepath.EvalSymlinks(file)
	if err != nil {
		return err
	}
	raw, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var text strings.Builder
	added := 0
	for i, line := range strings.SplitAfter(string(raw), "\n") {
		if outputs := before[i+1]; outputs != nil && keyStart.MatchString(strings.TrimSpace(line)) {
			ending := line[len(strings.TrimRight(line, "\r\n")):]
			for _, a := range outputs {
				text.WriteString("arg_out: " + a.String() + cmp.Or(ending, "\n"))
			}
			added++
		}
		text.WriteString(line)
	}
	if added != len(before) {
		return fmt.Errorf("%s cannot be changed: save it as UTF-8, with LF or CRLF line endings", file)
	}
	return atomicfile.Write(file, []byte(text.String()), 0o666)
}

func (s sizes) String() string {
	if s == nil {
		return "NULL"
	}
	return strings.Trim(fmt.Sprint([]int(s)), "[]")
}

// String is the value of the argument's line. It has no tolerance.
func (a Argument) String() string {
	words := []string{a.Name, keyOf(kinds, a.Kind)}
	array := fmt.Sprintf("%s[%d]", a.Type.Name(), a.Length)
	switch {
	case a.Kind == Sampler:
		words = append(words, coords, fmt.Sprint(a.Normalized), addressing, keyOf(addressings, a.Addressing),
			filter, keyOf(filters, a.Filter))
	case a.Kind == Alias:
		words = append(words, a.Part.Of, numbered("offset", a.Part.Offset), numbered("size", a.Part.Size))
	case a.Kind == Local:
		words = append(words, array)
	case a.Kind == Image:
		words = append(words, a.Type.Name(), a.contentText(), a.imageText())
	case a.Kind == Value && a.Length == 1:
		words = []string{a.Name, a.Type.Name(), a.contentText()}
	default:
		words = append(words, array, a.contentText())
	}
	if a.Address != 0 {
		words = append(words, fmt.Sprintf("address %#x", a.Address))
	}
	if t := a.Trust; t.Members != nil {
		var members []string
		for _, m := range t.Members {
			members = append(members, m.String())
		}
		words = append(words, "members", strings.Join(members, ","), numbered("precision", t.Precision),
			numbered("outliers", t.Outliers))
	}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
}

// numbered is a key with its number, or "" if that is 0.
func numbered(key string, n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprint(key, " ", n)
}

func keyOf[V comparable](m map[string]V, value V) string {
	for key, v := range m {
		if v == value {
			return key
		}
	}
	return ""
}

func (a Argument) contentText() string {
	switch a.Fill {
	case Null:
		return "NULL"
	case Random:
		return "random"
	case FromFile:
		return `file "` + filepath.ToSlash(a.File) + `"`
	}
	var words []string
	if len(a.Values) < a.Components() {
		words = append(words, "repeat")
	}
	for _, bits := range a.Values {
		if a.IsFloat() {
			words = append(words, fmt.Sprint(a.Scalar.Value(bits)))
		} else {
			words = append(words, fmt.Sprintf("%#x", bits&(1<<(8*a.Scalar.Size())-1)))
		}
	}
	return strings.Join(words, " ")
}

func (a Argument) imageText() string {
	words := []string{imageType, a.Shape.String()}
	for axis, key := range extentKeys[a.Shape] {
		words = append(words, numbered(key, a.Extent[axis]))
	}
	words = append(words, channelOrder, a.Format.Order.String(), channelType, a.Format.Type.String())
	return strings.Join(words, " ")
}

// WithBits returns a value argument that lists these bytes as bit patterns: as one scalar or vector if there is one of
// their size, and otherwise as a struct.
func (a Argument) WithBits(data []byte) Argument {
	a.Type = Type{harness.Uint8, 1}
	for _, t := range []Type{
		{harness.Uint16, 1}, {harness.Uint32, 1}, {harness.Uint64, 1}, {harness.Uint32, 4}, {harness.Uint32, 8},
	} {
		if t.Size() == len(data) || t.Size() == 4 && len(data)%4 == 0 {
			a.Type = t
		}
	}
	a.Length, a.Fill, a.AreBits, a.Values, a.Data = len(data)/a.Size(), Listed, true, nil, nil
	for value := range slices.Chunk(data, a.Scalar.Size()) {
		a.Values = append(a.Values, cl.Uint(value))
	}
	return a
}
