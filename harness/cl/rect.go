package cl

import "slices"

// Rect is one side of a rectangular transfer. Origin counts bytes, rows and slices; a pitch of 0 means no padding.
type Rect struct {
	Origin               [3]int
	RowPitch, SlicePitch int
}

// between gives the arguments that the rectangular commands have in common.
func (r Rect) between(other Rect, region [3]int) []Arg {
	return []Arg{
		Data(r.Origin[:]), Data(other.Origin[:]), Data(region[:]),
		Int(r.RowPitch), Int(r.SlicePitch), Int(other.RowPitch), Int(other.SlicePitch),
	}
}

func (m *Mem) transferRect(f Func, buffer, host Rect, region [3]int, memory []byte) error {
	head := []Arg{Object(m.Handle), m.context.blocking()}
	return m.context.Enqueue(f, slices.Concat(head, buffer.between(host, region), []Arg{Data(memory)})...)
}

// ReadRect is clEnqueueReadBufferRect.
func (m *Mem) ReadRect(buffer, host Rect, region [3]int, into []byte) error {
	return m.transferRect("clEnqueueReadBufferRect", buffer, host, region, into)
}

// WriteRect is clEnqueueWriteBufferRect.
func (m *Mem) WriteRect(buffer, host Rect, region [3]int, from []byte) error {
	return m.transferRect("clEnqueueWriteBufferRect", buffer, host, region, from)
}

// CopyRectTo is clEnqueueCopyBufferRect.
func (m *Mem) CopyRectTo(dst *Mem, from, to Rect, region [3]int) error {
	head := []Arg{Object(m.Handle), Object(dst.Handle)}
	return m.context.Enqueue("clEnqueueCopyBufferRect", append(head, from.between(to, region)...)...)
}
