package reports

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"clconform/internal/text/digest"
	"clconform/internal/text/plain"
)

const (
	// RecordFormat is the newest version of a baseline's record. Version 1 is stored in the baseline's comments.
	RecordFormat = 2
	// RecordSuffix is added to the file name of a baseline to make the file name of its record.
	RecordSuffix = ".record"
	// RecordMark begins each comment in a baseline that names the record file or contains a line of the record.
	RecordMark = "clconform:"
)

// Record describes the runs that a baseline (the list of a driver's known faults) was made from: the driver, the seed,
// and the outcome of every case that ran. The zero value is an empty record.
type Record struct {
	Driver, Device string
	Build          string // the mode, as --build takes it
	SYCL           string // the compiler of the SYCL cases, if they ran on an OpenCL device
	Seed           *uint64

	outcomes map[recordKey]Outcome
	unnamed  map[digest.Digest]Outcome // version 1 has only digests (hashes) of the names
}

// recordKey separates a benchmark from the case of the same name, because the two may need different features.
type recordKey struct {
	name  string
	bench bool
}

func (k recordKey) digest() digest.Digest {
	if k.bench {
		return digest.Of(k.name, "bench")
	}
	return digest.Of(k.name)
}

// Len is the number of outcomes.
func (r *Record) Len() int { return len(r.outcomes) + len(r.unnamed) }

// Outcome returns the recorded outcome of a case, or the zero value if there is none.
func (r *Record) Outcome(kind Kind, name string) Outcome {
	key := recordKey{name, kind == KindBench}
	if o, found := r.outcomes[key]; found || len(r.unnamed) == 0 {
		return o
	}
	return r.unnamed[key.digest()]
}

// Cases yields the names of the recorded cases, without benchmarks, in no particular order.
func (r *Record) Cases() iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range r.outcomes {
			if !key.bench && !yield(key.name) {
				return
			}
		}
	}
}

// Set replaces the outcome of a case. If the case did not run, Set removes it from the record.
func (r *Record) Set(kind Kind, name string, o Outcome) {
	key := recordKey{name, kind == KindBench}
	if len(r.unnamed) > 0 {
		delete(r.unnamed, key.digest())
	}
	if !o.Ran() {
		delete(r.outcomes, key)
		return
	}
	if r.outcomes == nil {
		r.outcomes = map[recordKey]Outcome{}
	}
	r.outcomes[key] = o
}

// ResolveDigests replaces the digests in a record of version 1 with the names that they stand for. It calls names only
// if the record has digests.
func (r *Record) ResolveDigests(names func() []string) {
	if len(r.unnamed) == 0 {
		return
	}
	for _, name := range names() {
		for _, kind := range []Kind{KindCase, KindBench} {
			r.Set(kind, name, r.Outcome(kind, name))
		}
	}
}

func (r *Record) outdated() bool {
	outcomes := slices.AppendSeq(slices.Collect(maps.Values(r.outcomes)), maps.Values(r.unnamed))
	return slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Outdated() || o.Status == ran })
}

// Lines returns the record as text. Each case has a line that never changes. Its outcome follows on a second line,
// unless it is a plain pass. This lets git merge changes to any two cases, even adjacent ones.
func (r *Record) Lines() []string {
	lines := []string{fmt.Sprint("format ", RecordFormat)}
	origin := func(key, value string) {
		value = strings.TrimSpace(plain.Line(value))
		if value != "" {
			lines = append(lines, key+" "+value)
		}
	}
	origin("driver", r.Driver)
	origin("device", r.Device)
	origin("build", r.Build)
	origin("sycl", r.SYCL)
	if r.Seed != nil {
		origin("seed", fmt.Sprint(*r.Seed))
	}
	add := func(key, name string, o Outcome) {
		lines = append(lines, key+" "+plain.Line(name))
		if o != (Outcome{Status: Pass}) {
			lines = append(lines, "  "+o.text())
		}
	}
	kindOf := func(k recordKey) string {
		if k.bench {
			return string(KindBench)
		}
		return string(KindCase)
	}
	byName := func(a, b recordKey) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(kindOf(a), kindOf(b)))
	}
	for _, key := range slices.SortedFunc(maps.Keys(r.outcomes), byName) {
		add(kindOf(key), key.name, r.outcomes[key])
	}
	byBytes := func(a, b digest.Digest) int { return slices.Compare(a[:], b[:]) }
	for _, key := range slices.SortedFunc(maps.Keys(r.unnamed), byBytes) {
		add("digest", key.String(), r.unnamed[key])
	}
	return lines
}

func (o Outcome) text() string {
	text := string(o.Status)
	count := func(key string, n int64) {
		if n > 0 {
			text += fmt.Sprintf(" %s %d", key, n)
		}
	}
	count("subcases", int64(o.Subcases))
	count("wrong", o.Wrong)
	count("findings", int64(o.Findings))
	count("programs", int64(o.Programs))
	if o.Symptom != "" {
		text += " symptom " + plain.Line(o.Symptom)
	}
	return text
}
