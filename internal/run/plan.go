package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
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
	Suite     harness.Suite
	Selection selection.Selection
	Workers   []isolate.Config // one for each device
	Settings  harness.Settings
	Expect    Expectations

	Debug          isolate.Debug
	Rehearsals     int // the rounds of benchmarks before the last
	HostRounds     int // if there are no such rounds, how many those rows get that are host-bound
	Jobs           int
	KeepGoing      bool
	All            bool   // list every bug and case
	Bisect         bool   // give the verdict that `git bisect run` needs
	Out            string // a folder, or empty
	Resume         bool
	Program, Files []string // see Runner
}

// Run runs the cases and prints the closing tables. Its error carries the exit status.
func (p *Plan) Run(ctx context.Context, stdout, stderr io.Writer) error {
	began := time.Now()
	if err := p.restoreShard(); err != nil {
		return exit.Usage.Wrap(err)
	}
	p.fillHeader(began)
	gatherers, err := p.gatherers(stderr)
	if err != nil {
		return err
	}
	for _, config := range p.Workers {
		if err := TryBuild(ctx, config, p.Settings, stderr); err != nil {
			return err
		}
	}
	folder, err := p.openFolder(gatherers)
	if err != nil {
		return err
	}
	var columns []*record.Column
	for i, config := range p.Workers {
		columns = append(columns, gatherers[i].column)
		if ctx.Err() == nil { // one dead device does not keep the others from their turn
			err = errors.Join(err, p.runOn(ctx, config, folder, gatherers[i], stderr))
		}
	}
	if folder != nil {
		err = errors.Join(err, folder.Close(err == nil && ctx.Err() == nil))
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if err != nil && len(columns) == 1 && len(columns[0].Rows) == 0 {
		return exit.CannotRun.Wrap(err) // there is nothing to show
	}
	verdict := p.conclude(render.Terminal(stdout), columns, time.Since(began), err == nil)
	if p.Bisect && ctx.Err() == nil && exit.Of(verdict) == exit.Unexpected {
		return verdict // a driver that dies in every case is bad, though the run has ended early
	}
	return cmp.Or(exit.CannotRun.Wrap(err), verdict)
}

// gatherers makes one for each device.
func (p *Plan) gatherers(stderr io.Writer) (gatherers []*gatherer, err error) {
	for _, device := range p.Header.Devices {
		expect, err := p.Expect.For(p.Header, device, stderr)
		if err != nil {
			return nil, err
		}
		column := record.NewColumn(device, p.Header.Build)
		column.Startup = p.Header.Startup[device.ID]
		gatherers = append(gatherers, newGatherer(column, p.Selection.Cases, expect))
	}
	return gatherers, nil
}

// openFolder gives nil if results are not to be saved. It hands those of a resumed run to their gatherers.
func (p *Plan) openFolder(gatherers []*gatherer) (*record.Folder, error) {
	if p.Out == "" {
		return nil, nil
	}
	folder, err := record.Open(p.Out, p.Header, p.Resume, func(r reports.Result) error {
		i := slices.IndexFunc(p.Header.Devices, func(d reports.Device) bool { return d.ID == r.Device })
		return gatherers[i].resume(r)
	})
	if err != nil || p.Header.Shard.Count == 0 {
		return folder, exit.Usage.Wrap(err)
	}
	if err := folder.SaveShard(selection.Names(p.Selection.Cases)); err != nil {
		return nil, exit.CannotRun.Wrap(errors.Join(err, folder.Close(false)))
	}
	return folder, nil
}

func (p *Plan) fillHeader(began time.Time) {
	selected := p.Selection.Record
	selected.Skips, selected.SYCL = p.Expect.skips.digest(), p.Settings.SYCLCompiler != ""
	h := &p.Header
	h.Kind, h.Format, h.Started = reports.KindRun, reports.Format, began.UTC().Format(time.RFC3339)
	h.Seed, h.Bench, h.Build = p.Settings.Seed, p.Settings.Bench, BuildOf(p.Settings)
	h.Cases, h.Selection = len(p.Selection.Cases), &selected
	h.Layers = isolate.Layers()
	h.Claims, h.Startup = map[int][]string{}, map[int]string{}
	for _, config := range p.Workers {
		h.Devices, h.Claims[config.Device.ID] = append(h.Devices, config.Device.Identity()), config.Device.Claims()
		if config.Device.Startup != "" {
			h.Startup[config.Device.ID] = config.Device.Startup
		}
	}
}

func (p *Plan) runOn(ctx context.Context, config isolate.Config, folder *record.Folder, g *gatherer, stderr io.Writer) error {
	cases := p.Selection.Cases
	if len(g.column.Rows) > 0 {
		cases = slices.DeleteFunc(slices.Clone(cases), func(c harness.Case) bool { return !g.pending[c.Name] })
		fmt.Fprintf(stderr, "found the results of %s\n", plain.Count(len(g.column.Rows), "case"))
	}
	fmt.Fprintf(stderr, "running %s on %v\n", plain.Count(len(cases), "case"), g.column.Heading())
	if config.Debug = p.Debug; p.Debug.Wrap != "" {
		stderr = io.Discard // the terminal is the wrapper's
	}
	r := &Runner{
		Worker: config.Shared(), Settings: p.Settings, Expect: g.expect, Suite: p.Suite,
		Folder: folder, Program: p.Program, Files: p.Files,
	}
	for _, row := range g.column.Rows {
		if row.Extra {
			r.claim(row.Name)
		}
	}
	r.rounds.postponing = p.HostRounds > 1
	if err := p.runRounds(ctx, r, cases, p.Rehearsals, g, stderr); err != nil {
		return err
	}
	if hostBound := r.rounds.postponed; hostBound != nil {
		r.rounds.postponing = false
		fmt.Fprintf(stderr, "measuring %s %d more times\n", plain.Count(len(hostBound), "host-bound row"), p.HostRounds-1)
		if err := p.runRounds(ctx, r, hostBound, p.HostRounds-2, g, stderr); err != nil {
			return err
		}
	}
	for _, name := range g.column.FixedExtras(g.expect.baseline.Record()) {
		rows, err := r.tryFixedAgain(ctx, name)
		for _, row := range rows {
			g.add(row)
		}
		if err != nil {
			return err
		}
	}
	g.expect.AddFixed(g.column)
	return nil
}

// runRounds runs cases for their results, after so many rehearsals.
func (p *Plan) runRounds(
	ctx context.Context, r *Runner, cases []harness.Case, rehearsals int, g *gatherer, stderr io.Writer,
) error {
	progress := render.NewProgress(stderr, (rehearsals+1)*len(cases), r.Worker.Timeout)
	defer progress.Close()
	r.begin = progress.Begin
	if err := r.rehearse(ctx, cases, rehearsals, func() { progress.Add(false) }); err != nil {
		return err
	}
	return r.All(ctx, cases, p.Jobs, p.KeepGoing, func(row record.Row) {
		g.add(row)
		if !row.Extra {
			progress.Add(row.Verdict.Unexpected())
		}
	})
}

// restoreShard makes a resumed shard continue with the cases that it began with. The release that started it may have
// divided the cases differently.
func (p *Plan) restoreShard() error {
	if !p.Resume || p.Header.Shard.Count == 0 {
		return nil
	}
	names, err := record.ReadShard(p.Out)
	if len(names) > 0 {
		p.Selection.Cases = p.Selection.Among(names)
	}
	return err
}
