package cl

// registers is Windows's CONTEXT.
type registers struct {
	_  [0x98]byte
	sp uintptr
	_  [0x58]byte
	pc uintptr
	_  [0x3d0]byte
}

// leaveLeaf returns from a function that has no frame.
func (r *registers) leaveLeaf() { r.pc, r.sp = *pointerTo[uintptr](r.sp), r.sp+8 }
