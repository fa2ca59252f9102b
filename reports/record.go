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
	// RecordFormat is the newest version of a baseline's record. Version 1 stood among the baseline's comments.
	RecordFormat = 2
	// RecordSuffix makes the name of a baseline's record of the baseline's own.
	RecordSuffix = ".record"
	// RecordMark begins each comment of a baseline that names its record, or is a line of it.
	RecordMark = "clconform:"
)

// Record is what a baseline remembers of the runs that it was made from. The zero value remembers nothing.
type Record struct {
	Driver, Device string
	Build          string // the mode, as --build takes it
	Seed           *uint64

	outcomes map[recordKey]Outcome
	unnamed  map[digest.Digest]Outcome // version 1 has only digests of the names
}

// recordKey tells a benchmark from the check of the same name, since the two may differ in what they need.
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

// Outcome looks a case up.
func (r *Record) Outcome(kind Kind, name string) Outcome {
	key := recordKey{name, kind == KindBench}
	if o, found := r.outcomes[key]; found || len(r.unnamed) == 0 {
		return o
	}
	return r.unnamed[key.digest()]
}

// Cases yields the names of the checks that are on record, in no order.
func (r *Record) Cases() iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range r.outcomes {
			if !key.bench && !yield(key.name) {
				return
			}
		}
	}
}

// Set replaces a case's outcome. Only those of cases that ran are kept.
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

// Name finds the cases of a record of version 1 among the names, which it asks for only if it has such cases.
func (r *Record) Name(names func() []string) {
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

// Lines is the record as text. Each case has a line that never changes, and under it one for its outcome, unless that
// is a plain pass. So git can merge changes to any two cases, even neighbours.
func (r *Record) Lines() []string {
	lines := []string{fmt.Sprint("format ", RecordFormat)}
	origin := func(key, value string) {
		if value = strings.TrimSpace(plain.Line(value)); value != "" {
			lines = append(lines, key+" "+value)
		}
	}
	origin("driver", r.Driver)
	origin("device", r.Device)
	origin("build", r.Build)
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
