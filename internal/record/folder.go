// Package record writes the results folder of a run, and loads such folders for reports and comparisons.
//
// A loaded [Set] has a [Column] for each device, and a column has a [Row] for each result. For a summary, the rows are
// grouped in three steps: into a [Cause] by their text, into a [Fault] by the parameters that fail, and into a [Bug] by
// what probably needs one fix.
package record

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"clconform/internal/text/pattern"
	"clconform/reports"
)

// journalName is the file that tells a resumed run which cases were running when a run died. It has a "+" line for each
// case that started, and a "-" line for each case that was abandoned in an orderly way. It is removed when the run is
// complete.
const journalName = "started.log"

// Folder is a run's folder, locked for writing. It is safe for concurrent use.
type Folder struct {
	dir        string
	header     []byte // the first line
	lock       *flock.Flock
	unfinished map[string]int // by journal entry: how often it was started and did not finish
	earlier    int64          // the length of the journal that earlier runs left
	syncUntil  time.Time      // until this time, the journal is synced after every start

	mu            sync.Mutex
	file, journal *os.File
	size          int64
	synced        time.Time // when the file was last flushed to disk
}

// Open starts a run in dir. If resume is set, it continues the run that is already there, and calls earlier with each
// saved result. An error from earlier stops it.
func Open(dir string, run reports.Run, resume bool, earlier func(reports.Result) error) (f *Folder, err error) {
	f = &Folder{dir: dir, lock: flock.New(filepath.Join(dir, lockName)), unfinished: map[string]int{}}
	f.header, err = encodeLine(run)
	if err != nil {
		return nil, err
	}
	if err := checkNoForeignFiles(dir); err != nil {
		return nil, err
	}
	err = os.MkdirAll(dir, 0o777)
	if err == nil {
		f.file, err = os.OpenFile(filepath.Join(dir, reports.FileName), os.O_RDWR|os.O_CREATE, 0o666)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to the folder %s (%w): give --out another", dir, err)
	}
	if err := f.lockAndOpen(run, resume, earlier); err != nil {
		_, _ = f.file.Close(), f.unlock()
		return nil, err
	}
	return f, nil
}

// IsRunFile reports whether a run keeps a file of that name in its folder.
func IsRunFile(name string) bool {
	return name == reports.FileName || name == journalName || name == shardName
}

// checkNoForeignFiles prevents a new run from overwriting a user's file that happens to have the name of one of ours.
func checkNoForeignFiles(dir string) error {
	if info, err := os.Stat(filepath.Join(dir, reports.FileName)); err == nil && info.Size() > 0 {
		return nil
	}
	for _, name := range []string{journalName, shardName} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s has a file %s, which a run would overwrite: give --out another folder", dir, name)
		}
	}
	return nil
}

func (f *Folder) lockAndOpen(run reports.Run, resume bool, earlier func(reports.Result) error) error {
	// If the file system does not support locks, run without one.
	if locked, err := f.lock.TryLock(); !locked && err == nil {
		return fmt.Errorf("another run is writing to %s: wait for it, or give --out another folder", f.dir)
	}
	info, err := f.file.Stat()
	mode := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	switch {
	case err != nil:
	case info.Size() == 0:
		mode |= os.O_TRUNC
		err = errors.Join(f.write(f.header), f.file.Sync())
	case resume:
		err = f.resume(run, earlier)
	default:
		err = fmt.Errorf("%s already holds a run: give --out another folder, or --resume to continue it", f.dir)
	}
	if err == nil {
		f.journal, err = os.OpenFile(filepath.Join(f.dir, journalName), mode, 0o666)
	}
	return err
}

func (f *Folder) resume(run reports.Run, earlier func(reports.Result) error) error {
	reader, err := reports.NewReader(f.file)
	if err == nil {
		err = sameRun(reader.Run, run)
	}
	results := 0
	for err == nil {
		var result reports.Result
		result, err = reader.Next()
		if err == nil && !result.Extra {
			results++
		}
		if err == nil {
			err = earlier(result)
		}
	}
	if errors.Is(err, io.EOF) && reader.Run.Cases > run.Cases && results < plannedResults(reader.Run) {
		err = fmt.Errorf("it selected %d cases, and this release selects %d: "+
			"finish it with the release that started it, or give --out another folder", reader.Run.Cases, run.Cases)
	}
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("cannot resume %s: %w", f.file.Name(), err)
	}
	journal, _ := os.ReadFile(filepath.Join(f.dir, journalName)) // a complete run has none
	f.earlier = int64(len(journal))
	for line := range strings.Lines(string(journal)) {
		switch entry := line[1:]; line[0] {
		case '+':
			f.unfinished[entry]++
		case '-':
			f.unfinished[entry]--
		}
	}
	// A case that crashes the whole machine runs again early in a resumed run. Its line in the journal must reach the
	// disk before that happens.
	f.syncUntil = time.Now().Add(30 * time.Second)
	_, f.size = reader.Span()
	last := make([]byte, 1)
	if _, err := f.file.ReadAt(last, f.size-1); err != nil {
		return err
	} else if last[0] != '\n' {
		return f.write([]byte{'\n'})
	}
	return f.file.Truncate(f.size)
}

