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

// Set is the results of some folders. It has a column for each device, with a row for each result. It keeps their files
// open until it is closed.
type Set struct {
	Columns  []*Column
	Warnings []string // about missing shards, unfinished runs and incomplete lines

	files []*os.File
}

// Load reads folders or results files. The shards of a run share a column, and so do a run and a benchmark of the same
// device and build.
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
	columns, err := s.addRun(reader.Run, path)
	if err != nil {
		return err
	}
	count := 0
	for {
		result, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if !result.Extra { // an extra result belongs to no case
			count++
		}
		c := columns[result.Device]
		c.Rows = append(c.Rows, loadedRow(result, file, reader))
	}
	if reader.Torn() {
		s.Warnings = append(s.Warnings, name+": the last line is cut short, and is left out")
	}
	if warning := unfinishedWarning(name, reader.Run, count); warning != "" {
		s.Warnings = append(s.Warnings, warning)
		for _, c := range columns {
			c.Unfinished = true
		}
	}
	return nil
}

// addRun adds a run to the columns of its devices, and returns those columns by device ID.
func (s *Set) addRun(run reports.Run, path string) (map[int]*Column, error) {
	columns := map[int]*Column{}
	for _, device := range run.Devices {
		c := s.column(device, run, path)
		for _, other := range c.Runs {
			if why := shardsDiffer(other, run); why != "" && other.Bench == run.Bench {
				return nil, fmt.Errorf("%s is a shard of another selection than shard %d/%d (%s): "+
					"report them separately", path, other.Shard.Index, other.Shard.Count, why)
			}
		}
		columns[device.ID] = c
		c.Startup = cmp.Or(run.Startup[device.ID], c.Startup)
		if claims, ok := run.Claims[device.ID]; ok {
			c.Claims = append([]string{}, claims...)
		}
	}
	return columns, nil
}

// loadedRow makes the row of the result that reader has just read. To save memory, the row keeps only the position of
// its message, and shares the strings that many failures repeat.
func loadedRow(result reports.Result, file *os.File, reader *reports.Reader) *Row {
	var noBaseline *reports.Baseline
	row := &Row{Result: result, file: file}
	row.Verdict, row.Judgement = noBaseline.Compare(result)
	if result.Message == "" {
		return row
	}
	start, end := reader.Span()
	row.Message, row.start, row.size = "", start, end-start
	row.Said = unique.Make(row.Said).Value()
	row.Harm = unique.Make(row.Harm).Value()
	row.Cause = unique.Make(row.Cause).Value()
	row.Symptom = unique.Make(row.Symptom).Value()
	return row
}

// plannedResults is the number of results of a finished run, without its extra results.
func plannedResults(run reports.Run) int { return run.Cases * len(run.Devices) }

// unfinishedWarning returns a warning if the run in a results file did not finish, and otherwise "".
func unfinishedWarning(name string, run reports.Run, results int) string {
	if want := plannedResults(run); results < want {
		return fmt.Sprintf("%s: the run is unfinished, with %d of %s", name, results, plain.Count(want, "result"))
	}
	// Only the journal of started cases, which a complete run removes, reveals a fuzzer that was killed, or a run that
	// was stopped while its workers were exiting.
	if _, err := os.Stat(filepath.Join(filepath.Dir(name), journalName)); err == nil {
		return fmt.Sprintf("%s: the run is unfinished, with %d results", name, results)
	}
	return ""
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
		siblings := run.Shard.Count > 1 &&
			other.Shard.Count == run.Shard.Count && other.Shard.Index != run.Shard.Index &&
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
	added.Runs = []reports.Run{run}
	s.Columns = append(s.Columns, added)
	return added
}

// warnOfShards warns about missing shards, either of the column's benchmarks or of its other runs.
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
		c.Unfinished = c.Unfinished || len(present) > 1 // a single shard counts as a complete run
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: missing shard %s", c.Title, strings.Join(missing, ", ")))
	}
}

// warnOfOverlap warns if two shards contain the same case. That happens when shards that recorded no selection come
// from different selections, and it means that other cases are missing. The rows must be sorted.
func (s *Set) warnOfOverlap(c *Column) {
	for i := 1; i < len(c.Rows) && len(c.Runs) > 1; i++ {
		if a, b := c.Rows[i-1], c.Rows[i]; a.Name == b.Name && a.Kind == b.Kind {
			s.Warnings = append(s.Warnings,
				fmt.Sprintf("%s: two shards contain %s, so they come from different selections", c.Title, a.Name))
			return
		}
	}
}

// Attachment reads one of the Files of a loaded row. It refuses a path that leads out of the run's folder, and anything
// that is not a regular file.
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
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(content)) > limit {
		return nil, fmt.Errorf("%s is larger than %d bytes", path, limit)
	}
	return content, err
}
