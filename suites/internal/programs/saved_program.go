package programs

import "clconform/reference/tile"

// These types repeat those of package tile field for field, with names in place of the enumerations. The public types
// cannot be marshalled this way themselves, because users have stored them with numbers.
type (
	namedProgram struct {
		Name       string
		Tiles      []namedTile
		Tensors    []namedArgument
		Body       []namedStmt
		Functions  []namedFunction  `json:",omitzero"`
		Aggregates []namedAggregate `json:",omitzero"`
		Offset     [3]int           `json:",omitzero"`
	}
	namedFunction struct {
		Inlining   string      `json:",omitzero"`
		Parameters []tile.View `json:",omitzero"`
		Result     tile.View   `json:",omitzero"`
		Body       []namedStmt
	}
	namedAggregate struct {
		Members []namedForm
		Union   bool `json:",omitzero"`
		Packed  bool `json:",omitzero"`
		Aligned int  `json:",omitzero"`
	}
	namedForm struct {
		Type      string `json:",omitzero"`
		Width     int    `json:",omitzero"`
		Atomic    bool   `json:",omitzero"`
		Aggregate int    `json:",omitzero"`
		Length    int    `json:",omitzero"`
	}
	namedTile struct {
		Name          string `json:",omitzero"`
		Kind          string `json:",omitzero"`
		Type          string `json:",omitzero"`
		Height, Width int
		Bits          []uint64  `json:",omitzero"`
		Tensor        int       `json:",omitzero"`
		Component     string    `json:",omitzero"`
		Form          namedForm `json:",omitzero"`
		Space         string    `json:",omitzero"`
	}
	namedArgument struct {
		Name  string
		Type  string
		Image bool `json:",omitzero"`
	}
	namedStmt struct {
		Op         string
		Dst        tile.View       `json:",omitzero"`
		Args       []tile.View     `json:",omitzero"`
		Conversion namedConversion `json:",omitzero"`
		Compare    string          `json:",omitzero"`
		Step       string          `json:",omitzero"`
		Body       []namedStmt     `json:",omitzero"`
		Else       []namedStmt     `json:",omitzero"`
		Dim        int             `json:",omitzero"`
		Tensor     int             `json:",omitzero"`
		Sampler    namedSampler    `json:",omitzero"`
		Text       string          `json:",omitzero"`
		Target     int             `json:",omitzero"`
		Path       []int           `json:",omitzero"`
	}
	namedConversion struct {
		Saturate bool   `json:",omitzero"`
		Rounded  bool   `json:",omitzero"`
		Mode     string `json:",omitzero"`
	}
	namedSampler struct {
		Layout   string `json:",omitzero"`
		X        string `json:",omitzero"`
		Leftover int    `json:",omitzero"`
		Y        string `json:",omitzero"`
	}
)

func convert[From, To any](list []From, one func(From) To) (converted []To) {
	for _, element := range list {
		converted = append(converted, one(element))
	}
	return converted
}

func nameProgram(p *tile.Program) *namedProgram {
	return &namedProgram{
		Name:       p.Name,
		Tiles:      convert(p.Tiles, nameTile),
		Tensors:    convert(p.Tensors, nameArgument),
		Body:       convert(p.Body, nameStmt),
		Functions:  convert(p.Functions, nameFunction),
		Aggregates: convert(p.Aggregates, nameAggregate),
		Offset:     p.Offset,
	}
}

func (p *namedProgram) resolve() (*tile.Program, error) {
	var r resolver
	program := &tile.Program{
		Name:       p.Name,
		Tiles:      convert(p.Tiles, r.tile),
		Tensors:    convert(p.Tensors, r.argument),
		Body:       convert(p.Body, r.stmt),
		Functions:  convert(p.Functions, r.function),
		Aggregates: convert(p.Aggregates, r.aggregate),
		Offset:     p.Offset,
	}
	return program, r.err
}

func nameFunction(f tile.Function) namedFunction {
	return namedFunction{
		Inlining:   inliningNames.optionalName(f.Inlining),
		Parameters: f.Parameters,
		Result:     f.Result,
		Body:       convert(f.Body, nameStmt),
	}
}

func (r *resolver) function(f namedFunction) tile.Function {
	return tile.Function{
		Inlining:   inliningNames.optionalValue(r, f.Inlining),
		Parameters: f.Parameters,
		Result:     f.Result,
		Body:       convert(f.Body, r.stmt),
	}
}

func nameAggregate(a tile.Aggregate) namedAggregate {
	return namedAggregate{Members: convert(a.Members, nameForm), Union: a.Union, Packed: a.Packed, Aligned: a.Aligned}
}

