package tile

import (
	"fmt"
	"math"
)

// Op is what a statement ([Stmt]) does. Dst, Args, Body and the other names in the comments below are fields of Stmt.
// Use its methods to classify it, not its number.
type Op uint8

// The element-wise operations. Each sets Dst from Args; an operand of width or height 1 is broadcast to Dst's shape.
// Operands and Dst have one type unless stated otherwise.
//
// Not, And, Or and the comparisons give a truth value in a Dst of Bool or any integer type. As in OpenCL C, true is 1
// in a Dst of width 1 and has every bit set in a wider one; in a Bool it is always 1.
const (
	Assign Op = iota
	Cast      // converts between any two types; see [Conversion]

	Not        // !a
	Complement // ~a
	Exp        // like Tanh, Erf and Log, it takes no Double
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

	// Select is Args[0] ? Args[1] : Args[2]. The condition is a Bool or an integer of Dst's size. A wide integer is
	// tested by its top bit, any other for non-zero.
	Select
	// Clamp limits Args[0] to the range from Args[1] to Args[2].
	Clamp
)

// The other statements. Stored programs hold these numbers, so a new operation of any kind goes at the end.
const (
	MatMul     Op = iota + Clamp + 1 // Dst += Args[0] * transposed Args[1], as a chain of fma
	If                               // if Args[0] Compare Args[1] then Body, else Else
	For                              // while Args[0] Compare Args[1]: Body, then Dst = Dst Step Args[2]
	Return                           // ends the work-item
	GlobalID                         // Dst = the id in dimension Dim
	LocalID                          // Dst = the local id in dimension Dim
	GroupID                          // Dst = the work-group's id in dimension Dim
	Barrier                          // a work-group barrier that orders local and global memory
	Load                             // Dst = Tensor at Args: x, y, z, batch, dilation in y
	Store                            // Tensor at the same five Args = Args[5]
	LoadLocal                        // Dst = the rows of the local tile Args[0] from row Args[1]
	StoreLocal                       // the rows of the local tile Args[0] from row Args[1] = Args[2]
	Print                            // prints Args by the format Text; see [ParseFormat]
	Comment                          // a comment that holds Text
	Raw                              // the code Text for each row of Dst, with the meaning Model
)

// More control flow.
const (
	While    Op = iota + Raw + 1 // while Args[0] Compare Args[1]: Body
	Do                           // Body, and again while Args[0] Compare Args[1]
	Switch                       // enters the Case in Body whose label equals the integer Args[0]
	Case                         // Body, then the next Case; the label is Args[0], and the default has none
	Break                        // leaves the innermost loop or Switch
	Continue                     // ends the iteration of the innermost loop
	Goto                         // goes forward to the Label with the number Target, but into no loop or Switch
	Label                        // a target of gotos; its number is Target
	Call                         // Dst = the function numbered Target, of Args; Dst is left out if it has no result
)

// The statements on a place (a location in memory, such as a[i].m), which Args[0] and Path name: see [Stmt.Indices].
// "The operand" is the first of [Stmt.Operands].
const (
	Read      Op = iota + Call + 1 // Dst, a row or a private Object, = the place
	Write                          // the place = the operand, a row or a private Object
	Address                        // Dst, a Pointer, = the address of the place
	SizeOf                         // the Uint32 Dst = the size of the place
	OffsetOf                       // the Uint32 Dst = the bytes from the start of Args[0] to the place
	Remainder                      // the Uint32 Dst = the place's address modulo the Uint32 operand

	// Atomic computes place = Step(place, operand) on a scalar in global or local memory. Dst, if there is one, gets
	// the old value. With the Step Assign it is an exchange. With the Step Equal it stores the second operand if the
	// place equals the first. Add and Sub need an unsigned type.
	Atomic
	// AsyncCopy makes the work-group copy Args[2] elements from the Pointer Args[1] to the Pointer Args[0], and waits.
	// One pointer is local and one is global. In global memory, Args[3] is the stride. The copy is no barrier, and it
	// needs a barrier before and after it.
	AsyncCopy
)

// The range and its sub-groups. A sub-group function combines the integer scalar Args[0] by a Step of Add, Min or Max.
// How work-items are divided into sub-groups is unspecified, so no result of a program may depend on it.
const (
	GlobalOffset  Op = iota + AsyncCopy + 1 // Dst = the program's Offset in dimension Dim
	Lane                                    // Dst = the id within the sub-group
	Reduce                                  // Dst = all lanes combined
	ScanInclusive                           // Dst = the lanes up to this one combined
	ScanExclusive                           // Dst = the lanes before this one combined
	Broadcast                               // Dst = Args[0] of lane 0; it has no Step
)

// class is a set of element types.
type class uint8

const (
	bools class = 1 << iota
	integers
	narrowFloats
	doubles
	floats  = narrowFloats | doubles
	numbers = integers | floats
	anyType = bools | numbers
)

// trait is a set of facts about an operation.
type trait uint16

