package tile

import (
	"fmt"
	"math"
)

// This file interprets loads and stores of tensors and local memory, and finds data races. machine is the interpreter.
// An epoch is the part of one work-group's execution between two barriers, so accesses within one epoch are unordered.

// memory is shared storage that records which work-items have accessed each element, to find data races.
type memory []word

// word is one element of memory, with its latest accesses.
type word struct {
	cell
	write, read access
	// The kind of update that all writes had in common: in the latest epoch with a write, and in the whole launch.
	// It is plainWrite if they differed.
	epochUpdate, launchUpdate update
}

// access records the latest accesses of one kind to an element.
type access struct {
	epoch          int32 // the interval between barriers in which they happened; 0 if there was none
	item           int32 // the latest work-item, numbered in the launch
	bySeveralItems bool  // another work-item took part in the same epoch
	byEarlierGroup bool  // an earlier work-group took part
}

// update is the kind of a write. Atomic writes of one kind may happen in any order.
type update int32

// plainWrite races with every other access that is not ordered with it.
const plainWrite update = 0

func newMemory(t Type, data []byte) memory {
	mem := make(memory, len(data)/t.Size())
	for i := range mem {
		mem[i].cell = known(t.Get(data, i))
		mem[i].of = t
	}
	return mem
}

// withAccess returns t with an access by item added.
func (m *machine) withAccess(t access, item int) access {
	now := access{epoch: int32(m.epoch), item: int32(m.first + item)}
	now.bySeveralItems = t.epoch == now.epoch && (t.bySeveralItems || t.item != now.item)
	now.byEarlierGroup = t.byEarlierGroup || t.epoch != 0 && int(t.item) < m.first
	return now
}

var (
	errWritten = fmt.Errorf("%w: another work-item writes the element", ErrRace)
	errRead    = fmt.Errorf("%w: another work-item reads the element", ErrRace)
	errUnset   = fmt.Errorf("%w: memory is read before it is set", ErrUndefined)
)

// noteRead records a read. Two accesses race when one is a write and no barrier can lie between them.
func (m *machine) noteRead(w *word, item int) error {
	if write := m.withAccess(w.write, item); write.bySeveralItems || write.byEarlierGroup {
		return errWritten
	}
	w.read = m.withAccess(w.read, item)
	return nil
}

// noteWrite records a write. Atomic writes of one kind do not race with each other.
func (m *machine) noteWrite(w *word, item int, u update) error {
	write, read := m.withAccess(w.write, item), m.withAccess(w.read, item)
	merged := func(earlier update, isFirst bool) update {
		if isFirst || earlier == u {
			return u
		}
		return plainWrite
	}
	w.epochUpdate = merged(w.epochUpdate, w.write.epoch != write.epoch)
	w.launchUpdate = merged(w.launchUpdate, w.write.epoch == 0)
	switch {
	case write.bySeveralItems && w.epochUpdate == plainWrite || write.byEarlierGroup && w.launchUpdate == plainWrite:
		return errWritten
	case read.bySeveralItems || read.byEarlierGroup:
		return errRead
	}
	w.write = write
	return nil
}

// move copies between a row of a tile and the same number of words.
func (m *machine) move(item int, row []cell, words memory, store bool) error {
	for i := range row {
		w := &words[i]
		if store {
			if err := m.noteWrite(w, item, plainWrite); err != nil {
				return err
			}
			w.cell = row[i]
			continue
		}
		if err := m.noteRead(w, item); err != nil {
			return err
		}
		if !w.set {
			return errUnset
		}
		row[i] = w.cell
	}
	return nil
}

// movedRow returns row r of the tile that a load sets or a store reads.
func (m *machine) movedRow(s *Stmt, item, r, width int) ([]cell, error) {
	v := s.Moved()
	v.Width = width
	if s.Op == Store || s.Op == StoreLocal {
		return m.read(item, v, r)
	}
	return m.row(item, v, r), nil
}

