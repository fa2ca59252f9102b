package hostapi

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/hostcheck"
)

// An answer is what a query must give. Its zero value accepts any value of the query's type.
type answer struct {
	// check, if set, judges the value. The cause names the query.
	check func(s fixture, cause string, seen []byte)
	// refusal, if set, lists the error codes with which the query must fail.
	refusal []cl.Code
	// varies is set if the value may change between two calls.
	varies bool
	// unspecified is set if the specification does not say whether the query works. It is then not made.
	unspecified bool
}

// answers gives the answers of an object in one state. A query that is not listed may give any value of its type.
type answers map[cl.Param]answer

// and returns a with the changes applied.
func (a answers) and(changes answers) answers {
	merged := maps.Clone(a)
	maps.Copy(merged, changes)
	return merged
}

func (a answer) judge(s fixture, name string, seen []byte) {
	if a.check != nil {
		a.check(s, "wrong "+name, seen)
	}
}

var (
	varying     = answer{varies: true}
	unspecified = answer{unspecified: true}
)

func refused(codes ...cl.Code) answer { return answer{refusal: codes} }

func checking(check func(s fixture, cause string, seen []byte)) answer { return answer{check: check} }

// is accepts any of the numbers.
func is[T cl.Integer](choices ...T) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		alternatives := make([]harness.Range, len(choices))
		for i, choice := range choices {
			alternatives[i] = harness.Bits(uint64(choice))
		}
		checkAmong(s.t, cause, seen, alternatives...)
	})
}

func between(least, most int) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		checkRange(s.t, cause, seen, uint64(least), uint64(most))
	})
}

func atLeast(least int) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		checkRange(s.t, cause, seen, uint64(least), math.MaxUint64>>(64-8*len(seen)))
	})
}

// bits accepts a bit-field whose bits under the mask are those of want.
func bits[T cl.Integer](mask, want T) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		checkAmong(s.t, cause, seen, harness.Range{Bits: uint64(want), Mask: uint64(mask)})
	})
}

// depending chooses the answer by the device.
func depending(choose func(d *cl.Device) answer) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		if chosen := choose(s.Device); chosen.check != nil {
			chosen.check(s, cause, seen)
		}
	})
}

// ifHas gives one answer on a device with a feature, and another on the rest.
func ifHas(feature harness.Need, with, without answer) answer {
	return depending(func(d *cl.Device) answer {
		if feature.Met(d) {
			return with
		}
		return without
	})
}

// advised turns a wrong value into a warning.
func advised(a answer) answer {
	check := a.check
	a.check = func(s fixture, cause string, seen []byte) { s.t.Advise(func() { check(s, cause, seen) }) }
	return a
}

// references is a reference count. The specification calls the count stale as soon as it is returned, and a driver
// may hold references of its own. So a count below the application's is the only wrong one, and it is a warning.
func references(held int) answer {
	a := advised(atLeast(held))
	a.varies = true
	return a
}

// isObject accepts one object, or NULL for a handle of 0.
func isObject(handle cl.Handle) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		if checkLength(s.t, cause, seen, 8) {
			hostcheck.Handle(s.t, cause, seen, handle)
		}
	})
}

// isPointer accepts the address of some host memory.
func isPointer(memory []byte) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		hostcheck.Same(s.t, cause, seen, s.AddressBytes(memory))
	})
}

// isBytes accepts exactly this content and size.
func isBytes(want []byte) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		if checkLength(s.t, cause, seen, len(want)) {
			checkBytes(s.t, cause, seen, want)
		}
	})
}

// isList accepts an array of size_t or of properties.
func isList(want ...int) answer { return isBytes(cl.Bytes(want)) }

var isEmpty = isList()

func isText(want string) answer { return isTextAmong(want) }

func isTextAmong(choices ...string) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		failure, right := hostcheck.TextAmong(cause, seen, choices)
		countJudgement(s.t, right, failure)
	})
}

func matches(pattern string) answer {
	return checkingText("a match of "+pattern, func(seen string) bool {
		return regexp.MustCompile(pattern).MatchString(seen)
	})
}

// hasWords accepts the words in any order, with a separator between them.
func hasWords(separator string, want ...string) answer {
	return checkingText(fmt.Sprintf("%q in any order", want), func(seen string) bool {
		words := slices.DeleteFunc(strings.Split(seen, separator), func(word string) bool { return word == "" })
		return slices.Equal(slices.Sorted(slices.Values(words)), slices.Sorted(slices.Values(want)))
	})
}

func checkingText(acceptable string, accepts func(string) bool) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		text, _, _ := strings.Cut(string(seen), "\x00")
		checkUnchanged(s.t, accepts(text), cause, seen,
			harness.Finding{Seen: strconv.Quote(text), Acceptable: acceptable})
	})
}
