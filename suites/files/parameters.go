package files

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/plain"
	"clconform/internal/userfile/piglit"
)

// This file compares the arguments in a user's test with the kernel's parameters. A mismatch is a mistake in the file,
// so t.Unusable ends the case as an error and not as a failure of the driver. "The format" is that of piglit's program
// tests.

// checkCount ends a test whose arguments are not those of its kernel, and returns their number.
func (l *launch) checkCount() int {
	given, count := map[int]bool{}, harness.Must(l.kernel.Arguments())
	has := fmt.Sprintf("%s: the kernel has %s", l.Test.Place, plain.Count(count, "argument"))
	for _, a := range l.Test.Arguments() {
		if a.Index != piglit.NoParameter {
			given[a.Index] = true
		}
		if a.Index >= count {
			l.t.Unusable(fmt.Errorf("%s, counted from 0, and line %d has argument %d", has, a.Line, a.Index))
		}
	}
	if len(given) < count {
		l.t.Unusable(fmt.Errorf("%s, and the test gives %d", has, len(given)))
	}
	return count
}

// checkArguments ends a test with an argument that its parameter cannot take.
func (l *launch) checkArguments() {
	for _, a := range l.Test.Distinct() {
		p, known := l.parameters[a.Index]
		if !known {
			continue
		}
		given := a
		if a.Kind == piglit.Alias {
			given, _ = piglit.Find(l.Test.Distinct(), a.Part.Of)
		}
		_, goesIn := piglit.Find(l.Test.In, given.Name)
		_, comesOut := piglit.Find(l.Test.Out, given.Name)
		// Without expected values of the author's, an image that the kernel writes can only be an arg_in.
		mayBeWritten := comesOut || !l.Test.HasAuthorsValues() || given.Fill == piglit.FromFile
		if wanted := mismatch(p, given, goesIn, mayBeWritten); wanted != "" {
			l.badArgument(a, wanted)
		}
	}
}

func (l *launch) badArgument(a piglit.Argument, wanted string) {
	l.t.Unusable(fmt.Errorf("%s: argument %d of the kernel has the type %s, so line %d must give %s",
		l.Test.Place, a.Index, l.parameters[a.Index].Type, a.Line, wanted))
}

// otherObject matches the types that the format has no argument for.
var otherObject = regexp.MustCompile(`^(image\dd\w*_msaa\w*_t|queue_t)$`)

// imageType matches the type of an image, and gives its shape. The format says whether it holds depths.
var imageType = regexp.MustCompile(`^image(\dd(?:_array|_buffer)?)(?:_depth)?_t$`)

// mismatch says what kind of argument a parameter needs, or returns "" if it accepts a.
func mismatch(p cl.Parameter, a piglit.Argument, goesIn, mayBeWritten bool) (wanted string) {
	isNull := a.Fill == piglit.Null
	declared, isBuiltIn := piglit.ParseType(p.Type)
	shape := imageType.FindStringSubmatch(p.Type)
	var fits bool
	switch {
	case otherObject.MatchString(p.Type):
		wanted = "an object that the format does not have"
	case shape != nil && a.Kind == piglit.Image && a.Shape.String() != shape[1]:
		wanted = "an image of type " + shape[1]
	case p.Access == cl.KernelArgAccessReadOnly:
		fits, wanted = a.Kind == piglit.Image && goesIn, "an image as an arg_in"
	case p.Access == cl.KernelArgAccessWriteOnly:
		fits, wanted = a.Kind == piglit.Image && mayBeWritten, "an image as an arg_out"
	case p.Access == cl.KernelArgAccessReadWrite || shape != nil:
		fits, wanted = a.Kind == piglit.Image, "an image"
	case p.Type == "sampler_t":
		fits, wanted = a.Kind == piglit.Sampler, "a sampler"
	case p.Address == cl.KernelArgAddressLocal:
		fits, wanted = isNull, "NULL, for local memory"
	case p.Address == cl.KernelArgAddressGlobal || p.Address == cl.KernelArgAddressConstant:
		fits, wanted = a.Kind == piglit.Buffer || a.Kind == piglit.SVM || isNullPointer(a), "a buffer"
	case isBuiltIn:
		fits, wanted = a.Kind == piglit.Value && !isNull && a.Bytes() == declared.Size(), "a value of that type"
	case p.Address == cl.KernelArgAddressPrivate: // a struct, or any type under another name
		fits, wanted = a.Kind == piglit.Value && !isNull || a.Kind == piglit.Sampler, "a value"
	default:
		fits = true
	}
	if fits {
		return ""
	}
	return wanted
}

func isNullPointer(a piglit.Argument) bool {
	isZero := a.Bytes() == 8 && a.Fill == piglit.Listed && cl.Uint(a.Content(nil)) == 0
	return a.Kind == piglit.Value && (isZero || a.Fill == piglit.Null)
}

// checkAfterFailure looks for a mistake in the argument types of a test that has failed. A test that passes is taken to
// be right, which saves running clang.
func (l *launch) checkAfterFailure() {
	if len(l.parameters) == 0 {
		maps.Insert(l.parameters, slices.All(l.inspect("").Kernels[l.Test.Kernel]))
		l.checkArguments()
	}
	for _, a := range l.Test.Arguments() {
		p, known := l.parameters[a.Index]
		if !known || a.Fill != piglit.Listed || a.Kind != piglit.Value && a.Kind != piglit.Buffer {
			continue
		}
		declared, isBuiltIn := piglit.ParseType(strings.TrimSuffix(p.Type, "*"))
		switch {
		case isBuiltIn && l.isOfOtherType(a, declared):
			l.badArgument(a, fmt.Sprintf("values of %v, and not of %v", declared.Scalar, a.Scalar))
		case p.Address == cl.KernelArgAddressPrivate && !isBuiltIn && l.hasOtherSize(p.Type, a.Bytes()):
			l.badArgument(a, fmt.Sprintf("a value of that size, and not of %s", plain.Count(a.Bytes(), "byte")))
		}
	}
}

// isOfOtherType reports whether the kernel would read the line's values as another type by mistake. It is taken to be
// intended if the values are bit patterns, or if the argument's other line has the kernel's type.
func (l *launch) isOfOtherType(a piglit.Argument, declared piglit.Type) bool {
	agrees := func(b piglit.Argument) bool {
		return b.Index == a.Index && b.IsFloat() == declared.IsFloat() && b.Scalar.Size() == declared.Scalar.Size()
	}
	return !a.AreBits && !slices.ContainsFunc(l.Test.Arguments(), agrees)
}

var declaredName = regexp.MustCompile(`^((struct|union|enum) )?\w+$`)

// hasOtherSize reports whether clang finds that the named type, which the source declares, is not size bytes long.
func (l *launch) hasOtherSize(name string, size int) bool {
	const message = "clconform: another size"
	if !declaredName.MatchString(name) {
		return false
	}
	clang := l.inspect(fmt.Sprintf("\n\n_Static_assert(sizeof(%s) == %d, %q);\n", name, size, message))
	return len(clang.Errors) == 1 && strings.Contains(clang.Errors[0].Message, message)
}
