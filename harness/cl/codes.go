package cl

import (
	"fmt"

	"clconform/internal/api"
)

// Code is an OpenCL status code.
type Code int32

// String gives the code's name and number, as in "CL_INVALID_VALUE (-30)".
func (c Code) String() string {
	if name := api.NameOf(api.Status, int64(c)); name != "" {
		return fmt.Sprintf("%s (%d)", name, int32(c))
	}
	if c == codeUnset {
		return "no status: errcode_ret was left unwritten"
	}
	return fmt.Sprintf("status %d", int32(c))
}
