package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"clconform/harness"
	"clconform/internal/exit"
	"clconform/internal/plain"
	"clconform/internal/render"
	"clconform/internal/results"
	"clconform/internal/selection"
	"clconform/internal/supervisor"
	"clconform/reports"
)

// Target is a device, and the flags that choose it again.
type Target struct {
	Device supervisor.Device
	Flags  []string
}

// Session is one `run` or `bench`: some cases on some devices.
type Session struct {
	Header    reports.Run // its profile, shard and version; the rest is filled in
	Selection selection.Selection
	Targets   []Target
	Settings  harness.Settings
	Expect    Expectations

	Jobs      int
	Timeout   time.Duration
	KeepGoing bool
	Out       string // a folder, or empty
	Resume    bool
}

// Run runs the cases and prints the closing tables. Its error carries the exit status.
func (s *Session) Run(ctx context.Context, stdout, stderr io.Writer) error {
	began := time.Now()
	if err := s.keepShard(); err != nil {
		return exit.Usage.Wrap(err)
	}
	s.fillHeader(began)
	var columns []*results.Column
	gathered := map[int]*gatherer{}
	for _, target := range s.Targets {
		device := target.Device.Identity()
		expect, differences := s.Expect.For(s.Settings.Seed, device)
		for _, difference := range differences {
			fmt.Fprintln(stderr, "clconform: note:", plain.Line(difference))
		}
		g := newGatherer(device, s.Selection.Cases, expect)
		s.Header.Devices, columns, gathered[device.ID] = append(s.Header.Devices, device), append(columns, g.column), g
	}
	var folder *results.Folder
	var err error
	if s.Out != "" {
		folder, err = results.Open(s.Out, s.Header, s.Resume, func(r reports.Result) error { return gathered[r.Device].resume(r) })
		if err != nil {
			return exit.Usage.Wrap(err)
		}
		if s.Header.Shard.Count > 0 {
			err = folder.SaveShard(selection.Names(s.Selection.Cases))
		}
		if err != nil {
			return exit.CannotRun.Wrap(errors.Join(err, folder.Close(false)))
		}
	}
	for _, target := range s.Targets {
		if ctx.Err() == nil { // one dead device does not keep the others from their turn
			err = errors.Join(err, s.runOn(ctx, target, folder, gathered[target.Device.ID], stderr))
		}
	}
	if folder != nil {
		err = errors.Join(err, folder.Close(err == nil && ctx.Err() == nil))
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil && ctx.Err() == nil && len(columns) == 1 && len(columns[0].Rows) == 0 {
		return exit.CannotRun.Wrap(err)
	}
	verdict := s.close(render.Terminal(stdout), columns, time.Since(began), err == nil)
	if err != nil {
		return exit.CannotRun.Wrap(err)
	}
	return verdict
}

func (s *Session) fillHeader(began time.Time) {
	selected := s.Selection.Record
	selected.Skips, selected.SYCL = s.Expect.skips.digest(), s.Settings.SYCLCompiler != ""
	h := &s.Header
	h.Kind, h.Format, h.Started = reports.KindRun, reports.Format, began.UTC().Format(time.RFC3339)
	h.Seed, h.Bench = s.Settings.Seed, s.Settings.Bench
	h.Cases, h.Selection = len(s.Selection.Cases), &selected
}

// keepShard has a resumed shard go on with the cases that it began with, which another release may have cut.
func (s *Session) keepShard() error {
	if !s.Resume || s.Header.Shard.Count == 0 {
		return nil
	}
	shard, err := results.ReadShard(s.Out)
	if shard.FirstRelease {
		s.Selection.Cases = s.Selection.AsFirstReleased()
	} else if shard.Names != nil {
		s.Selection.Cases = s.Selection.Among(shard.Names)
	}
	return err
}

func (s *Session) runOn(ctx context.Context, target Target, folder *results.Folder, g *gatherer, stderr io.Writer) error {
	cases := s.Selection.Cases
	if len(g.column.Rows) > 0 {
		cases = slices.DeleteFunc(slices.Clone(cases), func(c harness.Case) bool { return !g.pending[c.Name] })
		fmt.Fprintf(stderr, "%d cases have their results already\n", len(g.column.Rows))
	}
	fmt.Fprintf(stderr, "running %d cases on %v\n", len(cases), g.column.Device)
	r := &Runner{
		Worker:   supervisor.Config{Device: target.Device, Timeout: s.Timeout},
		Settings: s.Settings, Expect: g.expect, Folder: folder, Flags: target.Flags,
	}
	progress := render.NewProgress(stderr, len(cases))
	defer progress.Close()
	return r.All(ctx, cases, s.Jobs, s.KeepGoing, func(row results.Row) {
		g.add(row)
		progress.Add(row.Verdict.Unexpected())
	})
}

// close prints the tables and gives the verdict on the whole run.
func (s *Session) close(page *render.Page, columns []*results.Column, took time.Duration, complete bool) error {
	page.Summary(columns)
	verdicts, all, skips := map[reports.Verdict]int{}, 0, 0
	for _, c := range columns {
		page.Unexpected(c, s.Expect.baseline != nil)
		for _, r := range c.Rows {
			verdicts[r.Verdict]++
			all++
			if r.Status == reports.Skip {
				skips++
			}
		}
	}
	unexpected := verdicts[reports.NewFailure] + verdicts[reports.Fixed] + verdicts[reports.Changed]
	parts := []string{fmt.Sprintf("%d cases in %.1f s", all, took.Seconds()), fmt.Sprintf("%d unexpected", unexpected)}
	if n := verdicts[reports.Known]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d known", n))
	}
	var err error
	switch {
	case !complete:
		parts = append(parts, "unfinished")
	case verdicts[reports.Broken] > 0:
		err = exit.CannotRun.Wrap(fmt.Errorf("%d cases met a fault in clconform itself, not in the driver: please report it", verdicts[reports.Broken]))
	case skips == all && verdicts[reports.Changed] == 0: // else a feature has gone, which is a verdict
		err = exit.CannotRun.Wrap(errors.New("every selected case was skipped: choose other cases or another device"))
	case unexpected > 0:
		err = exit.Unexpected
	}
	if s.Out != "" {
		parts = append(parts, "results in "+s.Out)
	}
	page.Verdict(complete && err == nil, strings.Join(parts, ", "))
	if failed := page.Flush(); failed != nil {
		return exit.CannotRun.Wrap(failed)
	}
	return err
}

