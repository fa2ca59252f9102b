package tensorext

import (
	"clconform/harness"
	"clconform/harness/cl"
)

// This file makes invalid calls on the built-in kernels of cl_exp_defined_builtin_kernels. A cl.Block is the bytes of a
// C struct, and a cl.Link is a pointer or a handle inside one.

// request is the arguments of clCreateProgramWithDefinedBuiltInKernelsEXP, for one device and one kernel.
type request struct {
	deviceCount, kernelCount        int
	devices, ids, names, attributes cl.Arg
}

func (b builtIn) request(t *harness.T, attributes *cl.Block) request {
	return request{
		deviceCount: 1, devices: cl.Pointer(cl.Pointers(cl.Link{Handle: t.Device().Handle})),
		kernelCount: 1, ids: cl.Data([]uint32{b.id}),
		names:      cl.Pointer(cl.Pointers(cl.Link{Block: cl.Text(kernelName)})),
		attributes: cl.Pointer(cl.Pointers(cl.Link{Block: attributes})),
	}
}

func (r request) program(t *harness.T) (*cl.Program, error) {
	return t.CL().NewProgram(&cl.Call{
		Func: "clCreateProgramWithDefinedBuiltInKernelsEXP",
		Args: []cl.Arg{
			cl.Object(t.CL().Handle), cl.Int(r.deviceCount), r.devices,
			cl.Int(r.kernelCount), r.ids, r.names, r.attributes, cl.Data(make([]int32, 1)),
		},
	})
}

// badRequest makes a valid request for the colour conversion kernel invalid.
type badRequest struct {
	name       string
	invalidate func(*request)
}

func (b badRequest) String() string { return b.name }

func withAttributes(attributes *cl.Block) func(*request) {
	return func(r *request) { r.attributes = cl.Pointer(cl.Pointers(cl.Link{Block: attributes})) }
}

var smallPicture = extent{2, 2}

// rejectRequest checks that invalid requests return an error. Only an unapproved Khronos draft demands that, so
// anything but a crash is at most a warning.
var rejectRequest = harness.Test[badRequest]{
	Name: "tensor_ext/builtin/reject/create", Rule: colourKernel.rule(),
	Needs: harness.Always[badRequest](colourKernel.needs()...),
	Params: harness.Each("with", []badRequest{
		{"no_devices", func(r *request) { r.deviceCount = 0 }},
		{"null_devices", func(r *request) { r.devices = cl.Pointer(nil) }},
		{"no_kernels", func(r *request) { r.kernelCount = 0 }},
		{"null_ids", func(r *request) { r.ids = cl.Pointer(nil) }},
		{"unknown_id", func(r *request) { r.ids = cl.Data([]uint32{0x7fff0000}) }},
		{"null_names", func(r *request) { r.names = cl.Pointer(nil) }},
		{"null_name", func(r *request) { r.names = cl.Pointer(cl.Pointers(cl.Link{})) }},
		{"null_attribute_list", func(r *request) { r.attributes = cl.Pointer(nil) }},
		{"null_attributes", withAttributes(nil)},
		{"negative_size", withAttributes(extent{-2, 2}.conversion())},
	}...),
	Run: func(t *harness.T, b badRequest) {
		r := colourKernel.request(t, smallPicture.conversion())
		harness.Must(r.program(t))
		b.invalidate(&r)
		_, err := r.program(t)
		t.Advise(func() { t.Code("an invalid request for a built-in kernel is accepted", "", err) })
	},
}

// badUse breaks a rule of core OpenCL, which applies to built-in kernels too.
type badUse struct {
	name string
	want cl.Code
	call func(k *cl.Kernel, tensor *cl.Mem) error
}

func (b badUse) String() string { return b.name }

var rejectUse = harness.Test[badUse]{
	Name: "tensor_ext/builtin/reject/use", Rule: harness.API("Setting Kernel Arguments"),
	Needs: harness.Always[badUse](colourKernel.needs()...),
	Params: harness.Each("with", []badUse{
		{"argument_past_the_last", cl.InvalidArgIndex, func(k *cl.Kernel, tensor *cl.Mem) error {
			return k.SetArg(2, tensor)
		}},
		{"unset_argument", cl.InvalidKernelArgs, func(k *cl.Kernel, tensor *cl.Mem) error {
			return k.Launch(singleItem, tensor)
		}},
	}...),
	Run: func(t *harness.T, b badUse) {
		kernel := harness.Must(colourKernel.kernel(t, smallPicture.conversion()))
		err := b.call(kernel, bytesTensor(t, make([]byte, 64)))
		t.Code("an invalid call on a built-in kernel does not return the specified error code", "", err, b.want)
	},
}
