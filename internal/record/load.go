package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unique"

	"clconform/internal/isolate/system"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Set is the results of some folders, a column for each device. It keeps their files open until it is closed.
type Set struct {
	Columns  []*Column
	Warnings []string // of missing shards, unfinished runs and torn lines

	files []*os.File
}

// Load reads folders, or results files. The shards of a run, and a run and a benchmark of one device and build, share a column.
func Load(paths ...string) (*Set, error) {
	s := new(Set)
	for _, path := range paths {
		if err := s.load(path); err != nil {
			s.Close()
			return nil, err
		}
	}
	for _, c := range s.Columns {
		sortRows(c.Rows)
		c.mergeExtras()
		s.warnOfShards(c, false)
		s.warnOfShards(c, true)
		s.warnOfOverlap(c)
	}
	return s, nil
}

// Close closes the files.
func (s *Set) Close() {
	for _, file := range s.files {
		_ = file.Close()
	}
}

func (s *Set) load(path string) error {
	name := path
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		name = filepath.Join(path, reports.FileName)
	}
	file, err := os.Open(name)
	if err != nil {
		return fmt.Errorf("%w: give a folder that --out made", err)
	}
	s.files = append(s.files, file)
	reader, err := reports.NewReader(file)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	run, columns, count := reader.Run, map[int]*Column{}, 0
	for _, device := range run.Devices {
		c := s.column(device, run, path)
		for _, other := range c.Runs {
			if why := shardsDiffer(other, run); why != "" && other.Bench == run.Bench {
				return fmt.Errorf("%s is a shard of another selection than shard %d/%d (%s): report them apart",
					path, other.Shard.Index, other.Shard.Count, why)
			}
		}
		columns[device.ID], c.Startup = c, cmp.Or(run.Startup[device.ID], c.Startup)
		if claims, ok := run.Claims[device.ID]; ok {
			c.Claims = append([]string{}, claims...)
		}
	}
	for {
		result, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if !result.Extra {
			count++
		}
		row := &Row{Result: result, file: file}
		row.Verdict, row.Judgement = (*reports.Baseline)(nil).Compare(result)
		if start, end := reader.Span(); result.Message != "" {
			row.Message, row.start, row.size = "", start, end-start
			row.Said, row.Harm = unique.Make(row.Said).Value(), unique.Make(row.Harm).Value()
			row.Cause, row.Symptom = unique.Make(row.Cause).Value(), unique.Make(row.Symptom).Value()
		}
		columns[result.Device].Rows = append(columns[result.Device].Rows, row)
	}
	if reader.Torn() {
		s.Warnings = append(s.Warnings, name+": the last line is cut short, and is left out")
	}
	// Only its journal tells of a campaign that was killed, or of a run that was stopped while its workers were ending.
	_, noJournal := os.Stat(filepath.Join(filepath.Dir(name), journalName))
	want, gap := run.Cases*len(run.Devices), ""
	if count < want {
		gap = fmt.Sprintf("%s: the run is unfinished, with %d of %s", name, count, plain.Count(want, "result"))
	} else if noJournal == nil {
		gap = fmt.Sprintf("%s: the run is unfinished, with %d results", name, count)
	}
	if gap != "" {
		s.Warnings = append(s.Warnings, gap)
		for _, c := range columns {
			c.Unfinished = true
		}
	}
	return nil
}

// Files lists the results files that were read.
func (s *Set) Files() (names []string) {
	for _, file := range s.files {
		names = append(names, file.Name())
	}
	return names
}

// column finds the column that a run's results for a device belong in, or adds one.
func (s *Set) column(device reports.Device, run reports.Run, path string) *Column {
	clashes := func(other reports.Run) bool {
		siblings := run.Shard.Count > 1 && other.Shard.Count == run.Shard.Count && other.Shard.Index != run.Shard.Index &&
			other.Seed == run.Seed && other.Profile == run.Profile
		return other.Bench == run.Bench && !siblings
	}
	added := NewColumn(device, run.Build)
	added.Source = filepath.Clean(path)
	for _, c := range s.Columns {
		if c.Device.Same(device) && c.Build == run.Build && !slices.ContainsFunc(c.Runs, clashes) {
			c.Runs = append(c.Runs, run)
			return c
		}
		if c.Title == added.Title {
			added.Title += fmt.Sprintf(" (%s, device %d)", path, device.ID)
		}
	}
	added.Runs, s.Columns = []reports.Run{run}, append(s.Columns, added)
	return added
}

// warnOfShards looks at the column's benchmarks, or at its other runs.
func (s *Set) warnOfShards(c *Column, bench bool) {
	present, count := map[int]bool{}, 0
	for _, run := range c.Runs {
		if run.Bench == bench {
			present[run.Shard.Index] = true
			count = max(count, run.Shard.Count)
		}
	}
	var missing []string
	for i := 1; i <= count && len(missing) < 20; i++ {
		if !present[i] {
			missing = append(missing, fmt.Sprintf("%d/%d", i, count))
		}
	}
	if missing != nil {
		c.Unfinished = c.Unfinished || len(present) > 1 // one shard alone is a run of its own
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: missing shard %s", c.Title, strings.Join(missing, ", ")))
	}
}

// warnOfOverlap notices shards that recorded no selection and were cut from different ones: what two of them share,
// they leave out elsewhere. The rows are sorted.
func (s *Set) warnOfOverlap(c *Column) {
	for i := 1; i < len(c.Rows) && len(c.Runs) > 1; i++ {
		if a, b := c.Rows[i-1], c.Rows[i]; a.Name == b.Name && a.Kind == b.Kind {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s: two shards hold %s, so they are not of one selection", c.Title, a.Name))
			return
		}
	}
}

// Attachment reads one of a loaded row's Files. It refuses a path that leads out of the run's folder, and anything
// but a plain file.
func (r *Row) Attachment(path string, limit int64) ([]byte, error) {
	if r.file == nil {
		return nil, os.ErrNotExist
	}
	root, err := os.OpenRoot(filepath.Dir(r.file.Name()))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(path, os.O_RDONLY|system.NoWait, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", path)
	}
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(content)) > limit {
		return nil, fmt.Errorf("%s is larger than %d bytes", path, limit)
	}
	return content, err
}