// gatherer fills a column with the results of the selected cases.
type gatherer struct {
	column  *results.Column
	expect  Expectations
	pending map[string]bool
	told    map[story]bool
}

// story is what results have in common when the closing table needs the message of only one of them.
type story struct {
	status       reports.Status
	verdict      reports.Verdict
	suite, cause string
}

func newGatherer(device reports.Device, cases []harness.Case, expect Expectations) *gatherer {
	g := &gatherer{column: results.NewColumn(device), expect: expect, pending: make(map[string]bool, len(cases)), told: map[story]bool{}}
	for _, c := range cases {
		g.pending[c.Name] = true
	}
	return g
}

// resume takes an earlier result. A folder that recorded no selection may hold results from outside this one, and
// they count in the verdict like the others.
func (g *gatherer) resume(r reports.Result) error {
	if r.Cause == skippedByUser && !g.expect.skips.match(r.Name) {
		return fmt.Errorf("it was run with a --skips file that lists %s: use the same, or give --out another folder", r.Name)
	}
	g.add(g.expect.row(r))
	return nil
}

func (g *gatherer) add(row results.Row) {
	delete(g.pending, row.Name)
	suite, _, _ := strings.Cut(row.Name, "/")
	s := story{row.Status, row.Verdict, suite, row.Cause}
	if g.told[s] {
		row.Message = ""
	}
	g.told[s] = true
	g.column.Rows = append(g.column.Rows, &row)
}
