package tile

import "fmt"

// Op is what a statement does.
type Op uint8

// The element-wise operations. Each sets Dst from Args; an operand of width or
// height 1 is broadcast to Dst's shape. Operands and Dst have one type unless
// stated otherwise.
//
// Not, And, Or and the comparisons give a truth value in a Dst of Bool or any
// integer type. As in OpenCL C, true is 1 in a Dst of width 1 and has every bit
// set in a wider one; in a Bool it is always 1.
const (
	Assign Op = iota
	Cast      // converts between any two types; see [Conversion]

	Not        // !a
	Complement // ~a
	Exp
	Tanh
	Sqrt
	Erf
	Fabs
	Log
	Round // halves go away from zero
	Floor

	Add
	Sub
	Mul
	Div
	Mod
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	And // a && b
	Or  // a || b
	BitAnd
	BitOr
	Xor
	ShiftLeft  // the count is taken modulo the promoted type's bits
	ShiftRight // likewise; arithmetic on signed types
	Min        // fmin on floats
	Max        // fmax on floats

	// Select is Args[0] ? Args[1] : Args[2]. The condition is a Bool or an integer
	// of Dst's size. A wide integer is tested by its top bit, any other for non-zero.
	Select
	// Clamp limits Args[0] to the range from Args[1] to Args[2].
	Clamp
)

// The other statements.
const (
	MatMul     Op = iota + Clamp + 1 // Dst += Args[0] * transposed Args[1], as a chain of fma
	If                               // if Args[0] Compare Args[1] then Body, else Else
	For                              // while Args[0] Compare Args[1]: Body, then Dst = Dst Step Args[2]
	Return                           // ends the work-item
	GlobalID                         // Dst = the id in dimension Dim
	LocalID                          // likewise
	GroupID                          // likewise
	Barrier                          // a work-group barrier that orders local and global memory
	Load                             // Dst = Tensor at Args: x, y, z, batch, dilation in y
	Store                            // Tensor at the same five Args = Args[5]
	LoadLocal                        // Dst = the rows of the local tile Args[0] from row Args[1]
	StoreLocal                       // the rows of the local tile Args[0] from row Args[1] = Args[2]
	Print                            // prints Args by the format Text; see [ParseFormat]
	Comment                          // Text
	Raw                              // the code Text for each row of Dst, with the meaning Model
)

// class is a set of element types.
type class uint8

const (
	bools class = 1 << iota
	integers
	floats
	numbers = integers | floats
)

var ops = [...]struct {
	name     string
	operands int
	takes    class
}{
	Assign: {"assign", 1, bools | numbers}, Cast: {"cast", 1, bools | numbers},
	Not: {"not", 1, bools | integers}, Complement: {"complement", 1, integers},
	Exp: {"exp", 1, floats}, Tanh: {"tanh", 1, floats}, Sqrt: {"sqrt", 1, floats}, Erf: {"erf", 1, floats},
	Fabs: {"fabs", 1, floats}, Log: {"log", 1, floats}, Round: {"round", 1, floats}, Floor: {"floor", 1, floats},
	Add: {"add", 2, numbers}, Sub: {"sub", 2, numbers}, Mul: {"mul", 2, numbers}, Div: {"div", 2, numbers},
	Mod:   {"mod", 2, integers},
	Equal: {"equal", 2, bools | numbers}, NotEqual: {"not_equal", 2, bools | numbers},
	Less: {"less", 2, numbers}, LessEqual: {"less_equal", 2, numbers},
	Greater: {"greater", 2, numbers}, GreaterEqual: {"greater_equal", 2, numbers},
	And: {"and", 2, bools | integers}, Or: {"or", 2, bools | integers},
	BitAnd: {"bit_and", 2, integers}, BitOr: {"bit_or", 2, integers}, Xor: {"xor", 2, bools | integers},
	ShiftLeft: {"shift_left", 2, integers}, ShiftRight: {"shift_right", 2, integers},
	Min: {"min", 2, numbers}, Max: {"max", 2, numbers},
	Select: {"select", 3, bools | numbers}, Clamp: {"clamp", 3, numbers},
	MatMul: {"matmul", 2, floats}, If: {"if", 2, 0}, For: {"for", 3, 0}, Return: {"return", 0, 0},
	GlobalID: {"global_id", 0, 0}, LocalID: {"local_id", 0, 0}, GroupID: {"group_id", 0, 0},
	Barrier: {"barrier", 0, 0}, Load: {"load", 5, 0}, Store: {"store", 6, 0},
	LoadLocal: {"load_local", 2, 0}, StoreLocal: {"store_local", 3, 0},
	Print: {"print", 0, 0}, Comment: {"comment", 0, 0}, Raw: {"raw", 0, 0},
}

// String returns the operation's name, such as "less_equal".
func (o Op) String() string {
	if o > Raw {
		return fmt.Sprintf("Op(%d)", uint8(o))
	}
	return ops[o].name
}

// Elementwise reports whether o is one of Assign to Clamp.
func (o Op) Elementwise() bool { return o <= Clamp }

// Operands returns how many operands an element-wise operation takes.
func (o Op) Operands() int { return ops[o].operands }

// Takes reports whether an element-wise operation or MatMul is defined on t.
func (o Op) Takes(t Type) bool {
	switch {
	case o > MatMul:
		return false
	case t.IsFloat():
		return ops[o].takes&floats != 0
	case t.IsInteger():
		return ops[o].takes&integers != 0
	default:
		return t == Bool && ops[o].takes&bools != 0
	}
}

// Compares reports whether o is one of the six comparisons.
func (o Op) Compares() bool { return Equal <= o && o <= GreaterEqual }

// Tests reports whether o gives a truth value.
func (o Op) Tests() bool { return o.Compares() || o == Not || o == And || o == Or }
