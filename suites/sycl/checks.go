package sycl

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
)

// This file makes the inputs of each test, and compares its results with the model.

// encode gives the bytes of scalars.
func encode(s harness.Scalar, values ...uint64) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint64(data, v)[:len(data)+s.Size()]
	}
	return data
}

func (l *launch) decode(values []byte) (all []uint64) {
	for i := range len(values) / l.element.size() {
		all = append(all, cl.Uint(l.at(values, i)))
	}
	return all
}

// inputsOf gives the scalars that a team works on: those that its members hold, or else those in its range.
func (l *launch) inputsOf(one team, joint bool, ranges []byte) (values []uint64) {
	if joint {
		return l.decode(l.rangeOf(ranges, one.index))[:l.count]
	}
	for _, member := range one.members {
		values = append(values, cl.Uint(l.at(l.inputs, member)))
	}
	return values
}

// fill draws the inputs of each work-group, and each range. The turn differs between neighbouring teams.
func (l *launch) fill(draw func(n, turn int) []uint64) {
	items := l.local.Items()
	for group := range workGroups {
		copy(l.inputs[group*items*l.element.size():], encode(l.element.scalar, draw(items, group)...))
		for i := range items {
			copy(l.rangeOf(l.ranges, group*items+i), encode(l.element.scalar, draw(l.count, group+i)...))
		}
	}
}

// truths gives, by turn: all false, all true, just one true, and just one false.
func truths(r *rand.Rand, n, turn int) []uint64 {
	values := make([]uint64, n)
	for i := range values {
		values[i] = uint64(turn % 2)
	}
	if turn%4 >= 2 && n > 0 {
		values[r.IntN(n)] ^= 1
	}
	return values
}

func checkIDs(t *harness.T, p params) {
	p.element = scalar(harness.Uint32)
	l := p.newLaunch(t, "barrier", "ids")
	l.run(t, func(one team) {
		for lane, member := range one.members {
			l.checkWord(t, "a group has the wrong size", one, lane, sizeWord, len(one.members))
			if p.scope == subGroup {
				l.checkWord(t, "wrong number of sub-groups", one, lane, countWord, one.siblings)
			} else {
				l.checkWord(t, "a group and its nd_item disagree", one, lane, laneWord, member%p.local.Items())
			}
		}
	})
}

// checkBarrier lets the values of a team move down by one lane in each round.
func checkBarrier(t *harness.T, p params) {
	const rounds = 3
	p.element, p.count = scalar(harness.Uint32), p.local.Items()
	l := p.newLaunch(t, "barrier", "barrier_"+p.memory)
	l.argument = rounds
	l.run(t, func(one team) {
		for lane := range one.members {
			l.checkOutput(t, one, lane, l.at(l.inputs, one.members[(lane+rounds)%len(one.members)]))
		}
	})
}

func checkExchange(t *harness.T, p params) {
	l, s := p.newLaunch(t, "exchange", p.exchange.name), p.element.scalar
	if n := s.Number(); n.Kind == numeric.Floating { // a copy may change a NaN or flush a subnormal
		for at := 0; at < len(l.inputs); at += s.Size() {
			copy(l.inputs[at:], encode(s, n.FromFloat(harness.OneOf(t.Rand(), 1.0, -1)*(1+1000*t.Rand().Float64()))))
		}
	}
	// The kernel takes this modulo the size of the group. It is odd, so that it does not become 0 in a full group.
	l.argument = 1 + 2*t.Rand().IntN(32)
	l.run(t, func(one team) {
		// The model moves the indices of the work-items, which then say whose bytes are expected.
		var model lanes.Team
		for _, member := range one.members {
			argument := uint64(l.argument)
			if p.exchange.ownArgument {
				argument = cl.Uint(l.word(member, argumentWord))
			}
			n := uint32(argument % uint64(len(one.members)))
			model.Lanes = append(model.Lanes, lanes.Lane{Active: true, X: lanes.Value{uint64(member)}, N: n})
		}
		for lane, source := range p.exchange.model(model) {
			if source != nil {
				l.checkOutput(t, one, lane, l.at(l.inputs, int(source[0])))
			}
		}
	})
}

