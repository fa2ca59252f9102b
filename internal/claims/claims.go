// Package claims holds what a device says of itself against the specification: each query must be answered, each limit
// must reach the minimum for the device's version and profile, and the answers must agree with each other.
package claims

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// Subject is the part of the catalogue that has a claim's case.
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
	// Needs, if set, names what the device lacks for the query to be demanded of it, or gives "".
	Needs func(*cl.Device) string
	// Least, if set, gives the minimum. For a list, it holds for each of the first Count sizes.
	Least func(*cl.Device) int
	Count int
	// LeastInCTS, if set, gives the minimum that OpenCL-CTS tests for, which may be lower.
	LeastInCTS func(*cl.Device) int
}

func (q Query) String() string { return strings.ToLower(q.Name) }

// CName is the query's name in the headers.
func (q Query) CName() string { return "CL_DEVICE_" + q.Name }

// Queries lists those of one subject.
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

// Lacks names what the device lacks for the query to be demanded of it, or gives "".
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

// Grounds words what the minimum depends on, and where OpenCL-CTS demands less. A vendor whose device passes there
// would otherwise take the failure for a mistake of ours.
func (q Query) Grounds(d *cl.Device) string {
	if q.LeastInCTS == nil || q.LeastInCTS(d) >= q.Minimum(d) {
		return Describe(d)
	}
	return fmt.Sprintf("%s; the specification demands %d, although OpenCL-CTS demands only %d",
		Describe(d), q.Minimum(d), q.LeastInCTS(d))
}

// Numbers cuts an answer into the numbers that the minimum holds for. One that is missing is 0.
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

// Soundness is how far a claim can be trusted.
type Soundness uint8

// The degrees of soundness.
const (
	Sound    Soundness = iota
	Low                // below its minimum, but a case can keep within it
	Unusable           // not answered, 0 where there must be something, or past any size
)

// Largest is the most that a limit can mean: no device has half of a 64-bit address space.
const Largest = 1<<63 - 1

// Judge holds the device's claim against the rule.
func (q Query) Judge(d *cl.Device) Soundness {
	if q.Lacks(d) != "" {
		return Sound
	}
	answer, err := d.Claim(q.Param)
	if err != nil {
		return Unusable
	}
	worst := Sound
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

// Describe words a device's version and profile, on which the minimums depend.
func Describe(d *cl.Device) string {
	if d.Embedded {
		return fmt.Sprintf("an OpenCL %v device of the embedded profile", d.Version)
	}
	return fmt.Sprintf("an OpenCL %v device of the full profile", d.Version)
}
