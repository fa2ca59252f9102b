package cl

import (
	"fmt"

	"clconform/internal/api"
)

// Code is an OpenCL status code.
type Code int32

// String gives the code's name and number, as in "CL_INVALID_VALUE (-30)". The code of an extension has only its
// number. This text is part of the symptoms that baselines store, so it must not change with the headers.
func (c Code) String() string {
	isCore := c >= MaxSizeRestrictionExceeded || c == PlatformNotFoundKHR
	if name := api.NameOf(api.Status, int64(c)); isCore && name != "" {
		return fmt.Sprintf("%s (%d)", name, int32(c))
	}
	if c == codeUnset {
		return "no status: errcode_ret was left unwritten"
	}
	return fmt.Sprintf("status %d", int32(c))
}