func sameRun(then, now reports.Run) error {
	differs := func(what string, then, now string) error {
		return fmt.Errorf("it was run with %s %s, not %s: use the same, or give --out another folder", what, then, now)
	}
	// Earlier releases did not record the SYCL compiler.
	namesCompiler := then.SYCL != "" || then.Version == now.Version
	switch {
	case then.Bench != now.Bench:
		return errors.New("one is a run and the other a benchmark: give --out another folder")
	case then.Seed != now.Seed:
		return differs("seed", fmt.Sprint(then.Seed), fmt.Sprint(now.Seed))
	case then.Profile != now.Profile:
		return differs("profile", then.Profile, now.Profile)
	case then.Build != now.Build:
		return differs("the build", strconv.Quote(then.Build.String()), strconv.Quote(now.Build.String()))
	case then.Reference != now.Reference:
		return differs("the reference", strconv.Quote(then.Reference), strconv.Quote(now.Reference))
	case then.SYCL != now.SYCL && namesCompiler:
		return differs("the SYCL compiler", cmp.Or(then.SYCL, "(none)"), cmp.Or(now.SYCL, "(none)"))
	case then.SYCLFlags != now.SYCLFlags && namesCompiler:
		return differs("--sycl-flags", strconv.Quote(then.SYCLFlags), strconv.Quote(now.SYCLFlags))
	case then.Shard != now.Shard:
		return differs("shard",
			fmt.Sprintf("%d/%d", then.Shard.Index, then.Shard.Count),
			fmt.Sprintf("%d/%d", now.Shard.Index, now.Shard.Count))
	case then.Shard.Count > 0 && then.Selection == nil:
		return errors.New("it is a shard from the first release, which divided the cases differently: " +
			"finish it with that release, or run all the shards again in new folders")
	case !slices.EqualFunc(then.Devices, now.Devices, reports.Device.Same):
		return differs("device and driver", fmt.Sprint(then.Devices), fmt.Sprint(now.Devices))
	case !slices.Equal(then.Devices, now.Devices):
		return errors.New("the devices are numbered differently now: " +
			"choose them with the same --driver and environment as before")
	case selectionsDiffer(then, now) != "":
		return fmt.Errorf("it was run with another selection (%s): use the same, or give --out another folder",
			selectionsDiffer(then, now))
	}
	return nil
}

func encodeLine[Line reports.Run | reports.Result](line Line) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(line)
	return text.Bytes(), err
}

func (f *Folder) write(text []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, err := f.file.WriteAt(text, f.size)
	if err != nil {
		_ = f.file.Truncate(f.size) // if this fails too, readers ignore the incomplete line
		return f.saveError(err)
	}
	f.size += int64(len(text))
	if time.Since(f.synced) > time.Second {
		err = f.file.Sync()
		f.synced = time.Now()
	}
	return f.saveError(err)
}

func (f *Folder) saveError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot save results (%w): the earlier ones are safe in %s; free some space, then add --resume",
		err, f.dir)
}

// Append adds a result.
func (f *Folder) Append(result reports.Result) error {
	line, err := encodeLine(result)
	if err != nil {
		return err
	}
	return f.write(line)
}

func journalEntry(device int, name string) string { return fmt.Sprintf("%d %s\n", device, name) }

// Starting notes that a case is about to run.
func (f *Folder) Starting(device int, name string) error {
	_, err := f.journal.WriteString("+" + journalEntry(device, name))
	if err == nil && time.Now().Before(f.syncUntil) {
		err = f.journal.Sync()
	}
	return f.saveError(err)
}

// Abandoned notes that a started case was stopped for a reason that is not the case's fault.
func (f *Folder) Abandoned(device int, name string) {
	// An error is ignored, because the run is already stopping with a more useful one.
	_, _ = f.journal.WriteString("-" + journalEntry(device, name))
}

// Deaths counts the earlier runs that died while this case was running.
func (f *Folder) Deaths(device int, name string) int {
	if len(f.unfinished) == 0 {
		return 0
	}
	return f.unfinished[journalEntry(device, name)]
}

// Save stores a case's file and returns its path within the folder.
func (f *Folder) Save(device int, caseName, name string, content []byte) (string, error) {
	if !filepath.IsLocal(pattern.Group(caseName)) { // a remote target may send any name
		return "", fmt.Errorf("%q is not the name of a case", caseName)
	}
	sum := sha256.Sum256([]byte(journalEntry(device, caseName)))
	path := filepath.Join("files", pattern.Group(caseName), fmt.Sprintf("%x-%s", sum[:6], filepath.Base(name)))
	err := os.MkdirAll(filepath.Join(f.dir, filepath.Dir(path)), 0o777)
	if err == nil {
		err = os.WriteFile(filepath.Join(f.dir, path), content, 0o666)
	}
	return filepath.ToSlash(path), f.saveError(err)
}

// Replace atomically replaces all the results that were appended. Only Close may be called afterwards.
func (f *Folder) Replace(results []reports.Result) error {
	text := bytes.Clone(f.header)
	for _, result := range results {
		line, err := encodeLine(result)
		if err != nil {
			return err
		}
		text = append(text, line...)
	}
	return f.saveError(f.replace(text))
}

// Close unlocks the folder.
func (f *Folder) Close(complete bool) error {
	// This run did not die, so remove its lines from the journal. Truncating works even on a full disk.
	err := errors.Join(f.file.Sync(), f.truncateJournal(), f.journal.Close())
	if complete {
		err = errors.Join(err, os.Remove(f.journal.Name()))
	}
	return f.saveError(errors.Join(err, f.file.Close(), f.unlock()))
}