const (
	elementwise   trait = 1 << iota // it sets each element of Dst from the matching ones of Args
	computes                        // it computes new values from its operands, and does not just move them
	tests                           // it gives a truth value
	compares                        // it can be the condition of an If or a For
	basicOperator                   // it is one of + - * /, for which the embedded profile has rules of their own
	controlFlow                     // it decides which statement comes next, or when
	noDst                           // it takes no destination
	variadic                        // it takes any number of operands
	mayLackDst                      // its destination is optional
	hasBody                         // it has a block in Body
	loops                           // it repeats its Body
	placed                          // it names a place in memory
	collective                      // all work-items of a group must reach it together
	onSubGroup                      // it is a function of the sub-group
	identifies                      // it gives an id or offset in dimension Dim
	ofKernel                        // it names an argument of the kernel, so only the kernel can contain it

	formula    = elementwise | computes
	logic      = formula | tests
	comparison = logic | compares
)

// ulpLimit is an operation's row in OpenCL C, "Relative Error as ULPs". Zero means correctly rounded.
type ulpLimit struct{ float, half, embeddedFloat, embeddedHalf float64 }

// definition holds all the traits of an operation.
type definition struct {
	name     string // saved programs hold it, so it never changes
	operands int    // how many operands it takes
	takes    class  // the element types that it accepts
	traits   trait
	ulps     ulpLimit
	function func(float64) float64 // the precise result of a function of one float
}

// ops has a row for every possible Op. The rows of unused numbers are empty.
var ops = [math.MaxUint8 + 1]definition{
	Assign: {name: "assign", operands: 1, takes: anyType, traits: elementwise},
	Cast:   {name: "cast", operands: 1, takes: anyType, traits: formula},

	Not:        {name: "not", operands: 1, takes: bools | integers, traits: logic},
	Complement: {name: "complement", operands: 1, takes: integers, traits: formula},
	Exp: {
		name: "exp", operands: 1, takes: narrowFloats, traits: formula,
		function: math.Exp, ulps: ulpLimit{3, 2, 4, 3},
	},
	Tanh: {
		name: "tanh", operands: 1, takes: narrowFloats, traits: formula,
		function: math.Tanh, ulps: ulpLimit{5, 2, 5, 3},
	},
	Sqrt: {
		name: "sqrt", operands: 1, takes: floats, traits: formula,
		function: math.Sqrt, ulps: ulpLimit{3, 1.5, 4, 1.5},
	},
	Erf: {
		name: "erf", operands: 1, takes: narrowFloats, traits: formula,
		function: math.Erf, ulps: ulpLimit{16, 4, 16, 4},
	},
	Fabs: {name: "fabs", operands: 1, takes: floats, traits: formula, function: math.Abs},
	Log: {
		name: "log", operands: 1, takes: narrowFloats, traits: formula,
		function: math.Log, ulps: ulpLimit{3, 2, 4, 3},
	},
	Round: {name: "round", operands: 1, takes: floats, traits: formula, function: math.Round},
	Floor: {name: "floor", operands: 1, takes: floats, traits: formula, function: math.Floor},

	Add: {name: "add", operands: 2, takes: numbers, traits: formula | basicOperator},
	Sub: {name: "sub", operands: 2, takes: numbers, traits: formula | basicOperator},
	Mul: {name: "mul", operands: 2, takes: numbers, traits: formula | basicOperator},
	Div: {
		name: "div", operands: 2, takes: numbers, traits: formula | basicOperator,
		ulps: ulpLimit{2.5, 1, 3, 1},
	},
	Mod:          {name: "mod", operands: 2, takes: integers, traits: formula},
	Equal:        {name: "equal", operands: 2, takes: anyType, traits: comparison},
	NotEqual:     {name: "not_equal", operands: 2, takes: anyType, traits: comparison},
	Less:         {name: "less", operands: 2, takes: numbers, traits: comparison},
	LessEqual:    {name: "less_equal", operands: 2, takes: numbers, traits: comparison},
	Greater:      {name: "greater", operands: 2, takes: numbers, traits: comparison},
	GreaterEqual: {name: "greater_equal", operands: 2, takes: numbers, traits: comparison},
	And:          {name: "and", operands: 2, takes: bools | integers, traits: logic},
	Or:           {name: "or", operands: 2, takes: bools | integers, traits: logic},
	BitAnd:       {name: "bit_and", operands: 2, takes: integers, traits: formula},
	BitOr:        {name: "bit_or", operands: 2, takes: integers, traits: formula},
	Xor:          {name: "xor", operands: 2, takes: bools | integers, traits: formula},
	ShiftLeft:    {name: "shift_left", operands: 2, takes: integers, traits: formula},
	ShiftRight:   {name: "shift_right", operands: 2, takes: integers, traits: formula},
	Min:          {name: "min", operands: 2, takes: numbers, traits: formula},
	Max:          {name: "max", operands: 2, takes: numbers, traits: formula},

	Select: {name: "select", operands: 3, takes: anyType, traits: formula},
	Clamp:  {name: "clamp", operands: 3, takes: numbers, traits: formula},
	MatMul: {name: "matmul", operands: 2, takes: floats, traits: computes},

	If:         {name: "if", operands: 2, traits: controlFlow | noDst | hasBody},
	For:        {name: "for", operands: 3, traits: controlFlow | hasBody | loops},
	Return:     {name: "return", traits: controlFlow | noDst},
	GlobalID:   {name: "global_id", traits: identifies},
	LocalID:    {name: "local_id", traits: identifies},
	GroupID:    {name: "group_id", traits: identifies},
	Barrier:    {name: "barrier", traits: controlFlow | noDst | collective},
	Load:       {name: "load", operands: 5, traits: ofKernel},
	Store:      {name: "store", operands: 6, traits: noDst | ofKernel},
	LoadLocal:  {name: "load_local", operands: 2},
	StoreLocal: {name: "store_local", operands: 3, traits: noDst},
	Print:      {name: "print", traits: variadic | noDst},
	Comment:    {name: "comment", traits: noDst},
	Raw:        {name: "raw", traits: variadic | mayLackDst},

	While:    {name: "while", operands: 2, traits: controlFlow | noDst | hasBody | loops},
	Do:       {name: "do", operands: 2, traits: controlFlow | noDst | hasBody | loops},
	Switch:   {name: "switch", operands: 1, traits: controlFlow | noDst | hasBody},
	Case:     {name: "case", traits: controlFlow | noDst | hasBody | variadic},
	Break:    {name: "break", traits: controlFlow | noDst},
	Continue: {name: "continue", traits: controlFlow | noDst},
	Goto:     {name: "goto", traits: controlFlow | noDst},
	Label:    {name: "label", traits: controlFlow | noDst},
	Call:     {name: "call", traits: controlFlow | variadic | mayLackDst},

	Read:      {name: "read", traits: placed},
	Write:     {name: "write", operands: 1, traits: placed | noDst},
	Address:   {name: "address", traits: placed},
	SizeOf:    {name: "size_of", traits: placed},
	OffsetOf:  {name: "offset_of", traits: placed},
	Remainder: {name: "remainder", operands: 1, traits: placed},
	Atomic:    {name: "atomic", traits: placed | variadic | mayLackDst},
	AsyncCopy: {name: "async_copy", operands: 4, traits: noDst | collective},

	GlobalOffset:  {name: "global_offset", traits: identifies},
	Lane:          {name: "lane", traits: onSubGroup},
	Reduce:        {name: "reduce", operands: 1, traits: onSubGroup | collective},
	ScanInclusive: {name: "scan_inclusive", operands: 1, traits: onSubGroup | collective},
	ScanExclusive: {name: "scan_exclusive", operands: 1, traits: onSubGroup | collective},
	Broadcast:     {name: "broadcast", operands: 1, traits: onSubGroup | collective},
}

