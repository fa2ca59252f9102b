// Package docs holds the manual. Its tests check the links, and that the generated tables match the results.
package docs

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/text/pattern"
)

var update = flag.Bool("update", false, "write the generated part of benchmark-results.md")

const marker = "<!-- The rest is written by `make benchmark-docs`. -->\n"

// measurement is a folder that scripts/measure.sh made.
type measurement struct {
	runs    []*record.Column
	Version string `json:"clpeak_version"`
	Clpeak  map[string]float64
	CUDA    map[string]float64
}

// best is the highest rate of the first run among the benchmarks that a pattern selects, in GB/s or Gop/s.
func (m measurement) best(text string) (rate float64) {
	for _, row := range m.runs[0].Rows {
		if pattern.Parse("bandwidth/"+text).Matches(row.Name) && row.Seconds > 0 {
			rate = max(rate, row.GBps, float64(row.Ops)/row.Seconds/1e9)
		}
	}
	return rate
}

func (m measurement) microseconds(name string) float64 {
	rows := m.runs[0].Rows
	return 1e6 * rows[slices.IndexFunc(rows, func(r *record.Row) bool { return r.Name == "bandwidth/"+name })].Seconds
}

// counterpart pairs a test of clpeak with a pattern for our benchmarks that measure the same thing.
type counterpart struct{ test, rows string }

var (
	rates = []counterpart{
		{"global_memory_bandwidth", "buffer/read"},
		{"local_memory_bandwidth", "local/read"},
		{"image_memory_bandwidth", "image/read"},
		{"enqueuewritebuffer", "transfer/to_device/host=pinned"},
		{"enqueuereadbuffer", "transfer/to_host/host=pinned"},
		{"enqueuewritebuffer_nonblocking", "transfer/queued/to_device"},
		{"enqueuereadbuffer_nonblocking", "transfer/queued/to_host"},
		{"single_precision_compute", "compute/peak/type=float"},
		{"half_precision_compute", "compute/peak/type=half"},
		{"double_precision_compute", "compute/peak/type=double"},
		{"mixed_precision_compute", "compute/peak/type=mixed"},
		{"integer_compute", "compute/peak/type=int"},
		{"integer_compute_fast", "compute/peak/type=int24"},
		{"integer_compute_short", "compute/peak/type=int16"},
		{"integer_compute_char", "compute/peak/type=int8"},
		{"integer_compute_int8_dp", "compute/peak/type=dot8"},
	}
	latencies = []counterpart{{"dispatch", "transfer/latency"}, {"roundtrip", "latency/round_trip"}}
)

// unrepeatable lists the rows whose figure is, in some run, more than 2 % from the median of the three.
func (m measurement) unrepeatable() (rows [][]string, of int) {
	for i, row := range m.runs[0].Rows {
		if row.Repeats == 0 || row.ZeroCopy {
			continue
		}
		of++
		times := []float64{row.Seconds, m.runs[1].Rows[i].Seconds, m.runs[2].Rows[i].Seconds}
		slices.Sort(times)
		if worst := max(times[2]/times[1]-1, 1-times[0]/times[1]); worst > 0.02 {
			name := strings.TrimPrefix(row.Name, "bandwidth/")
			rows = append(rows, []string{name, fmt.Sprintf("%.1f %%", 100*worst)})
		}
	}
	return rows, of
}

