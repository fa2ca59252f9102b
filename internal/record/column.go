package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"clconform/internal/text/pattern"
	"clconform/reports"
)

// Row is a result and the verdict on it.
type Row struct {
	reports.Result
	Verdict           reports.Verdict
	reports.Judgement // that the verdict rests on

	// A loaded row leaves its message in the file, so that a million failures fit in memory.
	file        *os.File
	start, size int64
}

// Whole is the result with its message.
func (r *Row) Whole() reports.Result {
	result := r.Result
	if r.size > 0 {
		var stored struct{ Message string }
		line := make([]byte, r.size)
		if _, err := r.file.ReadAt(line, r.start); err != nil || json.Unmarshal(line, &stored) != nil {
			stored.Message = "(the results file changed while it was being read)"
		}
		result.Message = stored.Message
	}
	return result
}

// Column is the results of one device.
type Column struct {
	Title  string
	Source string // the folder of its first run
	Device reports.Device
	Build  reports.Build
	Runs   []reports.Run // several if shards, or a run and a benchmark, were merged
	Claims []string      // the device's extensions and features; nil if no run recorded them
	// Startup is what the driver printed when it started.
	Startup string
	Rows    []*Row
	// Unfinished is set if results are missing: a run did not end, or one of several shards is not there.
	Unfinished bool
}

// NewColumn makes an empty column.
func NewColumn(device reports.Device, build reports.Build) *Column {
	c := &Column{Title: strings.TrimSpace(device.Platform + " " + device.Driver), Device: device, Build: build}
	c.Title += c.built()
	return c
}

// Heading names the device in full, and the build unless it is the default.
func (c *Column) Heading() string { return c.Device.String() + c.built() }

func (c *Column) built() string {
	if c.Build == (reports.Build{}) {
		return ""
	}
	return ", built " + c.Build.String()
}

// IsCampaign tells whether the column holds the findings of `fuzz`, which do not depend on one seed.
func (c *Column) IsCampaign() bool {
	return len(c.Runs) > 0 && c.Runs[0].Profile == reports.FuzzProfile
}

// Seed is that of the column's cases or, if it has only benchmarks, theirs.
func (c *Column) Seed() (seed uint64) {
	for _, run := range c.Runs {
		if seed = run.Seed; !run.Bench {
			break
		}
	}
	return seed
}

// Whole yields the rows with their messages, which it reads ahead on all cores.
func (c *Column) Whole() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		const batch = 256
		ahead, quit := make(chan chan []Row, runtime.GOMAXPROCS(0)), make(chan struct{})
		defer close(quit)
		go func() {
			defer close(ahead)
			for part := range slices.Chunk(c.Rows, batch) {
				loaded := make(chan []Row, 1)
				select {
				case ahead <- loaded:
				case <-quit:
					return
				}
				go func() {
					rows := make([]Row, len(part))
					for i, r := range part {
						rows[i] = Row{Result: r.Whole(), Verdict: r.Verdict, Judgement: r.Judgement}
					}
					loaded <- rows
				}()
			}
		}()
		for loaded := range ahead {
			for _, row := range <-loaded {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// Tally counts results.
type Tally struct {
	Name    string
	Count   map[reports.Status]int
	Cases   int
	Checks  int64
	Seconds float64
}

func (t *Tally) add(r *Row) {
	if t.Count == nil {
		t.Count = map[reports.Status]int{}
	}
	t.Count[r.Status]++
	t.Cases++
	t.Checks += r.Checks
	t.Seconds += r.Seconds
}

// String leaves out the skips, unless there is nothing else.
func (t Tally) String() string {
	if t.Cases > 0 && t.Count[reports.Skip] == t.Cases {
		return "skip"
	}
	var parts []string
	for _, status := range reports.Statuses() {
		if n := t.Count[status]; n > 0 && status != reports.Skip {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}

// Tallies counts the cases, benchmarks aside, by suite and group.
func (c *Column) Tallies() (groups []Tally, total Tally) {
	byName := map[string]*Tally{}
	total.Name = "total"
	for _, r := range c.Rows {
		if r.Kind == reports.KindCase {
			name := pattern.Group(r.Name)
			if byName[name] == nil {
				byName[name] = &Tally{Name: name}
			}
			byName[name].add(r)
			total.add(r)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		groups = append(groups, *byName[name])
	}
	return groups, total
}

// Troubled tells whether a row is neither a pass nor a skip.
func Troubled(r *Row) bool { return r.Status != reports.Pass && r.Status != reports.Skip }

// Benchmarks gives the rows that `bench` made, and the best bandwidth among those that reach past the cache.
func (c *Column) Benchmarks() (rows []*Row, best float64) {
	for _, r := range c.Rows {
		if r.Kind == reports.KindBench {
			rows = append(rows, r)
			if !r.Cached {
				best = max(best, r.GBps)
			}
		}
	}
	return rows, best
}

// Fact is something that a case measured.
type Fact struct{ Key, Value string }

// Facts lists each distinct fact once.
func (c *Column) Facts() (facts []Fact) {
	for _, r := range c.Rows {
		for key, value := range r.Facts {
			facts = append(facts, Fact{key, value})
		}
	}
	slices.SortFunc(facts, func(a, b Fact) int { return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(a.Value, b.Value)) })
	return slices.Compact(facts)
}
