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
	"clconform/internal/run/pool"
	"clconform/internal/run/selection"
	"clconform/internal/sycl"
	"clconform/internal/text/plain"
	"clconform/internal/userfile/referee"
	"clconform/reports"
)

// Plan describes one `run` or `bench` command: which cases to run on which devices.
type Plan struct {
	Header    reports.Run // the caller sets the profile, shard and version; Run fills in the rest
	Suite     harness.Suite
	Selection selection.Selection
	Workers   []isolate.Config // one for each device
	Settings  harness.Settings
	Expect    Expectations
	Referee   *referee.Referee // nil without a reference

	Debug          isolate.Debug
	EarlierRounds  int // how many rounds of benchmarks come before the last
	HostRounds     int // how many rounds the host-bound benchmarks get if EarlierRounds is 0
	Jobs           int // how many workers run at once, or 0 for the default
	KeepGoing      bool
	All            bool     // list every bug and case
	Bisect         bool     // give the verdict that `git bisect run` needs
	Out            string   // a folder, or empty
	Resume         bool     // continue the run that is in Out
	Program, Files []string // see Runner
}

// Run runs the cases and prints the closing tables. Its error carries the exit status.
func (p *Plan) Run(ctx context.Context, stdout, stderr io.Writer) error {
	began := time.Now()
	if err := p.restoreShard(); err != nil {
		return exit.Usage.Wrap(err)
	}
	p.fillHeader(began)
	collectors, err := p.collectors(stderr)
	if err != nil {
		return err
	}
	for _, config := range p.Workers {
		if err := TryBuild(ctx, config, p.Settings, stderr); err != nil {
			return err
		}
	}
	folder, err := p.openFolder(collectors)
	if err != nil {
		return err
	}
	var columns []*record.Column
	for i, config := range p.Workers {
		columns = append(columns, collectors[i].column)
		if ctx.Err() == nil { // a device that fails does not stop the others
			err = errors.Join(err, p.runOn(ctx, config, folder, collectors[i], stderr))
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
	verdict := p.printSummary(render.Terminal(stdout), columns, time.Since(began), err == nil)
	if p.Bisect && ctx.Err() == nil && exit.Of(verdict) == exit.Unexpected {
		return verdict // a driver that crashes in every case is bad, although the run stopped early
	}
	return cmp.Or(exit.CannotRun.Wrap(err), verdict)
}

// collectors makes a collector for each device. A collector judges the results of its device and keeps them.
func (p *Plan) collectors(stderr io.Writer) (collectors []*collector, err error) {
	for _, device := range p.Header.Devices {
		expect, err := p.Expect.For(p.Header, device, stderr)
		if err != nil {
			return nil, err
		}
		column := record.NewColumn(device, p.Header.Build)
		column.Runs, column.Startup = []reports.Run{p.Header}, p.Header.Startup[device.ID]
		collectors = append(collectors, newCollector(column, p.Selection.Cases, expect))
	}
	return collectors, nil
}

// openFolder opens the results folder, or returns nil if results are not saved. When a run is resumed, it passes the
// saved results to the collectors.
func (p *Plan) openFolder(collectors []*collector) (*record.Folder, error) {
	if p.Out == "" {
		return nil, nil
	}
	folder, err := record.Open(p.Out, p.Header, p.Resume, func(r reports.Result) error {
		i := slices.IndexFunc(p.Header.Devices, func(d reports.Device) bool { return d.ID == r.Device })
		return collectors[i].resume(r)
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
	h.Reference = p.Referee.Name()
	isSYCL := func(c harness.Case) bool { return slices.Contains(c.Labels, harness.SYCL) }
	if slices.ContainsFunc(p.Selection.Cases, isSYCL) {
		file := cmp.Or(p.Settings.SYCLCompiler, sycl.DefaultCompiler)
		if compiler, err := sycl.Find(file, p.Settings.SYCLFlags); err == nil {
			h.SYCL, h.SYCLFlags = compiler.Title, p.Settings.SYCLFlags
		}
	}
	h.Claims, h.Startup = map[int][]string{}, map[int]string{}
	for _, config := range p.Workers {
		h.Devices = append(h.Devices, config.Device.Identity())
		h.Layers = cmp.Or(h.Layers, config.Device.Layers())
		h.Claims[config.Device.ID] = config.Device.Claims()
		if config.Device.Startup != "" {
			h.Startup[config.Device.ID] = config.Device.Startup
		}
	}
}

// runOn runs, on one device, the selected cases that have no result yet.
func (p *Plan) runOn(
	ctx context.Context, config isolate.Config, folder *record.Folder, g *collector, stderr io.Writer,
) error {
	cases := p.Selection.Cases
	if len(g.column.Rows) > 0 {
		cases = slices.DeleteFunc(slices.Clone(cases), func(c harness.Case) bool { return !g.pending[c.Name] })
		fmt.Fprintf(stderr, "found the results of %s\n", plain.Count(len(g.column.Rows), "case"))
	}
	fmt.Fprintf(stderr, "running %s on %v\n", plain.Count(len(cases), "case"), g.column.Heading())
	config.Debug = p.Debug
	if p.Debug.Wrap != "" {
		stderr = io.Discard // the wrapper uses the terminal
	}
	r := &Runner{
		Worker: config.Shared(), Settings: p.Settings, Expect: g.expect, Suite: p.Suite,
		Folder: folder, Program: p.Program, Files: p.Files, Referee: p.Referee,
	}
	for _, row := range g.column.Rows {
		if row.Extra {
			r.reserveExtra(row.Name)
		}
	}
	r.rounds.postponing = p.HostRounds > 1
	if err := p.runRounds(ctx, r, cases, p.EarlierRounds, g, stderr); err != nil {
		return err
	}
	if hostBound := r.rounds.postponed; hostBound != nil {
		r.rounds.postponing = false
		fmt.Fprintf(stderr, "measuring %s %d more times\n",
			plain.Count(len(hostBound), "host-bound row"), p.HostRounds-1)
		// The first round has been measured, and runRounds adds the last.
		if err := p.runRounds(ctx, r, hostBound, p.HostRounds-2, g, stderr); err != nil {
			return err
		}
	}
	for _, name := range g.column.FixedExtras(g.expect.baseline.Record()) {
		rows, err := r.confirmFixedExtra(ctx, name)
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

// runRounds runs the cases earlierRounds times without reporting them, and then once more for their results.
func (p *Plan) runRounds(
	ctx context.Context, r *Runner, cases []harness.Case, earlierRounds int, g *collector, stderr io.Writer,
) error {
	progress := render.NewProgress(stderr, (earlierRounds+1)*len(cases), r.Worker.Timeout)
	defer progress.Close()
	r.begin = progress.Begin
	if err := r.measureRounds(ctx, cases, earlierRounds, func() { progress.Add(false) }); err != nil {
		return err
	}
	jobs := cmp.Or(p.Jobs, pool.JobsFor(r.Worker.Device))
	return r.All(ctx, cases, jobs, p.KeepGoing, func(row record.Row) {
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