// ratios compares figures of the first run with those of clpeak and CUDA, and with each other.
func (m measurement) ratios(page *render.Page) {
	var rows [][]string
	ratio := func(what string, ours, peer float64) {
		rows = append(rows, []string{what, fmt.Sprintf("%.1f / %.1f = %.3f", ours, peer, ours/peer)})
	}
	for _, c := range rates {
		if ours, peer := m.best(c.rows), m.Clpeak[c.test]; ours > 0 && peer > 0 {
			ratio(c.rows+" / clpeak "+m.Version, ours, peer)
		}
	}
	for _, c := range latencies {
		if peer := m.Clpeak[c.test]; peer > 0 {
			ratio("clpeak "+m.Version+" / "+c.rows+", in us", peer, m.microseconds(c.rows))
		}
	}
	var drifting [][]string
	if len(m.CUDA) > 0 {
		read, copied := m.best("buffer/read"), m.best("buffer/copy")
		for _, typ := range []string{"half", "bfloat16", "int8"} {
			ratio("product of "+typ+" on tensor cores / cuBLAS", m.best("compute/tensor_cores/type="+typ), m.CUDA[typ])
		}
		ratio("buffer copy at width 16 / at its best width", m.best("buffer/copy/width=16"), copied)
		ratio("buffer copy / buffer read", copied, read)
		ratio("buffer read at width 16 / at its best width", m.best("buffer/read/width=16"), read)
		ratio("RGBA float image read / buffer read", m.best("image/read/format=rgba_float"), read)
		for _, typ := range []string{"int8", "bfloat16", "float"} {
			ratio("staging of "+typ+" over warps / buffer read",
				m.best("subgroup/staging/type="+typ+"/route=warp"), read)
			ratio("staging_read of "+typ+" over warps / buffer read",
				m.best("subgroup/staging_read/type="+typ+"/route=warp"), read)
		}
		ratio("buffer copy / CUDA's device copy", copied, m.CUDA["copy"])
		ratio("transposed copy / buffer copy", m.best("tensor/copy/layout=transposed"), copied)
		ratio("striped copy / buffer copy", m.best("subgroup/copy/*/per_lane=8/placement=striped"), copied)
		ratio("RGBA float image copy / buffer copy", m.best("image/copy/format=rgba_float"), copied)
		ratio("large float slice / buffer copy", m.best("slice/type=float/shape=large"), copied)
		ratio("RGBA half image copy / buffer copy", m.best("image/copy/format=rgba_half"), copied)
		ratio("large half slice / buffer copy", m.best("slice/type=half/shape=large"), copied)
		ratio("pinned to the device / CUDA's", m.best("transfer/to_device/host=pinned"), m.CUDA["to_device"])
		ratio("pinned to the host / CUDA's", m.best("transfer/to_host/host=pinned"), m.CUDA["to_host"])
		var of int
		drifting, of = m.unrepeatable()
		rows = append(rows,
			[]string{"figures within 2 % of their median in three runs", fmt.Sprintf("%d of %d", of-len(drifting), of)})
	}
	page.Table([]string{"figure", "measured"}, rows)
	if drifting != nil {
		page.Table([]string{"not within 2 %", "largest difference"}, drifting)
	}
}

func TestBenchmarkTablesMatchTheResultFiles(t *testing.T) {
	g := NewWithT(t)
	var generated strings.Builder
	page := render.Markdown(&generated)
	for _, name := range []string{"nvidia-580", "intel-2026.2", "pocl-7.1"} {
		dir := "results/" + name
		runs, err := filepath.Glob(dir + "/run-*.jsonl")
		g.Expect(err).To(Succeed())
		set, err := record.Load(runs...)
		g.Expect(err).To(Succeed())
		defer set.Close()
		m := measurement{runs: set.Columns}
		peers, err := os.ReadFile(dir + "/peers.json")
		g.Expect(err).To(Succeed())
		g.Expect(json.Unmarshal(peers, &m)).To(Succeed())
		for _, row := range m.runs[0].Rows {
			row.Facts = nil // they would get a heading of their own, between the tables
		}
		page.Summary(m.runs[:1])
		m.ratios(page)
	}
	g.Expect(page.Flush()).To(Succeed())
	document, err := os.ReadFile("benchmark-results.md")
	g.Expect(err).To(Succeed())
	prose, _, _ := strings.Cut(string(document), marker)
	want := prose + marker + "\n" + generated.String()
	if *update {
		g.Expect(os.WriteFile("benchmark-results.md", []byte(want), 0o644)).To(Succeed())
	} else if string(document) != want {
		t.Error("benchmark-results.md is out of date: run `make benchmark-docs`")
	}
}
