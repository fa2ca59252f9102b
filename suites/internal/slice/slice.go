// Package slice splits an NHWC tensor (batch, height, width, channels) that lies in an image along its channels,
// as mobile inference runtimes do. The images suite checks the result and the
// bandwidth suite times it.
package slice

import (
	_ "embed"
	"encoding/binary"
	"fmt"

	"clconform/harness/cl"
	"clconform/reference/texel"
)

// Source is the program. Build it with [Config.Options].
//
//go:embed slice.cl
var Source string

// Tensor is the size of an NHWC tensor.
type Tensor struct{ N, H, W, C int }

// String returns the size as "1x32x32x128".
func (t Tensor) String() string { return fmt.Sprintf("%dx%dx%dx%d", t.N, t.H, t.W, t.C) }

// texelsFor returns the number of RGBA texels that hold that many channels.
func texelsFor(channels int) int { return (channels + 3) / 4 }

// Config describes one slice.
type Config struct {
	Tensor  Tensor
	Outputs int
	// Half stores halves in place of floats.
	Half bool
	// NonUniform launches the exact range. Otherwise the range is rounded up to
	// whole work-groups and the kernel checks its bounds.
	NonUniform bool
	// Rows, if not 0, selects the streaming form of the kernel, in which each work-item handles that many rows. It
	// needs uniform work-groups.
	Rows int
}

// Validate says why the tensor cannot be sliced, if it cannot. A single output
// may have any number of channels.
func (c Config) Validate() error {
	switch t := c.Tensor; {
	case min(t.N, t.H, t.W, t.C, c.Outputs) < 1:
		return fmt.Errorf("cannot slice %v into %d outputs: every size must be at least 1", t, c.Outputs)
	case t.C%c.Outputs != 0:
		return fmt.Errorf("cannot slice %v: %d channels do not divide into %d outputs", t, t.C, c.Outputs)
	case c.Outputs > 1 && t.C/c.Outputs%4 != 0:
		return fmt.Errorf(
			"cannot slice %v into %d outputs: %d channels each is not a multiple of 4, the channels of a texel",
			t, c.Outputs, t.C/c.Outputs)
	}
	return nil
}

// Lacks names what the device would need to run the slice, or returns "".
func (c Config) Lacks(d *cl.Device) string {
	width, height := c.Tensor.W*texelsFor(c.Tensor.C), c.Tensor.N*c.Tensor.H
	switch {
	case !d.Images:
		return "images"
	case c.NonUniform && !d.NonUniformGroups():
		return "non-uniform work-groups"
	case width > d.Int(cl.DeviceImage2DMaxWidth),
		height > d.Int(cl.DeviceImage2DMaxHeight),
		c.Bytes()/2 > d.Int(cl.DeviceMaxMemAllocSize):
		return fmt.Sprintf("images of %dx%d texels", width, height)
	}
	return ""
}

// Options returns the build options for the device.
func (c Config) Options(d *cl.Device) string {
	var options string
	if c.NonUniform {
		options = d.Language() + " -DNON_UNIFORM"
	}
	if c.Rows > 0 {
		options += fmt.Sprintf(" -DROWS=%d", c.Rows)
	}
	if c.Half {
		options += " -DHALF"
	}
	if c.Half && d.Has("cl_khr_fp16") {
		options += " -DFP16"
	}
	return options
}

// Format returns the format of the images.
func (c Config) Format() texel.Format {
	if c.Half {
		return texel.Format{Order: texel.RGBA, Type: texel.HalfFloat}
	}
	return texel.Format{Order: texel.RGBA, Type: texel.Float}
}

// Bytes returns the bytes that one slice reads plus those that it writes.
func (c Config) Bytes() int {
	return 2 * c.Tensor.N * c.Tensor.H * c.Tensor.W * texelsFor(c.Tensor.C) * c.Format().Size()
}

// Range returns the exact range of the launch for one output.
func (c Config) Range() [3]int {
	return [3]int{texelsFor(c.Tensor.C / c.Outputs), c.Tensor.W, c.Tensor.N * c.Tensor.H}
}

// Slicer holds a packed tensor and its outputs on a device. They live until the
// context's current scope ends.
type Slicer struct {
	// Kernel is the slice kernel, for a caller that asks for its work-group limits.
	Kernel *cl.Kernel

	config  Config
	tensor  []byte // NHWC
	input   *cl.Mem
	outputs []*cl.Mem
}

// New makes a tensor from the seed, packs it into an image on the device and
// makes the outputs, filled with zeros.
func New(context *cl.Context, program *cl.Program, c Config, seed uint64) (*Slicer, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	s := &Slicer{config: c, tensor: c.elements(seed), outputs: make([]*cl.Mem, c.Outputs)}
	var err error
	if s.Kernel, err = program.Kernel("slice"); err != nil {
		return nil, err
	}
	if s.input, err = s.newImage(context, c.Tensor.C); err != nil {
		return nil, err
	}
	for k := range s.outputs {
		if s.outputs[k], err = s.newImage(context, c.Tensor.C/c.Outputs); err != nil {
			return nil, err
		}
	}
	if err := s.pack(context, program); err != nil {
		return nil, err
	}
	return s, s.Clear()
}

