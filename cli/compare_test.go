package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"clconform/reports"
)

// savedRun writes n results in random order. Every result whose number is a multiple of every fails.
func savedRun(b *testing.B, n, every int) string {
	g, dir := NewWithT(b), b.TempDir()
	file, err := os.Create(filepath.Join(dir, reports.FileName))
	g.Expect(err).To(Succeed())
	defer file.Close()
	out := bufio.NewWriter(file)
	encoder := json.NewEncoder(out)
	run := reports.Run{Kind: reports.KindRun, Format: 1, Devices: []reports.Device{{Name: "GPU"}}}
	g.Expect(encoder.Encode(run)).To(Succeed())
	for _, i := range rand.Perm(n) {
		r := reports.Result{Kind: reports.KindCase, Status: reports.Pass, Checks: 64, Seconds: 0.25}
		r.Name = fmt.Sprintf("images/sample/shape=%d/order=o%d/type=t/filter=linear/address=a%d/coords=normalized",
			i/1000, i/10%100, i%10)
		if i%every == 0 {
			r.Status, r.Cause = reports.Fail, fmt.Sprint("wrong texel ", i%40)
			r.Message = r.Cause + strings.Repeat("\nseen: 0.123456789 (0x3dfcd6ea)", 10) +
				"\nagain: clconform run " + r.Name
		}
		_ = encoder.Encode(r) // Flush returns the error
	}
	g.Expect(out.Flush()).To(Succeed())
	return dir
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	NewWithT(b).Expect(syscall.Getrusage(syscall.RUSAGE_SELF, &usage)).To(Succeed())
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// The goal is 15 s of CPU or less.
func BenchmarkCompareAMillion(b *testing.B) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for name, every := range map[string]int{"a tenth fail": 10, "all fail": 1} {
		b.Run(name, func(b *testing.B) {
			dirs := []string{savedRun(b, 1_000_000, every), savedRun(b, 1_000_000, every)}
			before := cpuTime(b)
			for b.Loop() {
				cmd := new(app).compareCommand()
				cmd.SetArgs(dirs)
				cmd.SetOut(io.Discard)
				NewWithT(b).Expect(cmd.Execute()).To(Succeed())
			}
			b.ReportMetric((cpuTime(b)-before).Seconds()/float64(b.N), "cpu-s/op")
		})
	}
}
