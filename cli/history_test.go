package cli

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/perf/benchfmt"

	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

func TestAHistoryOfBenchmarks(t *testing.T) {
	const row = "bandwidth/buffer/sweep/size=16kib"
	u := newUser(t, testdriver.PoCL)
	measure := []string{"bench", row, "--no-tune", "--row-time", "10ms", "--repeats", "3", "--out"}
	for _, dir := range []string{"monday", "tuesday"} {
		u.clconform(0, append(measure, dir)...)
	}
	u.Expect(u.results("monday")[row].Rounds).To(HaveLen(3))
	u.Expect(u.clconform(0, "report", "monday", "tuesday")).To(MatchRegexp(`benchmark +unit .*, monday .*, tuesday`))
	u.clconform(0, "compare", "monday", "tuesday", "--", "tuesday", "monday")
	u.Expect(u.clconform(2, "compare", "monday", "tuesday", "monday")).To(ContainSubstring("put -- between"))
	u.Expect(u.clconform(2, "bench", "--repeats", "0")).To(ContainSubstring("from 1 to"))

	report := u.clconform(0, "report", "monday", "--format", "benchstat")
	reader, lines := benchfmt.NewReader(strings.NewReader(report), ""), 0
	for ; reader.Scan(); lines++ {
		u.Expect(reader.Result()).To(HaveField("Values", HaveLen(2)))
	}
	u.Expect(lines).To(Equal(3))

	const transfer = "bandwidth/transfer/to_device/host=pageable"
	u.clconform(0, "bench", row, transfer, "--no-tune", "--row-time", "10ms", "--out", "default")
	u.Expect(u.results("default")[row].Rounds).To(BeEmpty())
	u.Expect(u.results("default")[transfer].Rounds).To(HaveLen(hostRounds))

	u.hostile("clFinish", "refuse", "HOSTILE_ONCE=1").clconform(1, append(measure, "once")...)
	u.Expect(u.results("once")[row].Status).To(Equal(reports.Fail), "a fault in the first round alone")
}
