package ckw

import "clconform/reference/tile"

// language writes the parts of a program in which OpenCL C and SYCL differ. Its strings are source text.
type language interface {
	// Types and declarations.
	vectorType(t tile.Type, width int) string
	atomicType(t tile.Type) string
	addressSpace(space tile.Space) string // the qualifier, if there is one
	isBytes(a tile.Aggregate) bool        // whether it is an array of bytes, in place of its members
	canBeStatic(f tile.Form) bool         // whether a constant of this form can be at program scope
	declare(i int) string                 // a tile that is no parameter
	specifier(inlining tile.Inlining) string
	implicitParameters() (declarations, names []string) // those that every helper has before its own

	// Expressions.
	construct(typeName, elements string) string
	zeros(t tile.Type, width int) string
	swizzle(v tile.View, whole int) string     // the suffix that selects some columns of a vector
	swizzled(v tile.View, place string) string // several such columns as a vector
	arithmetic(a string, op tile.Op, b string, t tile.Type, width int) string
	convert(value string, to tile.Type, width int, c tile.Conversion) string
	truth(test string, from, to tile.Type, width int) string
	selectBy(no, yes, condition string) string
	loadVector(width int, pointer string) string
	storeVector(width int, value, pointer string) string
	workItem(s *tile.Stmt) string
	subGroup(s *tile.Stmt) string
	barrier() string

	// Statements.
	accessPlace(s *tile.Stmt)
	atomic(s *tile.Stmt)
	asyncCopy(s *tile.Stmt)
}

// openCL is the language OpenCL C. Its longer methods are in the files emit*.go and spell*.go.
type openCL struct{ *emitter }

func (e openCL) atomicType(t tile.Type) string        { return "atomic_" + e.typeName(t, 1) }
func (e openCL) addressSpace(space tile.Space) string { return e.keyword(space.String()) }
func (openCL) isBytes(tile.Aggregate) bool            { return false }
func (openCL) canBeStatic(tile.Form) bool             { return true }
func (openCL) implicitParameters() (_, _ []string)    { return nil, nil }

func (openCL) construct(typeName, elements string) string {
	return "(" + typeName + ")(" + elements + ")"
}
func (e openCL) zeros(t tile.Type, width int) string     { return e.splat(t, width, "0") }
func (openCL) swizzled(_ tile.View, place string) string { return place }

func (openCL) selectBy(no, yes, condition string) string {
	return "select(" + no + ", " + yes + ", " + condition + ")"
}

func (e openCL) arithmetic(a string, op tile.Op, b string, _ tile.Type, _ int) string {
	return e.binary(a, op, b)
}
