package functions

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/suites/internal/batch"
	"clconform/suites/internal/subgroups"
)

// This file compares the results of a function with its model, and describes the failures. A team is the work-items
// that call the function together, and a lane is one of them. A check's Export is the C code and the data with which a
// reproducer repeats it.

var (
	//go:embed function.c.txt
	functionCheckSource string
	//go:embed members.c.txt
	membersCheckSource string
)

const changedLayout = "the sub-groups differ from one launch to the next"

func explainChange(ids, before []byte) harness.Check {
	at := 0
	for bytes.Equal(ids[at:][:idsSize], before[at:][:idsSize]) {
		at += idsSize
	}
	return harness.Check{
		Cause: changedLayout,
		Rule:  subgroups.MappingRule,
		Where: fmt.Sprintf("work-item %d of the launch: its maximum size << 18 | sub-group << 10 | lane", at/idsSize),
		Got: harness.Values{
			Scalar: harness.Uint32, Seen: ids[at:][:idsSize],
			Want: [][]harness.Range{{harness.Bits(cl.Uint(before[at:][:idsSize]))}},
		},
	}
}

const otherSize = "the required sub-group size is not used"

func explainSize(ids []byte, required subgroups.Size) harness.Check {
	want := harness.Range{Bits: uint64(required) << 18, Mask: math.MaxUint32 &^ (1<<18 - 1)}
	return harness.Check{
		Cause: otherSize,
		Rule:  subgroups.SizeRule,
		Where: "work-item 0 of the launch: its maximum size << 18 | sub-group << 10 | lane",
		Got:   harness.Values{Scalar: harness.Uint32, Seen: ids[:idsSize], Want: [][]harness.Range{{want}}},
	}
}

func explainLayout(wrong *lanes.LayoutError, items []lanes.Item, ids []byte, group int) harness.Check {
	it := items[wrong.Item]
	return harness.Check{
		Cause: wrong.Rule,
		Rule:  harness.OpenCLC("Work-Item Functions"),
		Where: fmt.Sprintf("work-item %d of the %d in work-group %d", wrong.Item, len(items), group),
		Got: harness.Finding{
			Seen:       fmt.Sprintf("lane %d of at most %d, in sub-group %d", it.Lane, it.MaxSize, it.SubGroup),
			Acceptable: "a lane of its own, below the size of its sub-group",
		},
		Export: &harness.Export{Judge: membersCheckSource, Data: [][]byte{ids}},
	}
}

func (p callSite) resultType() element {
	switch p.function.result {
	case predicate:
		return predicates[0]
	case count:
		return u32
	case ballot:
		return u32x4
	}
	return p.element
}

// expectation is the bits that each component of a result must have, under a mask.
type expectation struct {
	bits    lanes.Value
	mask    uint64
	nonZero bool // any value except 0 passes, and bits is 0
}

func (p callSite) expect(want lanes.Value) expectation {
	n := p.resultType().Number()
	switch {
	case p.function.result == predicate && want[0] != 0:
		return expectation{bits: lanes.Value{0}, mask: n.Mask(), nonZero: true}
	case p.function.result == computed && n.Kind == lanes.Floating && n.Float(want[0]) == 0:
		return expectation{bits: want, mask: n.Mask() &^ n.SignBit()}
	}
	return expectation{bits: want, mask: n.Mask()}
}

func (e expectation) holds(seen []byte) bool {
	size, differs := len(seen)/len(e.bits), false
	for i, bits := range e.bits {
		differs = differs || (cl.Uint(seen[i*size:][:size])^bits)&e.mask != 0
	}
	return differs == e.nonZero
}

func (e expectation) ranges(n lanes.Number) [][]harness.Range {
	if e.nonZero {
		return [][]harness.Range{{harness.Between(math.MinInt32, -1)}, {harness.Between(1, math.MaxInt32)}}
	}
	ranges := make([]harness.Range, len(e.bits))
	for i, bits := range e.bits {
		ranges[i] = harness.Bits(bits)
		if e.mask != n.Mask() {
			ranges[i] = harness.Between(0, 0)
		}
	}
	return [][]harness.Range{ranges}
}

// checkResults checks the results that are defined, and that an inactive lane stores none. It does not expect an
// infinity from a device that has none.
func (c call) checkResults(d *cl.Device, found *batch.Findings, team placedTeam, ids, results []byte) {
	typ, wrongResult := c.resultType(), "wrong result from the "+c.family.name+" functions"
	mask, hasInfAndNaN := typ.Number().Mask(), typ.HasSpecials(d)
	blank := expectation{bits: slices.Repeat(lanes.Value{untouched * 0x0101010101010101 & mask}, typ.Count), mask: mask}
	for id, want := range c.function.model(team.Team) {
		cause, expected := "a work-item that makes no call stores a result", blank
		if team.Lanes[id].Active {
			if want == nil || !hasInfAndNaN && infinite(typ.Number(), want[0]) {
				continue
			}
			cause, expected = wrongResult, c.expect(want)
		}
		at := team.group*c.group.Items() + team.items[id]
		seen := results[at*typ.Size():][:typ.Count*typ.Scalar.Size()]
		if expected.holds(seen) {
			found.Right()
			continue
		}
		found.Wrong(cause, func() harness.Check {
			layout := c.idsOf(ids, team.group)
			return harness.Check{
				Cause: cause, Where: c.describe(team, id),
				Got:    harness.Values{Scalar: typ.Scalar, Seen: seen, Want: expected.ranges(typ.Number())},
				Export: expected.export(typ, layout, seen),
			}
		})
	}
}

func (e expectation) export(typ element, layout, seen []byte) *harness.Export {
	bits, mask := make([]byte, len(seen)), make([]byte, len(seen))
	typ.Store(bits, e.bits)
	typ.Store(mask, slices.Repeat(lanes.Value{e.mask}, typ.Count))
	return &harness.Export{
		Judge: functionCheckSource,
		Data:  [][]byte{layout, bytes.Clone(layout), seen, bits, mask, {numeric.FromBool[byte](e.nonZero)}},
	}
}

// describe returns a lane's arguments, and the values of all the lanes.
func (c call) describe(team placedTeam, id int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s in lane %d of %d (at most %d), which is work-item %d of work-group %d",
		c.function.name, id, len(team.Lanes), team.MaxSize, team.items[id], team.group)
	if c.function.argument != nil {
		fmt.Fprintf(&text, "\nindex, mask or delta: %d", team.Lanes[id].N)
	}
	if c.function.form == clustered || c.function.form == clusteredRotated {
		fmt.Fprintf(&text, "\ncluster size: %d", team.Cluster)
	}
	list := func(title string, of func(lanes.Lane) lanes.Value) {
		text.WriteString("\n" + title + ", with - for an inactive lane:")
		for _, l := range team.Lanes {
			if l.Active {
				text.WriteString(" " + c.element.Format(of(l)))
			} else {
				text.WriteString(" -")
			}
		}
	}
	if c.function.form != noArguments {
		list("values", func(l lanes.Lane) lanes.Value { return l.X })
	}
	if c.function.form == twoSources || c.function.form == previousFirst {
		list("previous or next", func(l lanes.Lane) lanes.Value { return l.Y })
	}
	return text.String()
}