// Ops returns every operation, in the order of their numbers.
func Ops() []Op {
	var all []Op
	for number := range ops {
		if o := Op(number); o.known() {
			all = append(all, o)
		}
	}
	return all
}

func (o Op) known() bool { return ops[o].name != "" }

func (o Op) has(t trait) bool { return ops[o].traits&t != 0 }

// String returns the operation's name, such as "less_equal".
func (o Op) String() string {
	if !o.known() {
		return fmt.Sprintf("Op(%d)", uint8(o))
	}
	return ops[o].name
}

// Elementwise reports whether o sets each element of Dst from the matching elements of its operands.
func (o Op) Elementwise() bool { return o.has(elementwise) }

// Operands returns how many operands an element-wise operation takes.
func (o Op) Operands() int { return ops[o].operands }

// Takes reports whether an element-wise operation or MatMul is defined on t.
func (o Op) Takes(t Type) bool {
	switch {
	case t == Double:
		return ops[o].takes&doubles != 0
	case t.IsFloat():
		return ops[o].takes&narrowFloats != 0
	case t.IsInteger():
		return ops[o].takes&integers != 0
	default:
		return t == Bool && ops[o].takes&bools != 0
	}
}

// Compares reports whether o is one of the six comparisons.
func (o Op) Compares() bool { return o.has(compares) }

// Tests reports whether o gives a truth value.
func (o Op) Tests() bool { return o.has(tests) }

// Computes reports whether o computes new values from its operands, as Add, Cast and MatMul do and Assign does not.
func (o Op) Computes() bool { return o.has(computes) }

// Steers reports whether o is control flow or a barrier.
func (o Op) Steers() bool { return o.has(controlFlow) }

// Loops reports whether o repeats its Body.
func (o Op) Loops() bool { return o.has(loops) }

// Placed reports whether a statement with o refers to a place in memory: an object, or a part of one.
func (o Op) Placed() bool { return o.has(placed) }

// OnSubGroup reports whether o is a function of the sub-group.
func (o Op) OnSubGroup() bool { return o.has(onSubGroup) }

// Approximate reports whether o need not round a float result correctly.
func (o Op) Approximate() bool { return ops[o].ulps != ulpLimit{} }
