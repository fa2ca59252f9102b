// Package macro writes the build options that define a kernel's macros.
package macro

// If gives the option that defines a macro, with a space before it, or nothing.
func If(defined bool, name string) string {
	if defined {
		return " -D" + name
	}
	return ""
}
