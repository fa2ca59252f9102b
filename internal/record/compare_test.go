package record

import (
	"slices"
	"testing"

	"clconform/reports"
)

func TestCompare(t *testing.T) {
	is := func(s reports.Status) *Row { return &Row{Result: reports.Result{Name: "a/b", Status: s}} }
	skips := func(why string) *Row {
		return &Row{Result: reports.Result{Name: "a/b", Status: reports.Skip, Cause: why}}
	}
	moves := func(gbps, spread float64) *Row {
		row := is(reports.Pass)
		row.GBps, row.Spread = gbps, spread
		return row
	}
	transfers := func(gbps float64) *Row {
		row := moves(gbps, 0.01)
		row.HostBound, row.Bytes = true, 1<<20
		return row
	}
	launches := func(seconds float64) *Row {
		row := is(reports.Pass)
		row.HostBound, row.Seconds, row.Repeats = true, seconds, 100
		return row
	}
	set := func(row *Row) *Set {
		c := new(Column)
		if row != nil {
			c.Rows = []*Row{row}
		}
		return &Set{Columns: []*Column{c}}
	}
	hostSkip, userSkip, warned := skips("there is no SYCL compiler"), skips(reports.SkippedByUser), is("warn")
	hostSkip.HostLacks, warned.SecondTry = hostSkip.Cause, reports.Warn
	for i, c := range []struct {
		old, now *Row
		want     string
	}{
		{is("pass"), is("fail"), "broke"}, {is("warn"), is("timeout"), "broke"},
		{is("pass"), is("skip"), "lost"}, {is("pass"), nil, "lost"}, {is("fail"), is("skip"), "lost"},
		{is("fail"), is("crash"), "differs"}, {is("pass"), warned, "warns"}, {is("pass"), is("warn"), "other"},
		{nil, is("crash"), "newly run"}, {is("error"), is("fail"), "newly run"}, {hostSkip, is("fail"), "newly run"},
		{skips(reports.NotClaimed + "cl_khr_fp16"), is("fail"), "newly claimed"}, {is("skip"), is("pass"), "added"},
		{is("pass"), skips(reports.NotClaimed + "to be without cl_exp_tensor"), "other"},
		{is("pass"), hostSkip, "untested"}, {is("pass"), userSkip, "deselected"},
		{is("fail"), is("pass"), "fix"}, {nil, is("pass"), "added"}, {is("fail"), is("fail"), "same"},
		{moves(100, 0.01), moves(90, 0.01), "slower"}, {moves(100, 0.01), moves(110, 0.01), "faster"},
		{moves(100, 0.01), moves(96, 0.01), "same"}, {moves(100, 0.06), moves(90, 0.06), "same"},
		{transfers(100), transfers(97), "same"}, {moves(100, 0.01), transfers(80), "unsure"},
		{transfers(100), transfers(50), "slower"},
		{launches(6e-6), launches(13e-6), "unsure"}, {launches(6e-6), launches(30e-6), "slower"},
	} {
		all, err := Compare(set(c.old), set(c.now), defaults)
		if err != nil {
			t.Fatal(err)
		}
		got := all[0]
		counts := map[string]int{
			"slower": len(got.Slower), "faster": len(got.Faster), "unsure": len(got.Uncertain),
			"same": got.Same, "added": got.Added, "deselected": got.Deselected,
		}
		for word, change := range map[string]reports.Change{
			"broke": reports.Broke, "differs": reports.Differs, "warns": reports.Warns, "lost": reports.Lost,
			"newly run": reports.NewlyRun, "newly claimed": reports.NewlyClaimed,
			"untested": reports.HostSkipped, "fix": reports.Improved, "other": reports.Other,
		} {
			counts[word] = len(got.Changes[change])
		}
		worse := []string{"broke", "differs", "warns", "lost", "newly run", "newly claimed", "slower"}
		if counts[c.want] != 1 || got.Regressed() != slices.Contains(worse, c.want) {
			t.Errorf("pair %d: got %v, want %s", i, counts, c.want)
		}
	}
}

var defaults = Options{Threshold: Threshold{3, 5, 40, 65}}

func TestADeviceThatIsOnlyInTheNewRunIsCompared(t *testing.T) {
	column := func(name string, s reports.Status) *Column {
		row := &Row{Result: reports.Result{Name: "a/b", Status: s}}
		return &Column{Device: reports.Device{Name: name}, Rows: []*Row{row}}
	}
	old := &Set{Columns: []*Column{column("first", reports.Pass)}}
	now := &Set{Columns: []*Column{column("second", reports.Fail), column("first", reports.Pass)}}
	all, err := Compare(old, now, defaults)
	if err != nil || len(all) != 2 || all[0].Regressed() || !all[1].Regressed() {
		t.Errorf("got %v, %v", all, err)
	}
}

func TestRowsPairByKindAndNameInAnyOrder(t *testing.T) {
	row := func(kind reports.Kind, name string) *Row { return &Row{Result: reports.Result{Kind: kind, Name: name}} }
	old := []*Row{row("case", "a"), row("case", "c"), row("case", "d"), row("bench", "z"), row("bench", "c")}
	now := []*Row{row("case", "a"), row("case", "b"), row("case", "d"), row("bench", "c"), row("bench", "z")}
	partners, added := pair(old, now)
	if !slices.Equal(partners, []*Row{now[0], nil, now[2], now[4], now[3]}) || !slices.Equal(added, now[1:2]) {
		t.Errorf("got the partners %v and the added rows %v, out of %v", partners, added, now)
	}
}
