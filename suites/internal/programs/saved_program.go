package programs

import "clconform/reference/tile"

// These types repeat those of package tile field for field, with names in place of the enumerations. The public types
// cannot marshal so themselves, since users have stored them with numbers.
type (
	namedProgram struct {
		Name    string
		Tiles   []namedTile
		Tensors []namedArgument
		Body    []namedStmt
	}
	namedTile struct {
		Name          string `json:",omitzero"`
		Kind          string `json:",omitzero"`
		Type          string
		Height, Width int
		Bits          []uint64 `json:",omitzero"`
		Tensor        int      `json:",omitzero"`
		Component     string   `json:",omitzero"`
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
		Name:    p.Name,
		Tiles:   convert(p.Tiles, nameTile),
		Tensors: convert(p.Tensors, nameArgument),
		Body:    convert(p.Body, nameStmt),
	}
}

func (p *namedProgram) resolve() (*tile.Program, error) {
	var r resolver
	program := &tile.Program{
		Name:    p.Name,
		Tiles:   convert(p.Tiles, r.tile),
		Tensors: convert(p.Tensors, r.argument),
		Body:    convert(p.Body, r.stmt),
	}
	return program, r.err
}

func nameTile(t tile.Tile) namedTile {
	named := namedTile{
		Name:   t.Name,
		Kind:   kindNames.optionalName(t.Kind),
		Type:   typeNames.names[t.Type],
		Height: t.Height,
		Width:  t.Width,
		Bits:   t.Bits,
		Tensor: t.Tensor,
	}
	if t.Kind == tile.Parameter {
		named.Component = componentNames.names[t.Component]
	}
	return named
}

func (r *resolver) tile(t namedTile) tile.Tile {
	return tile.Tile{
		Name:      t.Name,
		Kind:      kindNames.optionalValue(r, t.Kind),
		Type:      typeNames.value(r, t.Type),
		Height:    t.Height,
		Width:     t.Width,
		Bits:      t.Bits,
		Tensor:    t.Tensor,
		Component: componentNames.optionalValue(r, t.Component),
	}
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
