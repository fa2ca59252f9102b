package cl

import "unsafe"

// Texts gives the answer to a clGetDeviceInfo query that returns a list of pointers to strings, or nil if the query
// fails.
func (d *Device) Texts(p Param) (texts []string) {
	b, err := d.Claim(p)
	if err != nil {
		return nil
	}
	for _, text := range unsafe.Slice((**byte)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/8) {
		texts = append(texts, stringAt(text))
	}
	return texts
}
