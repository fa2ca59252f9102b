package tile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"clconform/reference/numeric"
)

// This file checks that a program is well formed and well typed. A tile is a variable or a constant: a small matrix
// whose rows are OpenCL vectors. A View is a rectangle of a tile.

const maxHeight = 1 << 16

var (
	identifier  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,63}$`)
	placeholder = regexp.MustCompile(`\$[0-9]`)
	widths      = Widths()
)

// Validate reports the first way in which the program is ill-formed or ill-typed. The error names the operation and its
// operands.
func (p *Program) Validate() error {
	if err := checkName("kernel", p.Name); err != nil {
		return err
	}
	for _, a := range p.Tensors {
		if err := checkName("tensor", a.Name); err != nil {
			return err
		}
		if !a.Type.IsFloat() && !a.Type.IsInteger() || a.Image && a.Type != Half && a.Type != Float {
			return fmt.Errorf("tensor %s cannot hold %v: a buffer holds numbers, an image half or float",
				a.Name, a.Type)
		}
	}
	sizes, err := SizesOf(p.Aggregates)
	if err != nil {
		return err
	}
	for _, t := range p.Tiles {
		if err := p.checkTile(t, sizes); err != nil {
			return err
		}
	}
	for i, f := range p.Functions {
		if err := p.checkSignature(f); err != nil {
			return fmt.Errorf("function %d: %w", i, err)
		}
	}
	for s := range p.Statements() {
		if err := p.checkStmt(s); err != nil {
			return p.errorIn(s, err)
		}
	}
	if err := p.checkTensorUse(); err != nil {
		return err
	}
	return p.checkScopes()
}

func (p *Program) errorIn(s *Stmt, err error) error { return fmt.Errorf("%s: %w", p.Describe(s), err) }

// checkTensorUse checks that the kernel uses each tensor in only one way.
func (p *Program) checkTensorUse() error {
	passed, imageUse := map[int]bool{}, map[int]Op{}
	for _, t := range p.Tiles {
		if t.Kind != Passed {
			continue
		}
		if passed[t.Tensor] {
			return fmt.Errorf("tensor %s is passed twice", p.Tensors[t.Tensor].Name)
		}
		passed[t.Tensor] = true
	}
	for s := range p.Statements() {
		if s.Op != Load && s.Op != Store {
			continue
		}
		if passed[s.Tensor] {
			return p.errorIn(s, errors.New("a tensor that is passed as a form cannot be loaded or stored"))
		}
		if use, used := imageUse[s.Tensor]; used && use != s.Op && p.Tensors[s.Tensor].Image {
			return p.errorIn(s, errors.New("an image cannot be both loaded and stored"))
		}
		imageUse[s.Tensor] = s.Op
	}
	return nil
}

func checkName(what, name string) error {
	if !identifier.MatchString(name) {
		return fmt.Errorf("%s name %q is not a letter followed by up to 63 letters, digits or underscores", what, name)
	}
	return nil
}

func (p *Program) checkTile(t Tile, sizes Sizes) error {
	var problem string
	switch {
	case t.Type > Double || t.Kind > Pointer:
		problem = "unknown type or kind"
	case t.Kind.inMemory():
		return p.checkObject(t, sizes)
	case t.Form != Form{} || t.Space != PrivateSpace:
		problem = "only an object, a passed argument or a pointer has a form and a space"
	case t.Height < 1 || t.Height > maxHeight || !slices.Contains(widths, t.Width):
		problem = fmt.Sprintf("the height must be 1 to %d and the width one of %v", maxHeight, widths)
	case t.Kind == Constant && len(t.Bits) != t.Height*t.Width:
		problem = "a constant needs one value for each element"
	case t.Kind == Constant && t.Type == Bool && slices.Max(t.Bits) > 1:
		problem = "a bool is 0 or 1"
	case t.Kind == Parameter && (t.Tensor < 0 || t.Tensor >= len(p.Tensors) || t.Component > Dim1xDim2xDim3 ||
		t.Type != Int32 || t.Height*t.Width != 1):
		problem = "a parameter is one int32 component of a tensor argument"
	case t.Kind == Private || t.Kind == Local:
		return checkName("tile", t.Name)
	default:
		return nil
	}
	return fmt.Errorf("tile %q %v[%dx%d]: %s", t.Name, t.Type, t.Height, t.Width, problem)
}

// checkView checks that a view lies inside its tile, and is of a Local tile exactly if local is set. It also accepts an
// Object, a Passed or a Pointer; the check of each statement decides whether that is allowed there.
func (p *Program) checkView(v View, local bool) error {
	if v == (View{}) || v.Tile < 0 || v.Tile >= len(p.Tiles) {
		return errors.New("an operand is missing")
	}
	t := p.Tiles[v.Tile]
	if !slices.Contains(widths, v.Width) || v.Height < 1 || v.Row < 0 || v.Column < 0 ||
		v.Row > t.Height-v.Height || v.Column > t.Width-v.Width {
		return fmt.Errorf("a view of %dx%d at (%d, %d) must lie inside its %dx%d tile and have a width of %v",
			v.Height, v.Width, v.Row, v.Column, t.Height, t.Width, widths)
	}
	return require((t.Kind == Local) == local && (!local || v.Height == t.Height && v.Width == t.Width),
		"a local tile is used whole, as the memory of load_local or store_local")
}

func require(ok bool, otherwise string) error {
	if ok {
		return nil
	}
	return errors.New(otherwise)
}

func (p *Program) checkOperands(s *Stmt) error {
	if !s.Op.known() {
		return errors.New("unknown operation")
	}
	if !s.Op.Placed() && len(s.Path) > 0 {
		return errors.New("it takes no path")
	}
	if len(s.Operands()) != s.Op.Operands() && !s.Op.has(variadic) {
		return fmt.Errorf("it takes %d operands", s.Op.Operands())
	}
	for i, v := range s.Views() {
		if err := p.checkView(v, i == 0 && (s.Op == LoadLocal || s.Op == StoreLocal)); err != nil {
			return err
		}
		if p.Tiles[v.Tile].Kind.inMemory() && !s.Op.Placed() && s.Op != Call && s.Op != AsyncCopy {
			return errors.New("an object or a pointer is no operand: read it")
		}
	}
	if s.Op != If && len(s.Else) > 0 || !s.Op.has(hasBody) && len(s.Body) > 0 {
		return errors.New("it takes no block")
	}
	switch {
	case s.Op.has(noDst):
		return require(s.Dst == View{}, "it takes no destination")
	case s.Dst == View{}:
		return require(s.Op.has(mayLackDst), "an operand is missing")
	}
	return require(p.isVariable(s.Dst), "the destination is read-only")
}

// isVariable tells whether a statement can set a view, and whether it can be a parameter of a function.
func (p *Program) isVariable(v View) bool {
	t := &p.Tiles[v.Tile]
	return t.Kind == Private || t.Kind == Pointer || t.Kind == Object && t.Space == PrivateSpace && t.Form.Length == 0
}

// isInteger tells whether a view is an integer scalar.
func (p *Program) isInteger(v View) bool { return scalar(v) && p.TypeOf(v).IsInteger() }

func (p *Program) checkStmt(s *Stmt) error {
	if err := p.checkOperands(s); err != nil {
		return err
	}
	switch {
	case s.Op.Placed():
		return p.checkPlaced(s)
	case s.Op.OnSubGroup():
		return p.checkSubGroup(s)
	case s.Op.has(identifies):
		return require(p.FormOf(s.Dst).isWideIntegerScalar() && scalar(s.Dst) && 0 <= s.Dim && s.Dim < 3,
			"it needs a scalar of 32 or 64 bits and a dimension from 0 to 2")
	}
	switch s.Op {
	case Return, Barrier, Comment, Break, Continue, Goto, Label, Case:
		return nil
	case Switch:
		return p.checkSwitch(s)
	case Call:
		return p.checkCall(s)
	case AsyncCopy:
		return p.checkAsyncCopy(s)
	case MatMul:
		return p.checkMatMul(s)
	case If, For, While, Do:
		return p.checkControl(s)
	case Load, Store:
		return p.checkAccess(s)
	case LoadLocal, StoreLocal:
		local, row, moved := s.Args[0], s.Args[1], s.Moved()
		return require(scalar(row) && p.TypeOf(row) == Int32 && !overlap(s.Dst, row) &&
			p.TypeOf(moved) == p.TypeOf(local) && moved.Width == local.Width && moved.Height <= local.Height,
			"it needs an int32 scalar for the row, and another tile of the local tile's type and width")
	case Print:
		return p.checkPrint(s)
	case Raw:
		if s.Dst == (View{}) && (len(s.Args) > 0 || s.Model != nil) {
			return errors.New("raw code with operands or a model needs a destination")
		}
		for _, m := range placeholder.FindAllString(s.Text, -1) {
			if s.Dst != (View{}) && int(m[1]-'0') > len(s.Args) {
				return fmt.Errorf("%s names no operand", m)
			}
		}
		return checkBroadcast(s)
	}
	if err := p.checkTypes(s); err != nil {
		return err
	}
	return checkBroadcast(s)
}

// Moved returns the tile that a load sets or a store reads.
func (s *Stmt) Moved() View {
	if s.Op == Store || s.Op == StoreLocal {
		return s.Args[len(s.Args)-1]
	}
	return s.Dst
}

func scalar(v View) bool { return v.Height == 1 && v.Width == 1 }

func overlap(a, b View) bool {
	return a.Tile == b.Tile && a.Row < b.Row+b.Height && b.Row < a.Row+a.Height &&
		a.Column < b.Column+b.Width && b.Column < a.Column+a.Width
}

func checkBroadcast(s *Stmt) error {
	for _, a := range s.Args {
		if a.Height != 1 && a.Height != s.Dst.Height || a.Width != 1 && a.Width != s.Dst.Width {
			return errors.New("an operand's height and width must be the destination's, or 1")
		}
		// Rows are computed from the top, so the last one must not read an earlier result.
		if overlap(s.Dst, a) && a.Row+a.Height < s.Dst.Row+s.Dst.Height {
			return errors.New("the destination overwrites a row of an operand before it is read")
		}
	}
	return nil
}

func (p *Program) checkTypes(s *Stmt) error {
	dst, args := p.TypeOf(s.Dst), s.Args
	if s.Op == Cast {
		c := s.Conversion
		roundingIsValid := (!c.Rounded || dst != Bool) && c.Mode <= numeric.TowardNegative
		return require((!c.Saturate || dst.IsInteger()) && roundingIsValid,
			"only a cast to an integer saturates, and only a cast to a number takes one of the four rounding modes")
	}
	if s.Op == Select {
		if c := p.TypeOf(args[0]); c != Bool && (!c.IsInteger() || c.Size() != dst.Size()) {
			return errors.New("the condition must be a bool or an integer of the destination's size")
		}
		args = args[1:]
	}
	t := p.TypeOf(args[0])
	switch {
	case slices.ContainsFunc(args, func(a View) bool { return p.TypeOf(a) != t }):
		return errors.New("the operands must have one type")
	case !s.Op.Takes(t):
		return fmt.Errorf("it is not defined on %v", t)
	case s.Op.Tests():
		return require(!dst.IsFloat(), "a truth value needs a bool or integer destination")
	}
	return require(dst == t, "the destination must have the operands' type")
}

func (p *Program) checkMatMul(s *Stmt) error {
	a, b := s.Args[0], s.Args[1]
	if a.Height != s.Dst.Height || b.Height != s.Dst.Width || a.Width != b.Width {
		return errors.New("an MxN destination needs operands of MxK and NxK")
	}
	if overlap(s.Dst, a) || overlap(s.Dst, b) {
		return errors.New("the destination overlaps an operand")
	}
	return p.checkTypes(s)
}

func (p *Program) checkControl(s *Stmt) error {
	a, b := s.Args[0], s.Args[1]
	areAlike := scalar(a) && scalar(b) && p.TypeOf(a) == p.TypeOf(b)
	if !areAlike || !s.Compare.Compares() || !s.Compare.Takes(p.TypeOf(a)) {
		return fmt.Errorf("the condition must compare two scalars of one type, and %v cannot compare these", s.Compare)
	}
	return require(s.Op != For || (s.Step == Add || s.Step == Sub) && scalar(s.Dst) && scalar(s.Args[2]) &&
		p.TypeOf(s.Dst) == p.TypeOf(s.Args[2]) && p.TypeOf(s.Dst) != Bool,
		"the update must add or subtract two scalar numbers of one type")
}

func (p *Program) checkAccess(s *Stmt) error {
	if s.Tensor < 0 || s.Tensor >= len(p.Tensors) {
		return errors.New("the tensor is missing")
	}
	tensor, moved, m := p.Tensors[s.Tensor], s.Moved(), s.Sampler
	for i, c := range s.Args[:5] {
		if p.TypeOf(c) != Int32 || c.Width != 1 || c.Height != 1 && (i != 1 || c.Height != moved.Height) {
			return errors.New("coordinates are int32 scalars, though y may be a column as high as the tile")
		}
		if overlap(s.Dst, c) {
			return errors.New("the destination overlaps a coordinate")
		}
	}
	switch {
	case p.TypeOf(moved) != tensor.Type:
		return errors.New("the tile must have the tensor's type")
	case m.Layout > Dim0Dim1xDim21 || m.X > OverlappingMin || m.Y > SkipLessThanZero:
		return errors.New("unknown sampler mode")
	case m.Leftover < 0 || m.Leftover >= moved.Width || m.Leftover > 0 && m.X != OverlappingMin:
		return fmt.Errorf("a leftover of %d needs OverlappingMin and a wider tile", m.Leftover)
	}
	return require(!tensor.Image || moved.Width == 4 && m.Leftover == 0,
		"an image moves rows of width 4, with no leftover")
}

func (p *Program) checkSubGroup(s *Stmt) error {
	t := p.TypeOf(s.Dst)
	operandFits := s.Op == Lane || scalar(s.Args[0]) && p.TypeOf(s.Args[0]) == t
	switch {
	case !scalar(s.Dst) || !p.FormOf(s.Dst).isWideIntegerScalar() || !operandFits:
		return errors.New("it needs integer scalars of one type, of 32 or 64 bits")
	case s.Op == Lane || s.Op == Broadcast:
		return nil
	}
	return require(s.Step == Min || s.Step == Max || s.Step == Add && !t.IsSigned(),
		"it combines by min or max, or an unsigned type by add")
}
