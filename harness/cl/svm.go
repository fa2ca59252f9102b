package cl

import "errors"

// SVM is an allocation of shared virtual memory.
type SVM struct {
	*object
	// Bytes is its range of addresses. If it is coarse-grained, the host may touch only a part that is mapped.
	Bytes []byte
}

// NewSVM is clSVMAlloc, for coarse-grained memory.
func (c *Context) NewSVM(size int) (*SVM, error) { return c.NewSVMWithFlags(MemReadWrite, size) }

// NewSVMWithFlags is clSVMAlloc.
func (c *Context) NewSVMWithFlags(flags MemFlags, size int) (*SVM, error) {
	call := &Call{Func: "clSVMAlloc", Args: []Arg{Object(c.Handle), Int(flags), Int(size), Int(0)}}
	if err := c.Do(call.Exposes(size)); err != nil {
		return nil, err
	}
	if call.Result == 0 {
		return nil, &Error{Func: call.Func}
	}
	free := func() error {
		return errors.Join(c.Finish(), c.call("clSVMFree", Object(c.Handle), Object(call.Result)))
	}
	return &SVM{c.track(&object{Handle: call.Result, end: free}), call.Mapped}, nil
}

// Free is clEnqueueSVMFree.
func (s *SVM) Free() error {
	err := s.context.Enqueue("clEnqueueSVMFree", Int(1), s.list(), null, null)
	if err == nil {
		// The command frees the memory, so the end of the scope must not call clSVMFree.
		s.released = true
		s.Keep()
	}
	return err
}

func (s *SVM) list() Arg { return Pointer(Pointers(Link{Handle: s.Handle})) }

// Migrate is clEnqueueSVMMigrateMem, for the whole allocation.
func (s *SVM) Migrate(flags MigrationFlags) error {
	return s.context.Enqueue("clEnqueueSVMMigrateMem", Int(1), s.list(), null, Int(flags))
}

// CopySVM is clEnqueueSVMMemcpy. Either side may be the host's own memory.
func (c *Context) CopySVM(to, from []byte) error {
	return c.Enqueue("clEnqueueSVMMemcpy", c.blocking(), Data(to), Data(from), Int(len(from)))
}

// FillSVM is clEnqueueSVMMemFill.
func (c *Context) FillSVM(to, pattern []byte) error {
	return c.Enqueue("clEnqueueSVMMemFill", Data(to), Data(pattern), Int(len(pattern)), Int(len(to)))
}

// MapSVM is clEnqueueSVMMap.
func (c *Context) MapSVM(flags MapFlags, part []byte) error {
	return c.Enqueue("clEnqueueSVMMap", c.blocking(), Int(flags), Data(part), Int(len(part)))
}

// UnmapSVM is clEnqueueSVMUnmap.
func (c *Context) UnmapSVM(part []byte) error { return c.Enqueue("clEnqueueSVMUnmap", Data(part)) }
