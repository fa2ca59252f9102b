package render_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/record"
	"clconform/internal/record/baseline"
	"clconform/internal/record/render"
	"clconform/reports"
)

var update = flag.Bool("update", false, "write the golden files")

const markup = `</script><img id=injected src=x onerror="document.title='injected'">`

// saved writes a run with n sampling cases and one benchmark. Every tenth case fails, or every case if allFail is set.
func saved(t testing.TB, n int, allFail bool) string {
	g, dir := NewWithT(t), t.TempDir()
	file, err := os.Create(filepath.Join(dir, reports.FileName))
	g.Expect(err).To(Succeed())
	defer file.Close()
	var picture bytes.Buffer
	g.Expect(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 7, 5)))).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "0-seen.png"), picture.Bytes(), 0o600)).To(Succeed())
	out := bufio.NewWriter(file)
	encoder := json.NewEncoder(out)
	devices := []reports.Device{{Name: markup, Platform: "P", Driver: "1"}}
	_ = encoder.Encode(reports.Run{Kind: "run", Format: 1, Seed: 1, Profile: "full", Devices: devices})
	for i := range n {
		name := fmt.Sprintf("images/sample/shape=%d/order=o%d/type=t/filter=linear/address=a%d/coords=normalized",
			i/1000, i/10%100, i%10)
		r := reports.Result{Kind: "case", Name: name, Status: "pass", Checks: 64, Seconds: 0.25}
		if allFail || i%10 == 3 {
			r.Status, r.Cause = "fail", fmt.Sprint("wrong texel ", i%40)
			r.Wrong, r.Symptom = 3, reports.Symptom(reports.Failure{Kind: "value"})
			r.Message = r.Cause + "\nat: " + markup + strings.Repeat("\nseen: 0.123456789 (0x3dfcd6ea)", 8) +
				"\nagain: clconform run " + r.Name
		}
		if i == 3 {
			r.Files = []string{"0-seen.png", "../outside.png"}
		}
		_ = encoder.Encode(r)
	}
	_ = encoder.Encode(reports.Result{Kind: "bench", Name: "bandwidth/buffer/copy", Status: "pass", Seconds: 0.001,
		Figure: reports.Figure{Bytes: 1e9, GBps: 1000, Spread: 0.01, Repeats: 9, Config: "local 128"}})
	g.Expect(out.Flush()).To(Succeed())
	return dir
}

func write(t testing.TB, w io.Writer, dir string, format render.Format, fold bool) {
	set, err := record.Load(dir)
	NewWithT(t).Expect(err).To(Succeed())
	defer set.Close()
	NewWithT(t).Expect(render.Report{Set: set, Baseline: baseline.Options{Fold: fold}}.Write(w, format)).To(Succeed())
}

func text(t testing.TB, dir string, format render.Format, fold bool) string {
	var b strings.Builder
	write(t, &b, dir, format, fold)
	return b.String()
}

func TestGolden(t *testing.T) {
	g, dir := NewWithT(t), saved(t, 4, false)
	for _, format := range render.Formats() {
		if format == "html" {
			continue
		}
		got, golden := text(t, dir, render.Format(format), false), "testdata/"+format+".golden"
		if *update {
			g.Expect(os.WriteFile(golden, []byte(got), 0o600)).To(Succeed())
		}
		g.Expect(os.ReadFile(golden)).To(BeEquivalentTo(got), format)
	}
}

func TestTenThousandFailuresFitAScreen(t *testing.T) {
	NewWithT(t).Expect(strings.Count(text(t, saved(t, 10_000, true), "table", false), "\n")).To(BeNumerically("<=", 50))
}

func TestFoldKeepsExactlyTheFailures(t *testing.T) {
	g := NewWithT(t)
	g.Expect(text(t, saved(t, 30, true), "baseline", true)).
		To(HaveSuffix("\n\n# cause: wrong texel 0\nimages/sample,Fail\n"))
	g.Expect(text(t, saved(t, 200, false), "baseline", true)).
		To(HaveSuffix(", when address=a3\nimages/sample/*/address=a3,Fail\n"))
	few := saved(t, 10, false)
	g.Expect(text(t, few, "baseline", true)).To(Equal(text(t, few, "baseline", false)))
}

func TestAFoldedPatternNeverOverlapsAnExistingEntry(t *testing.T) {
	g := NewWithT(t)
	set, err := record.Load(saved(t, 200, false))
	g.Expect(err).To(Succeed())
	defer set.Close()
	options := baseline.Options{
		Text: "images/sample/*/address=a3,Crash\n", Fold: true,
		Catalogue: func() []string { return []string{"images/sample/untried/address=a3"} },
	}
	options.Earlier, err = reports.ReadBaseline("earlier", strings.NewReader(options.Text))
	g.Expect(err).To(Succeed())
	var text strings.Builder
	g.Expect(render.Report{Set: set, Baseline: options}.Write(&text, "baseline")).To(Succeed())
	updated, err := reports.ReadBaseline("updated", strings.NewReader(text.String()))
	g.Expect(err).To(Succeed())
	for _, row := range set.Columns[0].Rows {
		g.Expect(updated.Judge(row.Result).Unexpected()).To(BeFalse(), row.Name)
	}
}

// pageScript uses the page as a reader would, and stores what it saw in the document's title.
const pageScript = `<script>
const seen = {
  cases: $('#cases .note').textContent,
  heat: document.querySelectorAll('#heat td.fail').length,
  bars: document.querySelectorAll('.bar').length,
};
seen.verdict = $('.card strong').textContent, seen.when = $('#causes .when').textContent;
$('#show-pass').click();
seen.all = $('#cases .note').textContent;
search('shape=0/order=o0/ a3');
const item = $('#cases details');
item.open = true;
item.dispatchEvent(new Event('toggle'));
Object.assign(seen, {
  found: $('#cases .note').textContent,
  message: item.querySelector('pre').textContent.includes('<img id=injected'),
  pictures: item.querySelectorAll('img').length,
  injected: !!$('#injected'),
  nodes: document.querySelectorAll('*').length < 5000,
});
document.title = JSON.stringify(seen);
</script>`

func titleInABrowser(t *testing.T, html string) string {
	g := NewWithT(t)
	browser, err := exec.LookPath("chromium")
	testdriver.Require(t, "the browser chromium", err == nil)
	page := filepath.Join(t.TempDir(), "report.html")
	g.Expect(os.WriteFile(page, []byte(html), 0o600)).To(Succeed())
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", "file://" + page,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	dom, err := exec.CommandContext(t.Context(), browser, args...).Output()
	g.Expect(err).To(Succeed())
	_, title, _ := strings.Cut(string(dom), "<title>")
	title, _, _ = strings.Cut(title, "</title>")
	return title
}

func TestHTMLInABrowser(t *testing.T) {
	title := titleInABrowser(t, text(t, saved(t, 100_000, false), "html", false)+pageScript)
	NewWithT(t).Expect(title).To(MatchJSON(`{
		"cases": "10000 of 100001 cases", "heat": 100, "bars": 1, "all": "100001 of 100001 cases",
		"verdict": "10000 unexpected results", "when": "in images/sample when address=a3: 10000 of 10000",
		"found": "1 of 100001 cases", "message": true, "pictures": 1, "injected": false, "nodes": true}`))
}

// The goal is 10 s or less in each format.
func BenchmarkMillionLines(b *testing.B) {
	dir := saved(b, 1_000_000, false)
	for _, format := range render.Formats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				write(b, io.Discard, dir, render.Format(format), false)
			}
		})
	}
}
