package record

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"clconform/reports"
)

// sortRows puts the cases first, sorted by name, because they finish in any order. The benchmarks follow in their
// original order.
func sortRows(rows []*Row) {
	cases, benchmarks := make([]sortEntry, 0, len(rows)), []*Row{}
	for i, row := range rows {
		if row.Kind == reports.KindCase {
			cases = append(cases, sortEntry{name: row.Name, index: i, row: row})
		} else {
			benchmarks = append(benchmarks, row)
		}
	}
	sortByName(cases, 0)
	for i, e := range cases {
		rows[i] = e.row
	}
	copy(rows[len(cases):], benchmarks)
}

type sortEntry struct {
	key   uint64 // eight bytes of the name
	name  string
	index int
	row   *Row
}

// sortByName sorts entries whose names share their first bytes. Comparing a million names directly is slow because of
// cache misses. So it first groups the entries by the next eight bytes, until each group fits in the cache.
func sortByName(entries []sortEntry, shared int) {
	const fitsCache, longestPrefix = 2048, 256
	if len(entries) <= fitsCache || shared >= longestPrefix {
		slices.SortFunc(entries, func(a, b sortEntry) int {
			return cmp.Or(strings.Compare(a.name, b.name), a.index-b.index)
		})
		return
	}
	for i, e := range entries {
		var key [8]byte
		copy(key[:], e.name[min(shared, len(e.name)):])
		entries[i].key = binary.BigEndian.Uint64(key[:])
	}
	slices.SortFunc(entries, func(a, b sortEntry) int { return cmp.Compare(a.key, b.key) })
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && entries[n].key == entries[0].key {
			n++
		}
		sortByName(entries[:n], shared+8)
		entries = entries[n:]
	}
}
