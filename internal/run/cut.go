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

const (
	// spanParts is how many parts a span that a fault needs is split into for the next round.
	spanParts = 8
	// mostSpans ends the search. A fault that needs more has no short reproducer.
	mostSpans = 16
)

// cutInputs takes the first of the attempts that has the fault, and looks for the fewest inputs with which it still
// does, for at most so long. It gives false if it has taken none away.
func (r *Runner) cutInputs(
	ctx context.Context, attempts []attempt, fault reports.Result, limit time.Duration, scratch string,
) (attempt, bool) {
	w, end := isolate.NewWorker(r.Worker), time.Now().Add(limit)
	defer w.Close()
	fails := func(a attempt, cut harness.Cut) bool {
		if time.Now().After(end) {
			return false
		}
		a.settings.Cut = &cut
		outcome, err := w.Run(ctx, a.Case, a.settings)
		return err == nil && isSameFault(outcome.Result, fault)
	}
	for i, a := range attempts {
		lengths, err := filepath.Abs(filepath.Join(scratch, fmt.Sprint("lengths", i))) // a worker has its own folder
		if err != nil || !fails(a, harness.Cut{Lengths: lengths}) {
			continue
		}
		all := wholeLists(lengths)
		kept := fewestItems(all, func(spans []harness.Span) bool { return fails(a, harness.Cut{Keep: spans}) })
		a.settings.Cut = &harness.Cut{Keep: kept}
		return a, items(kept) < items(all)
	}
	return attempt{}, false
}

// isSameFault keeps a search from ending at another bug than the one that it began with.
func isSameFault(a, b reports.Result) bool {
	return a.Status == b.Status && a.Cause == b.Cause && said.Key(a.Said) == said.Key(b.Said)
}

// wholeLists reads a [harness.Cut.Lengths]. A case without lists leaves no file.
func wholeLists(file string) (spans []harness.Span) {
	text, _ := os.ReadFile(file)
	for list, line := range strings.Fields(string(text)) {
		if length, _ := strconv.Atoi(line); length > 0 {
			spans = append(spans, harness.Span{List: list, To: length})
		}
	}
	return spans
}

// fewestItems drops spans, splits those that are left, and does so again until each is one item.
func fewestItems(spans []harness.Span, fails func([]harness.Span) bool) []harness.Span {
	for {
		spans = fewest(spans, fails)
		if len(spans) > mostSpans || items(spans) == len(spans) {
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
