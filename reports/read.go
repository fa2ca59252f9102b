package reports

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// FileName is the name of the results file in a run's folder.
const FileName = "results.jsonl"

// MaxLine is the longest line that a results file may hold.
const MaxLine = 16 << 20

// Reader reads a results file a line at a time.
type Reader struct {
	Run Run

	lines      *bufio.Scanner
	number     int   // of the latest line
	start, end int64 // the offsets of that line in the file
	hasNewline bool  // that line ends with a newline
	torn       bool  // the last line is incomplete; see Torn
}

// NewReader reads the first line. It returns an error if the input is not a results file or has a newer format.
func NewReader(input io.Reader) (*Reader, error) {
	r := &Reader{lines: bufio.NewScanner(input)}
	r.lines.Buffer(make([]byte, 64<<10), MaxLine+2)
	r.lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		if advance > 0 {
			r.start = r.end
			r.end += int64(advance)
			r.hasNewline = data[advance-1] == '\n'
		}
		return advance, line, err
	})
	line, err := r.line()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, err
	}
	// A newer format may change the types of fields, so the format number is checked before the error.
	err = json.Unmarshal(line, &r.Run)
	switch {
	case r.Run.Kind == KindRun && r.Run.Format > Format:
		return nil, fmt.Errorf("the file has format %d, and this release reads up to %d: upgrade clconform",
			r.Run.Format, Format)
	case err != nil || r.Run.Kind != KindRun || r.Run.Format < 1:
		return nil, errors.New("this is not a clconform results file: its first line does not describe a run")
	}
	return r, nil
}

func (r *Reader) line() ([]byte, error) {
	for r.lines.Scan() {
		r.number++
		if line := bytes.TrimSpace(bytes.TrimPrefix(r.lines.Bytes(), []byte("\ufeff"))); len(line) > 0 {
			return line, nil
		}
	}
	if errors.Is(r.lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d is longer than %d MiB", r.number+1, MaxLine>>20)
	} else if r.lines.Err() != nil {
		return nil, r.lines.Err()
	}
	return nil, io.EOF
}

// Next returns the next result, or io.EOF. An incomplete last line counts as the end of the file: see [Reader.Torn].
func (r *Reader) Next() (Result, error) {
	for {
		line, err := r.line()
		if err != nil {
			return Result{}, err
		}
		var result Result
		err = json.Unmarshal(line, &result)
		known := result.Kind == KindCase || result.Kind == KindBench
		switch {
		case err != nil && !r.hasNewline:
			r.torn, r.end = true, r.start
			return Result{}, io.EOF
		case result.Kind == KindRun:
			return result, fmt.Errorf("line %d starts a second run: keep each run in its own folder", r.number)
		case !known && result.Kind != "":
			continue
		case err != nil:
			return result, fmt.Errorf("line %d is damaged: %w", r.number, err)
		case !known || result.Name == "" || !slices.Contains(statuses, result.Status):
			return result, fmt.Errorf("line %d is not a result: it lacks a kind, a name or a known status", r.number)
		case !slices.ContainsFunc(r.Run.Devices, func(d Device) bool { return d.ID == result.Device }):
			return result, fmt.Errorf("line %d refers to device %d, which the first line does not list",
				r.number, result.Device)
		}
		return migrated(result), nil
	}
}

// migrated fills in the fields that earlier releases did not write.
func migrated(r Result) Result {
	if r.Status == Skip && r.HostLacks == "" && strings.HasPrefix(r.Cause, "there is no ") {
		r.HostLacks = r.Cause
	}
	// A fault that the fuzzer has found belongs to no case.
	r.Extra = r.Extra || r.Status.Faulty() && isFinding(r.Name)
	return r
}

// Span returns the offsets at which the latest line starts and ends. After io.EOF, end is the length of the file
// without any incomplete last line.
func (r *Reader) Span() (start, end int64) { return r.start, r.end }

// Torn reports whether the file ended in the middle of a line.
func (r *Reader) Torn() bool { return r.torn }