func checkVote(t *harness.T, p params) {
	p.element = scalar(harness.Uint32)
	l := p.newLaunch(t, "vote", p.vote.name)
	l.fill(func(n, turn int) []uint64 {
		values := truths(t.Rand(), n, turn)
		for i := range values {
			values[i] |= uint64(t.Rand().Uint32() &^ 1)
		}
		return values
	})
	before := l.ranges
	l.run(t, func(one team) {
		values, odd := l.inputsOf(one, p.vote.joint, before), 0
		for _, v := range values {
			odd += int(v % 2)
		}
		want := encode(harness.Uint32, numeric.FromBool[uint64](p.vote.holds(odd, len(values))))
		for lane := range one.members {
			l.checkOutput(t, one, lane, want)
		}
	})
}

// operands draws values whose combination is exact in any order, overflows no signed type, and depends on most of them.
func (p params) operands(r *rand.Rand, count, turn int) []uint64 {
	if p.element == boolean {
		return truths(r, count, turn)
	}
	n, op := p.element.scalar.Number(), p.operation.model
	values := make([]uint64, count)
	for i := range values {
		bit := uint64(1) << r.IntN(8*n.Size())
		switch isFloating := n.Kind == numeric.Floating; {
		case isFloating && op == lanes.Mul:
			values[i] = n.FromFloat(harness.OneOf(r, 2, -2, 0.5, -0.5))
		case isFloating && op == lanes.Add:
			values[i] = n.FromInt(harness.OneOf[int64](r, 1, -1) * (1 + r.Int64N(16)))
		case isFloating:
			values[i] = n.FromFloat(1000 * r.NormFloat64())
		case op == lanes.Add && n.Kind == numeric.Signed:
			values[i] = n.FromInt(r.Int64N(1<<24) - 1<<23)
		case op == lanes.Mul:
			values[i] = r.Uint64()&n.Mask() | 1
		case op == lanes.And:
			values[i] = n.Mask() &^ harness.OneOf(r, 0, bit)
		case op == lanes.Or:
			values[i] = harness.OneOf(r, 0, bit)
		default:
			values[i] = r.Uint64() & n.Mask()
		}
	}
	return values
}

// foldModel gives the result for each value, and for a reduction at least one. An initial value counts as one more
// lane, in front of the others.
func (p params) foldModel(values []uint64, init uint64) (results []uint64) {
	model := lanes.Team{Type: p.element.scalar.Number()}
	if p.hasInit {
		values = append([]uint64{init}, values...)
	}
	for _, v := range values {
		model.Lanes = append(model.Lanes, lanes.Lane{Active: true, X: lanes.Value{v}})
	}
	for _, result := range p.fold.model(p.operation.model)(model) {
		results = append(results, result[0])
	}
	if p.hasInit && p.fold.isScan {
		return results[1:]
	}
	return results
}

func checkFold(t *harness.T, p params) {
	l, s := p.newLaunch(t, p.operation.name, p.fold.name), p.element.scalar
	l.part = p.fold.part
	if p.fold.isScan && p.hasInit {
		l.part += "_init"
	}
	l.fill(func(n, turn int) []uint64 { return p.operands(t.Rand(), n, turn) })
	init := p.operands(t.Rand(), 1, t.Rand().IntN(2))[0]
	copy(l.at(l.inputs, p.total()), encode(s, init))
	before := l.ranges
	l.run(t, func(one team) {
		want := p.foldModel(l.inputsOf(one, p.fold.joint, before), init)
		for lane := range one.members {
			switch {
			case !p.fold.isScan:
				l.checkOutput(t, one, lane, encode(s, want[0]))
			case !p.fold.joint:
				l.checkOutput(t, one, lane, encode(s, want[lane]))
			default:
				l.checkWord(t, "a joint scan does not return the end of its output", one, lane, returnedWord, p.count)
			}
		}
		if p.fold.joint && p.fold.isScan {
			l.checkRange(t, one, l.rangeOf(before, one.index), want)
		}
	})
}

// checkRange checks the output of a joint scan, and that the memory around it has not changed.
func (l *launch) checkRange(t *harness.T, one team, before []byte, results []uint64) {
	want, start := bytes.Clone(before), l.count
	if l.inPlace {
		start = 0
	}
	copy(want[start*l.element.size():], encode(l.element.scalar, results...))
	t.Equal("wrong output of a joint scan", l.element.scalar, l.rangeOf(l.ranges, one.index), want, func(i int) string {
		return fmt.Sprintf("%s of %d work-items, result[%d]", one.name, len(one.members), i-start)
	})
}