func (m *machine) accessLocal(s *Stmt, item int) error {
	local := s.Args[0]
	if m.locals[local.Tile] == nil {
		m.locals[local.Tile] = make(memory, local.Height*local.Width)
	}
	at, err := m.scalar(item, s.Args[1], 0)
	if err != nil {
		return err
	}
	first, height := int(int64(at.Int)), s.Moved().Height
	if first < 0 || first+height > local.Height {
		return fmt.Errorf("%w: row %d is out of bounds", ErrUndefined, first)
	}
	for r := range height {
		row, err := m.movedRow(s, item, r, local.Width)
		if err != nil {
			return err
		}
		if err := m.move(item, row, m.locals[local.Tile][(first+r)*local.Width:], s.Op == StoreLocal); err != nil {
			return err
		}
	}
	return nil
}

func (m *machine) accessTensor(s *Stmt, item int) error {
	for r := range s.Moved().Height {
		// The arguments are x, y, z, batch and the dilation, which is the step in y between rows.
		var at [5]int
		for i := range at {
			v, err := m.scalar(item, s.Args[i], r)
			if err != nil {
				return err
			}
			at[i] = int(int64(v.Int))
		}
		if step := r * at[4]; s.Args[1].Height == 1 {
			if at[1] += step; min(step, at[1]) < math.MinInt32 || max(step, at[1]) > math.MaxInt32 {
				return fmt.Errorf("%w: y overflows", ErrUndefined)
			}
		}
		if err := m.accessRow(s, item, r, [4]int(at[:4])); err != nil {
			return err
		}
	}
	return nil
}

func (m *machine) accessRow(s *Stmt, item, r int, at [4]int) error {
	argument, tensor, width := m.program.Tensors[s.Tensor], &m.launch.Tensors[s.Tensor], s.Moved().Width
	extent := [4]int(tensor.Dims[:4])
	if s.Sampler.Layout == Dim0Dim1xDim21 {
		if extent[2] > 1 && tensor.Strides[2] != extent[1]*tensor.Strides[1] {
			return fmt.Errorf("%w: dimensions 1 and 2 are not contiguous", ErrUndefined)
		}
		extent[1], extent[2] = extent[1]*extent[2], 1
	}
	switch {
	case s.Sampler.Y == SkipLessThanZero && at[1] < 0:
		return nil
	case s.Sampler.Y == ClampToBorderMaxOnly && at[1] >= extent[1]:
		width = 0
	case s.Sampler.Leftover > 0 && at[0] == 0:
		width = s.Sampler.Leftover
	}
	for c := width; c < s.Dst.Width; c++ {
		m.row(item, s.Dst, r)[c] = cell{set: true}
	}
	if width == 0 {
		return nil
	}
	for d, c := range at {
		if c < 0 || c >= extent[d] || at[0]+width > extent[0] || argument.Image && at[0]%4 != 0 {
			return fmt.Errorf("%w: %d elements at %v are out of bounds of %v, or split a texel",
				ErrUndefined, width, at, extent)
		}
	}
	row, err := m.movedRow(s, item, r, width)
	if err != nil {
		return err
	}
	return m.moveTensorRow(s, item, row, tensor.Index(at[:]...))
}

func (m *machine) moveTensorRow(s *Stmt, item int, row []cell, index int) error {
	argument, mem := m.program.Tensors[s.Tensor], m.tensors[s.Tensor]
	if mem == nil {
		for c := range row {
			row[c] = known(argument.Type.Get(m.launch.Tensors[s.Tensor].Data, index+c))
		}
	} else if err := m.move(item, row, mem[index:], s.Op == Store); err != nil {
		return err
	}
	// Any device may flush a subnormal on its way to or from an image.
	for c := 0; c < len(row) && argument.Image; c++ {
		moved := &row[c]
		if s.Op == Store {
			moved = &mem[index+c].cell
		}
		moved.Float = flushed(argument.Type, moved.Float)
	}
	return nil
}
