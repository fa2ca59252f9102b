package cl

// Parameter describes a parameter of a kernel, as the driver reports it.
type Parameter struct {
	Type    string // as it is declared, without qualifiers, such as "uint4*"
	Address AddressQualifier
	Access  AccessQualifier
}

// Parameter is clGetKernelArgInfo, which needs a program that was built from source with -cl-kernel-arg-info.
func (k *Kernel) Parameter(index int) (Parameter, error) {
	answers := map[Param][]byte{}
	for _, p := range []Param{KernelArgTypeName, KernelArgAddressQualifier, KernelArgAccessQualifier} {
		answer, err := query(k.context.driver, "clGetKernelArgInfo", Object(k.Handle), Int(index), Int(p))
		if err != nil {
			return Parameter{}, err
		}
		answers[p] = answer
	}
	return Parameter{
		Type:    cString(answers[KernelArgTypeName]),
		Address: AddressQualifier(Uint(answers[KernelArgAddressQualifier])),
		Access:  AccessQualifier(Uint(answers[KernelArgAccessQualifier])),
	}, nil
}
