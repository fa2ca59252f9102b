package slice

import "clconform/harness/cl"

// Over makes a Slicer, which splits a tensor along its channels, on the caller's images. It is for large sizes, at
// which [New] would take longer to fill the images than the device takes to slice them. Only its method Launch may be
// used.
func Over(program *cl.Program, c Config, input *cl.Mem, outputs ...*cl.Mem) (*Slicer, error) {
	kernel, err := program.Kernel("slice")
	if err != nil {
		return nil, err
	}
	return &Slicer{Kernel: kernel, config: c, input: input, outputs: outputs}, c.Validate()
}
