package harness

import (
	"fmt"
	"os"
)

// Cut removes from a case the inputs that its fault does not need, so that the reproducer (a C program that shows the
// fault) is short. The case computes its expected values from the remaining inputs, so a correct driver still passes.
//
// Each call of [Inputs], [T.Arbitrary] or [T.Random] makes a list, and the lists are numbered from 0.
type Cut struct {
	// Lengths, if set, is a file that gets a line with the length of each list. No input is then removed.
	Lengths string
	Keep    []Span
}

// Span is the items of one list from index From up to To, which is not included.
type Span struct{ List, From, To int }

// nextList numbers a new list, and gives the spans of it to keep.
func (t *T) nextList(length int) (spans []Span) {
	cut, list := t.settings.Cut, t.lists
	t.lists++
	if cut.Lengths != "" {
		file := Must(os.OpenFile(cut.Lengths, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
		defer file.Close()
		Must(fmt.Fprintln(file, length))
		return []Span{{list, 0, length}}
	}
	for _, span := range cut.Keep {
		if span.List == list && span.From < length {
			spans = append(spans, Span{list, span.From, min(span.To, length)})
		}
	}
	return spans
}

// Inputs marks a list of items that do not depend on each other, such as the arguments of many calls of one function.
// It normally returns the whole list. While a reproducer is made, it returns only the items that the fault needs, and
// at least one.
func Inputs[Item any](t *T, all []Item) []Item {
	if t.settings.Cut == nil || len(all) == 0 {
		return all
	}
	var items []Item
	for _, span := range t.nextList(len(all)) {
		items = append(items, all[span.From:span.To]...)
	}
	if items == nil {
		return all[:1:1]
	}
	return items
}

// Positions is [Inputs] of the numbers from 0 up to count, for items that lie in several slices.
func Positions(t *T, count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return Inputs(t, all)
}

// arbitraryItem is the size in bytes of an item of arbitrary data.
const arbitraryItem = 8

// Arbitrary marks data for which any other bytes would do as well. While a reproducer is made, it overwrites the bytes
// that the fault does not need.
func (t *T) Arbitrary(data []byte) {
	if t.settings.Cut == nil {
		return
	}
	// The filler is a normal number in each floating-point type, and differs between neighbouring lists.
	filler := byte(0x31 + t.lists%15)
	needed := make([]bool, (len(data)+arbitraryItem-1)/arbitraryItem)
	for _, span := range t.nextList(len(needed)) {
		for item := span.From; item < span.To; item++ {
			needed[item] = true
		}
	}
	for i := range data {
		if !needed[i/arbitraryItem] {
			data[i] = filler
		}
	}
}
