package cl

// registers is the start of Windows's CONTEXT.
type registers struct {
	_         [0xf8]byte
	lr, _, pc uintptr
}

// leaveLeaf returns from a function that has no frame.
func (r *registers) leaveLeaf() { r.pc = r.lr }
