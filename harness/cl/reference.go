package cl

// Reference is one reference to an object of any kind. It is for objects that come from [Context.Do].
type Reference struct{ *object }

// Adopt releases an object at the end of the current [Context.Scope], with a function such as clReleaseKernel.
func (c *Context) Adopt(release Func, handle Handle) *Reference {
	return &Reference{c.adopt(release, handle)}
}

// AtScopeEnd calls end when the current [Context.Scope] ends, or earlier if the result is released.
func (c *Context) AtScopeEnd(end func() error) *Reference {
	return &Reference{c.track(&object{end: end})}
}

// Mem gives the methods of a buffer or an image, if the object is one.
func (r *Reference) Mem() *Mem { return &Mem{r.object} }

// Program gives the methods of a program, if the object is one.
func (r *Reference) Program() *Program { return &Program{r.object} }

// Kernel gives the methods of a kernel, if the object is one.
func (r *Reference) Kernel() *Kernel { return &Kernel{r.object} }

// Event gives the methods of an event, if the object is one.
func (r *Reference) Event() *Event { return &Event{r.object} }

// Queue gives the methods of a command-queue, if the object is one.
func (r *Reference) Queue() *Queue { return &Queue{r.object} }