// elements returns numbers that are neither zero, subnormal, infinite nor NaN,
// which are those that every device must move bit for bit.
func (c Config) elements(seed uint64) []byte {
	count := c.Tensor.N * c.Tensor.H * c.Tensor.W * c.Tensor.C
	data := make([]byte, 0, count*c.Format().Type.WordSize())
	for range count {
		seed = seed*6364136223846793005 + 1442695040888963407
		if bits := uint32(seed >> 32); c.Half {
			data = binary.LittleEndian.AppendUint16(data, uint16(bits&0x83ff|(1+bits>>16%30)<<10))
		} else {
			data = binary.LittleEndian.AppendUint32(data, bits&0x807fffff|(1+bits>>23%254)<<23)
		}
	}
	return data
}

func (s *Slicer) box(channels int) cl.Box {
	t := s.config.Tensor
	return cl.Box{Region: [3]int{t.W * texelsFor(channels), t.N * t.H, 1}}
}

func (s *Slicer) newImage(context *cl.Context, channels int) (*cl.Mem, error) {
	size, f := s.box(channels).Region, s.config.Format()
	desc := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: size[0], Height: size[1]}
	return context.NewImage(cl.MemReadWrite, &cl.Format{Order: uint32(f.Order), Type: uint32(f.Type)}, desc, nil)
}

func (s *Slicer) pack(context *cl.Context, program *cl.Program) error {
	kernel, err := program.Kernel("pack")
	if err != nil {
		return err
	}
	buffer, err := context.NewBuffer(cl.MemReadOnly|cl.MemCopyHostPtr, len(s.tensor), s.tensor)
	if err != nil {
		return err
	}
	height, err := kernel.LongestGroup(1, 32)
	if err != nil {
		return err
	}
	size := s.config.Range()
	size[0] = texelsFor(s.config.Tensor.C)
	if err := s.launch(kernel, size, [3]int{1, height, 1}, buffer, s.config.Tensor.C, s.input); err != nil {
		return err
	}
	return buffer.Release()
}

func (s *Slicer) launch(kernel *cl.Kernel, size, local [3]int, from *cl.Mem, n int, to *cl.Mem) error {
	global := size
	if rows := s.config.Rows; rows > 1 && kernel == s.Kernel {
		global[2] = (size[2] + rows - 1) / rows
	}
	for i := range global {
		if local[i] < 1 {
			return fmt.Errorf("the local size %v is not at least 1 along every axis", local)
		}
		if !s.config.NonUniform {
			global[i] = (global[i] + local[i] - 1) / local[i] * local[i]
		}
	}
	return kernel.Launch(cl.Range{Global: global[:], Local: local[:]},
		cl.Value(int32(size[0]), int32(size[1]), int32(size[2]), 0), from, cl.Value(int32(n)), to)
}

// Launch queues one kernel for each output, with the given local size.
func (s *Slicer) Launch(local [3]int) error {
	size := s.config.Range()
	for k, output := range s.outputs {
		if err := s.launch(s.Kernel, size, local, s.input, k*size[0], output); err != nil {
			return err
		}
	}
	return nil
}

// Clear zeroes the outputs, so that the results of an earlier launch cannot make a later one pass.
func (s *Slicer) Clear() error {
	zeros := make([]byte, s.config.Bytes()/2/len(s.outputs))
	for _, output := range s.outputs {
		if err := output.WriteImage(s.box(s.config.Tensor.C/len(s.outputs)), 0, 0, zeros); err != nil {
			return err
		}
	}
	return nil
}

// Input reads the packed tensor back, and returns it with what it should be.
func (s *Slicer) Input() (seen, want []byte, err error) {
	return s.read(s.input, 0, s.config.Tensor.C)
}

// Output reads output k back, and returns it with what it should be.
func (s *Slicer) Output(k int) (seen, want []byte, err error) {
	channels := s.config.Tensor.C / len(s.outputs)
	return s.read(s.outputs[k], k*channels, channels)
}

func (s *Slicer) read(image *cl.Mem, first, channels int) (seen, want []byte, err error) {
	t, box, word := s.config.Tensor, s.box(channels), s.config.Format().Type.WordSize()
	want = make([]byte, box.Region[0]*box.Region[1]*4*word)
	for row := range t.N * t.H {
		for w := range t.W {
			pixel := s.tensor[((row*t.W+w)*t.C+first)*word:][:channels*word]
			for c := 0; c < channels; c += 4 {
				copy(want[(row*box.Region[0]+c/4*t.W+w)*4*word:][:4*word], pixel[c*word:])
			}
		}
	}
	seen = make([]byte, len(want))
	return seen, want, image.ReadImage(box, 0, 0, seen)
}
