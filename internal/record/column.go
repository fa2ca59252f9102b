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
	reports.Judgement // what the verdict is based on

	// A row that was loaded from a file does not keep its message in memory, so that a million failures fit. These
	// fields say where its line is.
	file        *os.File
	start, size int64 // where the result's line lies in file, in bytes
}

// WithMessage returns the result with its message, which it may have to read from the file.
func (r *Row) WithMessage() reports.Result {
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
	Runs   []reports.Run // more than one if shards, or a run and a benchmark, were merged
	Claims []string      // the device's extensions and features; nil if no run recorded them
	// Startup is what the driver printed when it started.
	Startup string
	Rows    []*Row
	// Unfinished is set if results are missing, because a run did not finish or a shard is absent.
	Unfinished bool
}

// NewColumn makes an empty column.
func NewColumn(device reports.Device, build reports.Build) *Column {
	c := &Column{Title: strings.TrimSpace(device.Platform + " " + device.Driver), Device: device, Build: build}
	c.Title += c.buildSuffix()
	return c
}

// Heading returns the full name of the device, the build mode unless it is the default, and the SYCL compiler.
func (c *Column) Heading() string {
	heading := c.Device.String() + c.buildSuffix()
	if compiler := c.SYCLCompiler(); compiler != "" {
		heading += ", SYCL by " + compiler
	}
	return heading
}

// SYCLCompiler returns the name and version of the compiler, if SYCL cases ran on an OpenCL device. The platform of a
// SYCL device names the compiler already.
func (c *Column) SYCLCompiler() string {
	ranSYCL := func(r *Row) bool { return r.Status != reports.Skip && strings.Contains("/"+r.Name, "/sycl/") }
	for _, run := range c.Runs {
		if run.SYCL != "" && !strings.Contains(c.Device.Platform, run.SYCL) && slices.ContainsFunc(c.Rows, ranSYCL) {
			return run.SYCL
		}
	}
	return ""
}

func (c *Column) buildSuffix() string {
	if c.Build == (reports.Build{}) {
		return ""
	}
	return ", built " + c.Build.String()
}

// IsCampaign reports whether the column holds the findings of `fuzz`, which do not depend on one seed.
func (c *Column) IsCampaign() bool {
	return len(c.Runs) > 0 && c.Runs[0].Profile == reports.FuzzProfile
}

// Seed returns the seed of the column's cases. If the column has only benchmarks, it returns their seed.
func (c *Column) Seed() (seed uint64) {
	for _, run := range c.Runs {
		seed = run.Seed
		if !run.Bench {
			break
		}
	}
	return seed
}

// WithMessages yields the rows with their messages. It reads ahead in parallel, a chunk of rows at a time.
func (c *Column) WithMessages() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		const chunkSize = 256
		// Each chunk arrives on its own channel, and the channels are queued in the order of the rows.
		queue := make(chan chan []Row, runtime.GOMAXPROCS(0))
		quit := make(chan struct{})
		defer close(quit)
		go func() {
			defer close(queue)
			for chunk := range slices.Chunk(c.Rows, chunkSize) {
				loaded := make(chan []Row, 1)
				select {
				case queue <- loaded:
				case <-quit:
					return
				}
				go func() { loaded <- loadMessages(chunk) }()
			}
		}()
		for loaded := range queue {
			for _, row := range <-loaded {
				if !yield(row) {
					return
				}
			}
		}
	}
}

func loadMessages(rows []*Row) []Row {
	loaded := make([]Row, len(rows))
	for i, r := range rows {
		loaded[i] = Row{Result: r.WithMessage(), Verdict: r.Verdict, Judgement: r.Judgement}
	}
	return loaded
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

// String lists the count of each status except skip. It returns "skip" if every case was skipped.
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

// Tallies counts the cases by suite and group. It does not count benchmarks.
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

// Troubled reports whether a row is neither a pass nor a skip.
func Troubled(r *Row) bool { return r.Status != reports.Pass && r.Status != reports.Skip }

// Benchmarks returns the rows that `bench` made, and the best bandwidth among those whose data does not fit in the
// cache.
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

// Fact is something that a case measured, such as the precision of a filter.
type Fact struct{ Key, Value string }

// Facts lists each distinct fact once.
func (c *Column) Facts() (facts []Fact) {
	for _, r := range c.Rows {
		for key, value := range r.Facts {
			facts = append(facts, Fact{key, value})
		}
	}
	slices.SortFunc(facts, func(a, b Fact) int {
		return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(a.Value, b.Value))
	})
	return slices.Compact(facts)
}
