package slice

import "clconform/harness/cl"

// Over makes a Slicer of the caller's own images, for sizes at which New would spend longer than the device. It can
// only Launch.
func Over(program *cl.Program, c Config, input *cl.Mem, outputs ...*cl.Mem) (*Slicer, error) {
	kernel, err := program.Kernel("slice")
	if err != nil {
		return nil, err
	}
	return &Slicer{Kernel: kernel, config: c, input: input, outputs: outputs}, c.Validate()
}
