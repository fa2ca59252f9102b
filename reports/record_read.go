package reports

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"clconform/internal/text/digest"
	"clconform/internal/text/lines"
	"clconform/internal/text/plain"
)

// A baseline lists a driver's known faults. Its record holds the outcome of every case that ran when the baseline was
// made. This file reads the text that [Record.Lines] writes, and the older version 1.

// recordWords are the words that a line of a record can start with, and "record", which names the record file. Comments
// with [RecordMark] that go on with another word come from a later release or from a script, and are ignored.
var recordWords = []string{
	"record", "format", "driver", "device", "build", "sycl", "seed", "case", "bench", "digest",
	"pass", "warn", "ran", "fail", "crash", "timeout",
}

// recordReader reads a record line by line.
type recordReader struct {
	*Record
	version int
	set     func(Outcome) // stores the outcome of the case named last; nil once that case has one

	file  string // the path of the record, if it is a separate file
	lines []int  // the numbers of the baseline's lines that belong to the record
}

// readComments reads the record from a baseline's comments, or from the file that a comment names.
func (r *recordReader) readComments(comments []lines.Line) error {
	for _, line := range comments {
		words := strings.Fields(line.Text)
		if len(words) < 2 || !strings.EqualFold(words[0], RecordMark) {
			continue
		}
		key := strings.ToLower(words[1])
		if !slices.Contains(recordWords, key) {
			continue
		}
		r.lines = append(r.lines, line.Number)
		line.Text = strings.TrimSpace(line.Text[len(RecordMark):])
		read := r.readLine
		if key == "record" {
			read = r.readFile
		}
		if err := read(line); err != nil {
			return err
		}
	}
	return nil
}

// readFile reads the record file that a line of the baseline names. The file is in the baseline's folder.
func (r *recordReader) readFile(line lines.Line) error {
	baseline, name := line.File, filepath.Base(strings.TrimSpace(line.Text[len("record"):]))
	if target, err := filepath.EvalSymlinks(baseline); err == nil {
		baseline = target
	}
	r.file = filepath.Join(filepath.Dir(baseline), name)
	if strings.EqualFold(r.file, baseline+RecordSuffix) {
		r.file = baseline + RecordSuffix
	}
	raw, err := lines.ReadRegular(r.file, lines.MaxSize)
	if err != nil {
		return fmt.Errorf("%v: the baseline's record cannot be read (%w): keep the two files together", line, err)
	}
	found, err := lines.Read(r.file, bytes.NewReader(raw))
	if err != nil {
		return err
	}
	if len(found) == 0 || !strings.HasPrefix(strings.ToLower(found[0].Text), "format") {
		return fmt.Errorf("%v: %s is not the record of a baseline", line, r.file)
	}
	for _, line := range found {
		if err := r.readLine(line); err != nil {
			return err
		}
	}
	return nil
}

func (r *recordReader) readLine(line lines.Line) error {
	words := strings.Fields(line.Text)
	err := r.read(strings.ToLower(words[0]), words[1:])
	switch {
	case err != nil:
		return fmt.Errorf("%v: this line of the baseline's record is damaged (%w): "+
			"correct it, or create the baseline again", line, err)
	case r.version > RecordFormat:
		return fmt.Errorf("%v: the record has format %d, and this release reads up to %d: upgrade clconform",
			line, r.version, RecordFormat)
	}
	return nil
}

func (r *recordReader) read(key string, words []string) (err error) {
	value := strings.Join(words, " ")
	switch key {
	case "format":
		r.version, err = strconv.Atoi(value)
		return errors.Unwrap(err)
	case "driver":
		r.Driver = value
	case "device":
		r.Device = value
	case "build":
		r.Build = strings.ToLower(value)
	case "sycl":
		r.SYCL = value
	case "seed":
		seed, err := strconv.ParseUint(value, 10, 64)
		r.Seed = &seed
		return errors.Unwrap(err)
	case "case", "bench":
		r.set = func(o Outcome) { r.Set(Kind(key), strings.ToLower(value), o) }
		r.set(Outcome{Status: Pass})
	case "digest":
		name, err := digest.Parse(value)
		r.set = func(o Outcome) { r.unnamed[name] = o }
		return err
	default:
		if key == "ran" && r.version == 0 {
			return r.readVersion1(words)
		}
		return r.readOutcome(Status(key), words)
	}
	return nil
}

// readOutcome reads a status, then pairs of a key and a number, and last the symptom.
func (r *recordReader) readOutcome(status Status, words []string) error {
	if !slices.Contains(recordWords, string(status)) {
		return fmt.Errorf("a line cannot start with %q", plain.Cut(string(status), 20))
	}
	if r.set == nil {
		return errors.New("it is an outcome with no case of its own above it")
	}
	o := Outcome{Status: status}
	for ; len(words) > 0; words = words[2:] {
		key := strings.ToLower(words[0])
		if len(words) < 2 {
			return fmt.Errorf("%q has no value", plain.Cut(key, 20))
		}
		if key == "symptom" {
			o.Symptom = strings.Join(words[1:], " ")
			break
		}
		n, err := strconv.ParseUint(words[1], 10, 63)
		if err != nil {
			return errors.Unwrap(err)
		}
		switch key {
		case "subcases":
			o.Subcases = int(n)
		case "wrong":
			o.Wrong = int64(n)
		case "findings":
			o.Findings = int(n)
		case "programs":
			o.Programs = int(n)
		}
	}
	r.set(o)
	r.set = nil
	return nil
}

// readVersion1 reads a "ran" line of version 1. The first word is the name of a group, and is only for people. Each
// further word is one case: the digest of its name, then /SUBCASES if it has subcases, then :SYMPTOM:WRONG if it has a
// fault.
func (r *recordReader) readVersion1(words []string) error {
	for _, word := range words[min(len(words), 1):] {
		head, fault, isFault := strings.Cut(word, ":")
		nameText, subcases, hasSubcases := strings.Cut(head, "/")
		name, err := digest.Parse(nameText)
		o := Outcome{Status: ran}
		if hasSubcases && err == nil {
			o.Subcases, err = strconv.Atoi(subcases)
		}
		if isFault && err == nil {
			symptom, wrong, _ := strings.Cut(fault, ":")
			o.Status, o.Symptom = Fail, symptom
			o.Wrong, err = strconv.ParseInt(wrong, 10, 64)
		}
		if err != nil {
			return err
		}
		r.unnamed[name] = o
	}
	return nil
}