func (r *resolver) aggregate(a namedAggregate) tile.Aggregate {
	return tile.Aggregate{Members: convert(a.Members, r.form), Union: a.Union, Packed: a.Packed, Aligned: a.Aligned}
}

func nameForm(f tile.Form) namedForm {
	return namedForm{
		Type:      typeNames.optionalName(f.Type),
		Width:     f.Width,
		Atomic:    f.Atomic,
		Aggregate: f.Aggregate,
		Length:    f.Length,
	}
}

func (r *resolver) form(f namedForm) tile.Form {
	return tile.Form{
		Type:      typeNames.optionalValue(r, f.Type),
		Width:     f.Width,
		Atomic:    f.Atomic,
		Aggregate: f.Aggregate,
		Length:    f.Length,
	}
}

func nameTile(t tile.Tile) namedTile {
	named := namedTile{
		Name:   t.Name,
		Kind:   kindNames.optionalName(t.Kind),
		Height: t.Height,
		Width:  t.Width,
		Bits:   t.Bits,
		Tensor: t.Tensor,
		Form:   nameForm(t.Form),
		Space:  spaceNames.optionalName(t.Space),
	}
	if t.Form == (tile.Form{}) {
		named.Type = typeNames.names[t.Type]
	}
	if t.Kind == tile.Parameter {
		named.Component = componentNames.names[t.Component]
	}
	return named
}

func (r *resolver) tile(t namedTile) tile.Tile {
	resolved := tile.Tile{
		Name:      t.Name,
		Kind:      kindNames.optionalValue(r, t.Kind),
		Height:    t.Height,
		Width:     t.Width,
		Bits:      t.Bits,
		Tensor:    t.Tensor,
		Component: componentNames.optionalValue(r, t.Component),
		Form:      r.form(t.Form),
		Space:     spaceNames.optionalValue(r, t.Space),
	}
	if t.Form == (namedForm{}) || t.Type != "" {
		resolved.Type = typeNames.value(r, t.Type)
	}
	return resolved
}

func nameArgument(a tile.Argument) namedArgument {
	return namedArgument{Name: a.Name, Type: typeNames.names[a.Type], Image: a.Image}
}

func (r *resolver) argument(a namedArgument) tile.Argument {
	return tile.Argument{Name: a.Name, Type: typeNames.value(r, a.Type), Image: a.Image}
}

func nameStmt(s tile.Stmt) namedStmt {
	return namedStmt{
		Op:         opNames.names[s.Op],
		Dst:        s.Dst,
		Args:       s.Args,
		Conversion: nameConversion(s.Conversion),
		Compare:    opNames.optionalName(s.Compare),
		Step:       opNames.optionalName(s.Step),
		Body:       convert(s.Body, nameStmt),
		Else:       convert(s.Else, nameStmt),
		Dim:        s.Dim,
		Tensor:     s.Tensor,
		Sampler:    nameSampler(s.Sampler),
		Text:       s.Text,
		Target:     s.Target,
		Path:       s.Path,
	}
}

func (r *resolver) stmt(s namedStmt) tile.Stmt {
	return tile.Stmt{
		Op:         opNames.value(r, s.Op),
		Dst:        s.Dst,
		Args:       s.Args,
		Conversion: r.conversion(s.Conversion),
		Compare:    opNames.optionalValue(r, s.Compare),
		Step:       opNames.optionalValue(r, s.Step),
		Body:       convert(s.Body, r.stmt),
		Else:       convert(s.Else, r.stmt),
		Dim:        s.Dim,
		Tensor:     s.Tensor,
		Sampler:    r.sampler(s.Sampler),
		Text:       s.Text,
		Target:     s.Target,
		Path:       s.Path,
	}
}

func nameConversion(c tile.Conversion) namedConversion {
	named := namedConversion{Saturate: c.Saturate, Rounded: c.Rounded}
	if c.Rounded {
		named.Mode = roundingNames.names[c.Mode]
	}
	return named
}

func (r *resolver) conversion(c namedConversion) tile.Conversion {
	return tile.Conversion{Saturate: c.Saturate, Rounded: c.Rounded, Mode: roundingNames.optionalValue(r, c.Mode)}
}

func nameSampler(s tile.Sampler) namedSampler {
	return namedSampler{
		Layout:   layoutNames.optionalName(s.Layout),
		X:        borderXNames.optionalName(s.X),
		Leftover: s.Leftover,
		Y:        borderYNames.optionalName(s.Y),
	}
}

func (r *resolver) sampler(s namedSampler) tile.Sampler {
	return tile.Sampler{
		Layout:   layoutNames.optionalValue(r, s.Layout),
		X:        borderXNames.optionalValue(r, s.X),
		Leftover: s.Leftover,
		Y:        borderYNames.optionalValue(r, s.Y),
	}
}
