package cl

// registers is Windows's CONTEXT.
type registers struct {
	_         [0xf8]byte
	lr, _, pc uintptr
	_         [0x280]byte
}

// leaveLeaf returns from a function that has no frame.
func (r *registers) leaveLeaf() { r.pc = r.lr }
