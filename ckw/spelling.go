package ckw

import (
	"fmt"
	"strings"
)

// Spelling is another way to write some part of a program, with exactly the same meaning in C99 and OpenCL C.
type Spelling uint8

// The spellings. Each comment shows a sample of what it writes. A new one goes at the end.
const (
	HexLiteral         Spelling = iota // 0x1f
	OctalLiteral                       // 037
	CharacterLiteral                   // '\x1f'
	CapitalLiteral                     // 31LU, 0X1P+00F
	LimitMacro                         // INT_MAX, FLT_MIN, true
	IntegerAsFloat                     // (float)3
	ConstantExpression                 // (1 << 5), (~4)
	Enumerator                         // enum { k = 31 };
	ConstantMacro                      // #define k (31)
	VectorOfVectors                    // (int4)((int2)(1, 2), 3, 4)

	Typedef               // typedef uint4 type0;
	LongTypeName          // unsigned int, long int
	StructTag             // struct s1
	Underscores           // __global, __kernel
	QualifierOrder        // uchar const global *p
	ExplicitPrivate       // private int t;
	Const                 // const int n, on a parameter or a LateDeclaration
	Volatile              // volatile int t;
	Restrict              // global uchar *restrict p; no two arguments may then be one buffer
	Aligned               // int a[4] __attribute__ ((aligned (8)));
	ArrayParameter        // global uchar p[]
	UnsizedArray          // int a[] = {1, 2};
	DesignatedInitialiser // {.m1 = 2, .m0 = 1}
	CompoundLiteral       // (s1){1, 2}, (int){t}
	LateDeclaration       // int t = a + b; where t is first set
	StorageClass          // static, extern, inline static
	Prototype             // a helper is declared before the kernel, and defined after it
	KernelHint            // __attribute__((vec_type_hint(float4)))

	PointerArithmetic  // *(a + i)
	ReversedSubscript  // i[a]
	Dereference        // (*p).m0, p[0]
	LetterSwizzle      // v.xy, v.SA
	HalfSwizzle        // v.lo.hi, v.odd
	CompoundAssignment // t += a
	Increment          // t++, --t
	SwappedOperands    // b + a, b > a
	CastOperator       // (int)f, or the conversion that an assignment makes; f fits in a valid program
	ImplicitWidening   // v * s for a vector and a scalar
	Conditional        // c ? a : b for select, min and max
	OperatorMacro      // #define op(a, b) ((a) + (b))
	NestedExpression   // (a + b) * c, without a variable for the sum; FP_CONTRACT is off
	Parentheses        // (a) + (b)
	CommaOperator      // a = b, c = d;

	ImplicitTest  // if (n), if (!n)
	NegatedIf     // if (!(a < b)), with the blocks exchanged
	IfAsSwitch    // switch ((int)(a < b))
	IfAsGoto      // if (!(a < b)) goto skip;
	SelectAsIf    // if (c) t = a; else t = b;
	SwitchAsGoto  // if (n == 1) goto arm;
	ForClause     // for (i = 0; i < n; i += 1)
	OtherLoop     // while in place of for, and for in place of while
	GuardedDo     // if (i < n) do { } while (i < n);
	EndlessLoop   // for (;;) { if (!(i < n)) break; }
	LoopAsGoto    // top: if (!(i < n)) goto end; goto top;
	UnrollHint    // __attribute__((opencl_unroll_hint(2))), from OpenCL C 2.0 on
	OmittedBraces // if (a < b) return;
	ExtraBlock    // { t = a; }, do { t = a; } while (0);

	Comments   // t = /* a; */ b; // c
	LineSplice // a backslash at the end of a line, even inside a token
	Digraphs   // <% %> <: :>
)

// Saved programs and baselines hold these names, so they never change.
var spellingNames = [...]string{
	HexLiteral:         "hex_literal",
	OctalLiteral:       "octal_literal",
	CharacterLiteral:   "character_literal",
	CapitalLiteral:     "capital_literal",
	LimitMacro:         "limit_macro",
	IntegerAsFloat:     "integer_as_float",
	ConstantExpression: "constant_expression",
	Enumerator:         "enumerator",
	ConstantMacro:      "constant_macro",
	VectorOfVectors:    "vector_of_vectors",

	Typedef:               "typedef",
	LongTypeName:          "long_type_name",
	StructTag:             "struct_tag",
	Underscores:           "underscores",
	QualifierOrder:        "qualifier_order",
	ExplicitPrivate:       "explicit_private",
	Const:                 "const",
	Volatile:              "volatile",
	Restrict:              "restrict",
	Aligned:               "aligned",
	ArrayParameter:        "array_parameter",
	UnsizedArray:          "unsized_array",
	DesignatedInitialiser: "designated_initialiser",
	CompoundLiteral:       "compound_literal",
	LateDeclaration:       "late_declaration",
	StorageClass:          "storage_class",
	Prototype:             "prototype",
	KernelHint:            "kernel_hint",

	PointerArithmetic:  "pointer_arithmetic",
	ReversedSubscript:  "reversed_subscript",
	Dereference:        "dereference",
	LetterSwizzle:      "letter_swizzle",
	HalfSwizzle:        "half_swizzle",
	CompoundAssignment: "compound_assignment",
	Increment:          "increment",
	SwappedOperands:    "swapped_operands",
	CastOperator:       "cast_operator",
	ImplicitWidening:   "implicit_widening",
	Conditional:        "conditional",
	OperatorMacro:      "operator_macro",
	NestedExpression:   "nested_expression",
	Parentheses:        "parentheses",
	CommaOperator:      "comma_operator",

	ImplicitTest:  "implicit_test",
	NegatedIf:     "negated_if",
	IfAsSwitch:    "if_as_switch",
	IfAsGoto:      "if_as_goto",
	SelectAsIf:    "select_as_if",
	SwitchAsGoto:  "switch_as_goto",
	ForClause:     "for_clause",
	OtherLoop:     "other_loop",
	GuardedDo:     "guarded_do",
	EndlessLoop:   "endless_loop",
	LoopAsGoto:    "loop_as_goto",
	UnrollHint:    "unroll_hint",
	OmittedBraces: "omitted_braces",
	ExtraBlock:    "extra_block",

	Comments:   "comments",
	LineSplice: "line_splice",
	Digraphs:   "digraphs",
}

// Spellings returns every spelling, in the order of their numbers.
func Spellings() []Spelling {
	all := make([]Spelling, len(spellingNames))
	for i := range all {
		all[i] = Spelling(i)
	}
	return all
}

func (s Spelling) known() bool { return int(s) < len(spellingNames) }

// String returns the spelling's name, such as "hex_literal".
func (s Spelling) String() string {
	if !s.known() {
		return fmt.Sprintf("Spelling(%d)", uint8(s))
	}
	return spellingNames[s]
}

// MarshalText returns the spelling's name.
func (s Spelling) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a spelling's name, in any letter case.
func (s *Spelling) UnmarshalText(text []byte) error {
	for i, name := range spellingNames {
		if strings.EqualFold(name, string(text)) {
			*s = Spelling(i)
			return nil
		}
	}
	return fmt.Errorf("this release knows no spelling named %.64q", text)
}
