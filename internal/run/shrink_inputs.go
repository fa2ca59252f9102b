package run

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/text/said"
	"clconform/reports"
)

// A test marks its lists of inputs with [harness.Inputs]. This file searches for the fewest items of those lists that
// still show a fault, so that the C program which reproduces it is short. A span is a range of one list.

const (
	// spanParts is the number of parts that a span is split into after the fault turns out to need it.
	spanParts = 8
	// maxSpans ends the search. A fault that needs more spans has no short reproducer.
	maxSpans = 16
)

// shrinkInputs takes the first attempt that reproduces the fault, and searches for the fewest inputs that still
// reproduce it. It stops at the time limit. It returns false if it removed no input.
func (r *Runner) shrinkInputs(
	ctx context.Context, attempts []attempt, fault reports.Result, limit time.Duration, scratch string,
) (attempt, bool) {
	w, end := isolate.NewWorker(r.Worker), time.Now().Add(limit)
	defer w.Close()
	// A Cut tells the test which items of its lists to keep, or asks it to write the lists' lengths to a file.
	fails := func(a attempt, cut harness.Cut) bool {
		if time.Now().After(end) {
			return false
		}
		a.settings.Cut = &cut
		outcome, err := w.Run(ctx, a.Case, a.settings)
		return err == nil && isSameFault(outcome.Result, fault)
	}
	for i, a := range attempts {
		// The path must be absolute, because a worker runs in its own folder.
		lengths, err := filepath.Abs(filepath.Join(scratch, fmt.Sprint("lengths", i)))
		if err != nil || !fails(a, harness.Cut{Lengths: lengths}) {
			continue
		}
		all := wholeLists(lengths)
		needed := fewestItems(all, func(spans []harness.Span) bool { return fails(a, harness.Cut{Keep: spans}) })
		a.settings.Cut = &harness.Cut{Keep: needed}
		return a, items(needed) < items(all)
	}
	return attempt{}, false
}

// isSameFault prevents a search from ending at a different bug from the one that it began with.
func isSameFault(a, b reports.Result) bool {
	return a.Status == b.Status && a.Cause == b.Cause && said.Key(a.Said) == said.Key(b.Said)
}

// wholeLists reads the file of [harness.Cut.Lengths], and returns a span that covers each list of inputs. A case
// without lists writes no file.
func wholeLists(file string) (spans []harness.Span) {
	text, _ := os.ReadFile(file)
	for list, line := range strings.Fields(string(text)) {
		if length, _ := strconv.Atoi(line); length > 0 {
			spans = append(spans, harness.Span{List: list, To: length})
		}
	}
	return spans
}

// fewestItems drops the spans that the fault does not need and splits the rest. It repeats that until each span is one
// item.
func fewestItems(spans []harness.Span, fails func([]harness.Span) bool) []harness.Span {
	for {
		spans = fewest(spans, fails)
		if len(spans) > maxSpans || items(spans) == len(spans) {
			return spans
		}
		var parts []harness.Span
		for _, span := range spans {
			parts = slices.Concat(parts, split(span))
		}
		spans = parts
	}
}

func split(span harness.Span) (parts []harness.Span) {
	length := (span.To - span.From + spanParts - 1) / spanParts
	for from := span.From; from < span.To; from += length {
		parts = append(parts, harness.Span{List: span.List, From: from, To: min(from+length, span.To)})
	}
	return parts
}

func items(spans []harness.Span) (count int) {
	for _, span := range spans {
		count += span.To - span.From
	}
	return count
}
