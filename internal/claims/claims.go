// Package claims checks a device's claims, which are its answers to clGetDeviceInfo, against the specification.
//
// Each [Query] must succeed, and a limit must reach the minimum for the device's version and profile. An [Agreement] is
// a rule that several answers must satisfy together.
package claims

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// Subject tells which suite has the case for a claim.
type Subject uint8

// The subjects.
const (
	General Subject = iota
	Images
	Groups // work-groups and sub-groups
)

// Query is one of a device's queries, and what its answer must be.
type Query struct {
	Param   cl.Param
	Name    string // as in the headers, without CL_DEVICE_
	Subject Subject
	// Needs, if set, names the feature that the device lacks if the query does not apply to it. Otherwise it gives an
	// empty string.
	Needs func(*cl.Device) string
	// Least, if set, gives the minimum. If the answer is a list, the minimum applies to each of its first Count sizes.
	Least func(*cl.Device) int
	Count int
	// LeastInCTS, if set, gives the minimum that OpenCL-CTS, Khronos's conformance suite, tests for, which may be
	// lower.
	LeastInCTS func(*cl.Device) int
}

func (q Query) String() string { return strings.ToLower(q.Name) }

// CName is the query's name in the headers.
func (q Query) CName() string { return "CL_DEVICE_" + q.Name }

// Queries lists the queries of one subject.
func Queries(s Subject) []Query {
	return slices.DeleteFunc(slices.Clone(queries), func(q Query) bool { return q.Subject != s })
}

// Find gives the query for a parameter, if there is a rule for it.
func Find(p cl.Param) (Query, bool) {
	i := slices.IndexFunc(queries, func(q Query) bool { return q.Param == p })
	if i < 0 {
		return Query{}, false
	}
	return queries[i], true
}

// Lacks names the feature that the device lacks if the query does not apply to it. Otherwise it gives an empty string.
func (q Query) Lacks(d *cl.Device) string {
	if q.Needs == nil {
		return ""
	}
	return q.Needs(d)
}

// Minimum is the least that the device may answer.
func (q Query) Minimum(d *cl.Device) int {
	if q.Least == nil {
		return 0
	}
	return q.Least(d)
}

// Explanation describes what the minimum depends on, and says if OpenCL-CTS requires less. Without that, a vendor whose
// device passes OpenCL-CTS would take the failure for a mistake in this suite.
func (q Query) Explanation(d *cl.Device) string {
	if q.LeastInCTS == nil || q.LeastInCTS(d) >= q.Minimum(d) {
		return Describe(d)
	}
	return fmt.Sprintf("%s; the specification demands %d, although OpenCL-CTS demands only %d",
		Describe(d), q.Minimum(d), q.LeastInCTS(d))
}

// Numbers splits an answer into the numbers that the minimum applies to. A missing number is 0.
func (q Query) Numbers(answer []byte) [][]byte {
	if q.Least == nil {
		return nil
	}
	const sizeT = 8
	if q.Count == 0 && (len(answer) == 4 || len(answer) == sizeT) {
		return [][]byte{answer}
	}
	numbers := make([][]byte, max(q.Count, 1))
	for i := range numbers {
		numbers[i] = make([]byte, sizeT)
		if len(answer) >= (i+1)*sizeT {
			numbers[i] = answer[i*sizeT:][:sizeT]
		}
	}
	return numbers
}

// Validity tells whether a case can use a claim.
type Validity uint8

// The values of Validity.
const (
	Valid    Validity = iota
	Low               // below its minimum, but a case can stay within it
	Unusable          // the query fails, or the answer is 0 despite a minimum, or is above Largest
)

// Largest is the highest valid limit. No device has half of a 64-bit address space.
const Largest = 1<<63 - 1

// Judge compares the device's claim with the rule.
func (q Query) Judge(d *cl.Device) Validity {
	if q.Lacks(d) != "" {
		return Valid
	}
	answer, err := d.Claim(q.Param)
	if err != nil {
		return Unusable
	}
	worst := Valid
	for _, number := range q.Numbers(answer) {
		switch value := cl.Uint(number); {
		case value > Largest || value == 0 && q.Minimum(d) > 0:
			return Unusable
		case int(value) < q.Minimum(d):
			worst = Low
		}
	}
	return worst
}

// Describe gives a device's version and profile, on which the minimums depend.
func Describe(d *cl.Device) string {
	if d.Embedded {
		return fmt.Sprintf("an OpenCL %v device of the embedded profile", d.Version)
	}
	return fmt.Sprintf("an OpenCL %v device of the full profile", d.Version)
}
