package tile

// Feature is a set of the parts of OpenCL C that a device may lack. Optional types, such as double, and images are not
// part of this set.
type Feature uint8

// The features.
const (
	Atomics32   Feature = 1 << iota // the functions of OpenCL C 1.x, such as atomic_add
	Atomics64                       // 64-bit atomics, with the 1.x or the C11 functions
	AtomicTypes                     // the atomic types of C11
	DeviceScope                     // C11's functions on global memory
	GenericPointers
	SubGroups
)

// Newer tells whether a program with these features is built as OpenCL C 2.0 or later, if the device has that.
func (f Feature) Newer() bool { return f&(AtomicTypes|GenericPointers|SubGroups) != 0 }

// Features returns the features that the statements and parameters of a valid program use.
func (p *Program) Features() (used Feature) {
	for _, f := range p.Functions {
		used |= p.featuresOf(f.Parameters)
	}
	// Views returns a statement's operands and its destination.
	for s := range p.Statements() {
		used |= p.featuresOf(s.Views())
		switch {
		case s.Op.OnSubGroup():
			used |= SubGroups
		case s.Op == Atomic && p.FormAt(s).Type.Size() == 8:
			used |= Atomics64
		case s.Op == Atomic && !p.FormAt(s).Atomic:
			used |= Atomics32
		}
	}
	return used
}

func (p *Program) featuresOf(views []View) (used Feature) {
	for _, v := range views {
		t := &p.Tiles[v.Tile]
		if t.Space == GenericSpace {
			used |= GenericPointers
		}
		if !t.Form.Atomic {
			continue
		}
		used |= AtomicTypes
		if t.Space == GlobalSpace {
			used |= DeviceScope
		}
		if t.Form.Type.Size() == 8 {
			used |= Atomics64
		}
	}
	return used
}
