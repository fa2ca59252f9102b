package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/run/exit"
	"clconform/internal/run/selection"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Plan is one `run` or `bench`: some cases on some devices.
type Plan struct {
	Header    reports.Run // its profile, shard and version; the rest is filled in
	Selection selection.Selection
	Workers   []isolate.Config // one for each device
	Settings  harness.Settings
	Expect    Expectations

	Jobs      int
	KeepGoing bool
	Out       string // a folder, or empty
	Resume    bool
	Program   []string // see Runner
}

// Run runs the cases and prints the closing tables. Its error carries the exit status.
func (p *Plan) Run(ctx context.Context, stdout, stderr io.Writer) error {
	began := time.Now()
	if err := p.keepShard(); err != nil {
		return exit.Usage.Wrap(err)
	}
	p.fillHeader(began)
	var columns []*record.Column
	gathered := map[int]*gatherer{}
	for _, config := range p.Workers {
		device := config.Device.Identity()
		expect, differences := p.Expect.For(p.Settings.Seed, device)
		for _, difference := range differences {
			fmt.Fprintln(stderr, "clconform: note:", plain.Line(difference))
		}
		g := newGatherer(device, p.Selection.Cases, expect)
		p.Header.Devices, columns, gathered[device.ID] = append(p.Header.Devices, device), append(columns, g.column), g
	}
	var folder *record.Folder
	var err error
	if p.Out != "" {
		folder, err = record.Open(p.Out, p.Header, p.Resume, func(r reports.Result) error { return gathered[r.Device].resume(r) })
		if err != nil {
			return exit.Usage.Wrap(err)
		}
		if p.Header.Shard.Count > 0 {
			err = folder.SaveShard(selection.Names(p.Selection.Cases))
		}
		if err != nil {
			return exit.CannotRun.Wrap(errors.Join(err, folder.Close(false)))
		}
	}
	for _, config := range p.Workers {
		if ctx.Err() == nil { // one dead device does not keep the others from their turn
			err = errors.Join(err, p.runOn(ctx, config, folder, gathered[config.Device.ID], stderr))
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
	verdict := p.close(render.Terminal(stdout), columns, time.Since(began), err == nil)
	if err != nil {
		return exit.CannotRun.Wrap(err)
	}
	return verdict
}

func (p *Plan) fillHeader(began time.Time) {
	selected := p.Selection.Record
	selected.Skips, selected.SYCL = p.Expect.skips.digest(), p.Settings.SYCLCompiler != ""
	h := &p.Header
	h.Kind, h.Format, h.Started = reports.KindRun, reports.Format, began.UTC().Format(time.RFC3339)
	h.Seed, h.Bench = p.Settings.Seed, p.Settings.Bench
	h.Cases, h.Selection = len(p.Selection.Cases), &selected
}

// keepShard has a resumed shard go on with the cases that it began with, which another release may have cut.
func (p *Plan) keepShard() error {
	if !p.Resume || p.Header.Shard.Count == 0 {
		return nil
	}
	shard, err := record.ReadShard(p.Out)
	if shard.FirstRelease {
		p.Selection.Cases = p.Selection.AsFirstReleased()
	} else if shard.Names != nil {
		p.Selection.Cases = p.Selection.Among(shard.Names)
	}
	return err
}

func (p *Plan) runOn(ctx context.Context, config isolate.Config, folder *record.Folder, g *gatherer, stderr io.Writer) error {
	cases := p.Selection.Cases
	if len(g.column.Rows) > 0 {
		cases = slices.DeleteFunc(slices.Clone(cases), func(c harness.Case) bool { return !g.pending[c.Name] })
		fmt.Fprintf(stderr, "%d cases have their results already\n", len(g.column.Rows))
	}
	fmt.Fprintf(stderr, "running %d cases on %v\n", len(cases), g.column.Device)
	r := &Runner{
		Worker:   config,
		Settings: p.Settings, Expect: g.expect, Folder: folder, Program: p.Program,
	}
	progress := render.NewProgress(stderr, len(cases))
	defer progress.Close()
	return r.All(ctx, cases, p.Jobs, p.KeepGoing, func(row record.Row) {
		g.add(row)
		progress.Add(row.Verdict.Unexpected())
	})
}

// close prints the tables and gives the verdict on the whole run.
func (p *Plan) close(page *render.Page, columns []*record.Column, took time.Duration, complete bool) error {
	page.Summary(columns)
	verdicts, all, skips := map[reports.Verdict]int{}, 0, 0
	for _, c := range columns {
		page.Unexpected(c, p.Expect.baseline != nil)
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
	if p.Out != "" {
		parts = append(parts, "results in "+p.Out)
	}
	page.Verdict(complete && err == nil, strings.Join(parts, ", "))
	if failed := page.Flush(); failed != nil {
		return exit.CannotRun.Wrap(failed)
	}
	return err
}
