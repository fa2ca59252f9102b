package render_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/reports"
)

const monday, tuesday = "2026-01-05T00:00:00Z", "2026-01-06T00:00:00Z"

// everyFigure writes a run with one benchmark of each kind, all with the given time.
func everyFigure(t *testing.T, started string, seconds float64) string {
	g, dir := NewWithT(t), t.TempDir()
	file, err := os.Create(filepath.Join(dir, reports.FileName))
	g.Expect(err).To(Succeed())
	defer file.Close()
	encoder := json.NewEncoder(file)
	run := reports.Run{
		Kind: "run", Format: 1, Profile: "quick", Bench: true, Started: started, Devices: []reports.Device{{Name: "D"}},
	}
	g.Expect(encoder.Encode(run)).To(Succeed())
	for name, figure := range map[string]reports.Figure{
		"buffer/sweep/size=16kib":   {Bytes: 4e8, GBps: 0.4 / seconds, Cached: true},
		"buffer/sweep/size=256mib":  {Bytes: 1e8, GBps: 0.1 / seconds},
		"latency/launch":            {},
		"transfer/host=mapped":      {ZeroCopy: true},
		"latency/chase/size=16kib":  {Steps: 500_000},
		"latency/chase/size=256mib": {Steps: 10_000},
		"compute/peak/type=float":   {Bytes: 1e4, Ops: 8e8},
		"compute/matrix/type=float": {Bytes: 1e7, Ops: 2e8},
	} {
		figure.Repeats = 9
		r := reports.Result{Kind: "bench", Name: "bandwidth/" + name, Status: "pass", Seconds: seconds, Figure: figure}
		g.Expect(encoder.Encode(r)).To(Succeed())
	}
	return dir
}

func TestArithmeticAndLatencyHaveTheirOwnUnits(t *testing.T) {
	dir := everyFigure(t, monday, 0.001)
	for format, want := range map[render.Format]string{
		"markdown":  `chase/size=256mib +\| +100.0 \| +ns/load`,
		"csv":       `peak/type=float,.*,800.0 Gop/s,`,
		"benchstat": `peak/type=float 9 1e\+06 ns/op 8e\+11 op/s`,
	} {
		NewWithT(t).Expect(text(t, dir, format, false)).To(MatchRegexp(want), string(format))
	}
}

func TestChartsInABrowser(t *testing.T) {
	const dots = `<script>
const drawn = [...document.querySelectorAll('.chart')];
document.title = JSON.stringify(drawn.map(chart => [...chart.querySelectorAll('circle')]
  .sort((a, b) => a.cy.baseVal.value - b.cy.baseVal.value).map(dot => dot.textContent.split(': ')[1])));
</script>`
	NewWithT(t).Expect(titleInABrowser(t, text(t, everyFigure(t, monday, 0.001), "html", false)+dots)).To(MatchJSON(
		`[["800.0 Gop/s", "200.0 Gop/s"], ["400.0 GB/s", "100.0 GB/s"], ["100.0 ns/load", "2.0 ns/load"]]`))
}

func TestTrendsInABrowser(t *testing.T) {
	const changes = `<script>
document.title = JSON.stringify({
  changes: [...document.querySelectorAll('.trend')].map(line => line.parentNode.lastChild.textContent.trim()),
  zeroCopy: $('#bench').textContent.match(/zero-copy/g).length,
});
</script>`
	g := NewWithT(t)
	set, err := record.Load(everyFigure(t, tuesday, 0.002), everyFigure(t, monday, 0.001))
	g.Expect(err).To(Succeed())
	defer set.Close()
	var page strings.Builder
	g.Expect(render.Report{Set: set}.Write(&page, "html")).To(Succeed())
	g.Expect(titleInABrowser(t, page.String()+changes)).To(MatchJSON(
		`{"changes": ["-50.0 %", "-50.0 %", "-50.0 %", "-50.0 %", "-50.0 %", "-50.0 %", "-50.0 %"], "zeroCopy": 1}`),
		"twice the time is half the speed in every unit, and a zero-copy row has none")
}
