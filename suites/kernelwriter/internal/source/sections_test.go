package source

import (
	"slices"
	"testing"
)

// sectionsWithForms and sectionsWithoutForms together list the sections of C99's chapters 5 and 6 that have rules of
// their own, and those of OpenCL C's chapter on the language.
var sectionsWithForms = []string{
	// C99
	"5.1.1.2", "5.2.1", "5.2.1.1", "5.2.2", "5.2.4.1", "5.2.4.2", "6.2.1", "6.2.2", "6.2.3", "6.2.4", "6.2.5",
	"6.2.6", "6.2.7", "6.3.1.1", "6.3.1.2", "6.3.1.3", "6.3.1.4", "6.3.1.5", "6.3.1.8", "6.3.2.1", "6.3.2.2",
	"6.3.2.3", "6.4", "6.4.1", "6.4.2.1", "6.4.2.2", "6.4.3", "6.4.4.1", "6.4.4.2", "6.4.4.3", "6.4.4.4", "6.4.5",
	"6.4.6", "6.4.8", "6.4.9", "6.5", "6.5.1", "6.5.2.1", "6.5.2.2", "6.5.2.3", "6.5.2.4", "6.5.2.5", "6.5.3.1",
	"6.5.3.2", "6.5.3.3", "6.5.3.4", "6.5.4", "6.5.5", "6.5.6", "6.5.7", "6.5.8", "6.5.9", "6.5.10", "6.5.11",
	"6.5.12", "6.5.13", "6.5.14", "6.5.15", "6.5.16", "6.5.16.1", "6.5.16.2", "6.5.17", "6.6", "6.7", "6.7.1",
	"6.7.2", "6.7.2.1", "6.7.2.2", "6.7.2.3", "6.7.3", "6.7.3.1", "6.7.4", "6.7.5", "6.7.5.1", "6.7.5.2", "6.7.5.3",
	"6.7.6", "6.7.7", "6.7.8", "6.8", "6.8.1", "6.8.2", "6.8.3", "6.8.4.1", "6.8.4.2", "6.8.5", "6.8.5.1", "6.8.5.2",
	"6.8.5.3", "6.8.6.1", "6.8.6.2", "6.8.6.3", "6.8.6.4", "6.9", "6.9.1", "6.9.2", "6.10", "6.10.1", "6.10.2",
	"6.10.3", "6.10.3.1", "6.10.3.2", "6.10.3.3", "6.10.3.4", "6.10.3.5", "6.10.4", "6.10.5", "6.10.6", "6.10.7",
	"6.10.8", "6.10.9",

	// OpenCL C
	"Features", "Built-in Scalar Data Types", "Double-Precision Floating-Point Support", "The half Data Type",
	"Built-in Vector Data Types", "Other Built-in Data Types", "Reserved Data Types", "Alignment of Types",
	"Vector Literals", "Vector Components", "Aliasing Rules", "Keywords", "Implicit Conversions", "Explicit Casts",
	"Reinterpreting Types Using Unions", "Reinterpreting Types Using as_type() and as_typen()", "Pointer Casting",
	"Usual Arithmetic Conversions", "Arithmetic Operators", "Unary Operators", "Pre- and Post-Operators",
	"Relational Operators", "Equality Operators", "Bitwise Operators", "Logical Operators", "Unary Logical Operator",
	"Ternary Selection Operator", "Shift Operators", "Sizeof Operator", "Comma Operator", "Indirection Operator",
	"Address Operator", "Assignment Operator", "Vector Operations", "Address Space Qualifiers",
	"__global (or global)", "__local (or local)", "__constant (or constant)", "__private (or private)",
	"The Generic Address Space", "Usage for Declaration Scopes and Variable Types", "Initialization", "Inference",
	"Address Space Conversions", "Access Qualifiers", "__kernel (or kernel)", "Optional Attribute Qualifiers",
	"Storage-Class Specifiers", "Restrictions", "Preprocessor Directives and Macros",
	"Preprocessor Directives for Optional Extensions", "Attribute Qualifiers", "Specifying Attributes of Types",
	"Specifying Attributes of Functions", "Specifying Attributes of Variables",
	"Specifying Attribute for Unrolling Loops", "Declaring and Using a Block", "Declaring a Block Reference",
	"Block Literal Expressions", "Control Flow",

	// Of the built-in functions, only those whose use is a matter of how a kernel is written.
	"Built-in Functions", "Work-Item Functions", "Math Functions", "Floating-point Macros and Pragmas",
	"Integer Macros", "Vector Data Load and Store Functions",
	"Synchronization Functions", "Legacy Explicit Memory Fence Functions",
	"Address Space Qualifier Functions",
	"Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch", "Atomic Functions", "printf",
	"printf Format String", "Differences Between OpenCL C and C99 printf", "Image Read and Write Functions",
}

var sectionsWithoutForms = map[string]string{
	"5.1.1.1": "programs of several translation units are in kernelwriter/random, with build=linked",
	"5.1.1.3": "a diagnostic may be only a line in the build log, which has no format",
	"5.1.2":   "a kernel has no main function",
	"5.2.1.2": "the locale of a compiler is not defined",
	"5.2.3":   "OpenCL C has no signals",
	"6.3.1.6": "OpenCL C has no complex types",
	"6.3.1.7": "OpenCL C has no complex types",
	"6.4.7":   "a header has a name only in clCompileProgram or with -I, which the suites api and commands check",
	"6.11":    "it says only what may change in future",

	"Explicit Conversions": "kernelwriter/cast checks them",
	"Specifying Attributes of Blocks and Control-Flow-Statements": "it defines no attribute",
}

func TestEverySectionHasAFormOrAReason(t *testing.T) {
	cited := map[string]bool{}
	for _, f := range allForms() {
		for _, section := range f.sections {
			cited[section] = true
			if !slices.Contains(sectionsWithForms, section) {
				t.Errorf("%s/%s cites %q, which is not among the sections with forms", f.file, f.name, section)
			}
		}
	}
	for _, section := range sectionsWithForms {
		if !cited[section] {
			t.Errorf("no form cites %q", section)
		}
	}
	for section, reason := range sectionsWithoutForms {
		if cited[section] {
			t.Errorf("a form cites %q, which is said to have none because %s", section, reason)
		}
	}
}
