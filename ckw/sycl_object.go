package ckw

import (
	"fmt"
	"strconv"
	"strings"

	"clconform/reference/tile"
)

// This file writes SYCL's accesses to memory. A place is a location in memory, such as a[i].m0. A union or a packed
// struct is an array of bytes here, so a place within one is an offset into those bytes.

// bytesOf returns a pointer to the bytes of a place that lies within a union or a packed struct, or an empty string.
func (e sycl) bytesOf(s *tile.Stmt) string {
	form, indices := e.FormOf(s.Args[0]), s.Indices()
	var terms []string
	for i, step := range s.Path {
		if step == tile.Indexed {
			if form = form.Element(); terms != nil {
				terms = append(terms, fmt.Sprintf("%s * %d", e.row(indices[0], 0), e.sizes.Size(form)))
			}
			indices = indices[1:]
			continue
		}
		if terms == nil && e.isBytes(e.Aggregates[form.Aggregate-1]) {
			whole := tile.Stmt{Args: s.Args, Path: s.Path[:i]}
			terms = []string{"(" + e.lvalue(&whole) + ").bytes"}
		}
		var offset int
		if form, offset = e.sizes.Member(form, step); terms != nil {
			terms = append(terms, strconv.Itoa(offset))
		}
	}
	if terms == nil {
		return ""
	}
	return plus(terms...)
}

// bytesInitialiser takes the values of a form from the front of bits, and lists their bytes in little-endian order.
func (e *emitter) bytesInitialiser(f tile.Form, bits *[]uint64) string {
	sizes, _ := tile.SizesOf(e.Aggregates) // the program is valid
	data := make([]byte, sizes.Size(f))
	for offset, t := range sizes.Elements(f) {
		t.Put(data[offset:], 0, t.Value((*bits)[0]))
		*bits = (*bits)[1:]
	}
	return "{{" + strings.ReplaceAll(strings.Trim(fmt.Sprint(data), "[]"), " ", ", ") + "}}"
}

func (e sycl) accessPlace(s *tile.Stmt) {
	form, space, bytes := e.FormAt(s), e.Tiles[s.Args[0].Tile].Space, e.bytesOf(s)
	switch {
	case s.Op == tile.Read && form.Atomic:
		e.assign(s.Dst, e.atomicRef(s)+".load()")
	case s.Op == tile.Read && bytes != "":
		e.assign(s.Dst, "read_bytes<"+e.formName(form)+">("+bytes+")")
	case s.Op == tile.Read:
		e.assign(s.Dst, e.lvalue(s))
	case s.Op == tile.Write && form.Atomic:
		e.line("%s.store(%s);", e.atomicRef(s), e.row(s.Operands()[0], 0))
	case s.Op == tile.Write && bytes != "":
		e.line("write_bytes(%s, %s);", bytes, e.row(s.Operands()[0], 0))
	case s.Op == tile.Write:
		e.line("%s = %s;", e.lvalue(s), e.row(s.Operands()[0], 0))
	case s.Op == tile.Address && space == tile.GenericSpace && e.Tiles[s.Dst.Tile].Space != space:
		e.assign(s.Dst, fmt.Sprintf("cast_to<space::%v_space>(%s)", e.Tiles[s.Dst.Tile].Space, e.address(s)))
	case s.Op == tile.Address:
		e.assign(s.Dst, e.address(s))
	case s.Op == tile.SizeOf:
		e.assign(s.Dst, "sizeof("+declarator(form, e.formName(form))+")")
	case s.Op == tile.OffsetOf:
		if bytes == "" {
			bytes = e.address(s)
		}
		e.assign(s.Dst, "offset_from("+e.start(s.Args[0])+", "+bytes+")")
	case s.Op == tile.Remainder:
		e.assign(s.Dst, "misalignment("+e.address(s)+", "+e.row(s.Operands()[0], 0)+")")
	}
}

// atomicRef has the scope of the device only for the atomic types of C11. In a valid program, the other variables are
// updated by only one work-group.
func (e sycl) atomicRef(s *tile.Stmt) string {
	space, scope := e.Tiles[s.Args[0].Tile].Space, "work_group"
	if space == tile.GlobalSpace && e.FormAt(s).Atomic {
		scope = "device"
	}
	return fmt.Sprintf("atomically<scope::%s, space::%v_space>(%s)", scope, space, e.lvalue(s))
}

func (e sycl) atomic(s *tile.Stmt) {
	operands := s.Operands()
	if s.Step != tile.Equal {
		e.assign(s.Dst, fmt.Sprintf("%s.%s(%s)", e.atomicRef(s), atomicNames[s.Step].c11, e.row(operands[0], 0)))
		return
	}
	e.assign(s.Dst, e.row(operands[0], 0))
	e.line("%s.compare_exchange_strong(%s, %s);", e.atomicRef(s), e.place(s.Dst, 0), e.row(operands[1], 0))
}

func (e sycl) asyncCopy(s *tile.Stmt) {
	to, from := e.Tiles[s.Args[0].Tile], e.Tiles[s.Args[1].Tile]
	arguments := fmt.Sprintf("sycl::%v_ptr<%s>(%s), sycl::%v_ptr<%[2]s>(%[5]s), %s",
		to.Space, e.formName(to.Form), e.row(s.Args[0], 0), from.Space, e.row(s.Args[1], 0), e.row(s.Args[2], 0))
	if stride := e.row(s.Args[3], 0); stride != "1" {
		arguments += ", " + stride
	}
	e.line("item.wait_for(item.async_work_group_copy(%s));", arguments)
}
