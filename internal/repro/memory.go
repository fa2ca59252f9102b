package repro

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
	"clconform/internal/text/plain"
)

// shortText is the most bytes of text that are written in the program itself, and not in a file.
const shortText = 200

// region is host memory that has a name in the reproducer.
type region struct {
	name     string
	bytes    []byte // the memory itself, which also keeps its address from being reused
	lastSeen []byte // what it held after the latest call that used it
	answer   bool   // it belongs to a query

	mapped bool
	// For a mapped image, whose pitches are the driver's choice: the C arguments that turn an offset in this run's
	// mapping into one in the reproducer's.
	pitches     string
	width, rows int
}

// find gives the newest region that holds all of b, and where.
func (r *Recorder) find(b []byte) (*region, int) {
	for _, g := range slices.Backward(r.regions) {
		if offset := int(cl.Address(b) - cl.Address(g.bytes)); offset >= 0 && offset+len(b) <= len(g.bytes) {
			return g, offset
		}
	}
	return nil, 0
}

// at is a C expression for an address in the region.
func (g *region) at(offset int) string {
	switch {
	case g.pitches != "":
		return fmt.Sprintf("%s + repitch(%d, %s)", g.name, offset, g.pitches)
	case offset == 0:
		return g.name
	}
	return fmt.Sprintf("(char *)%s + %d", g.name, offset)
}

// pointer gives a C expression for a block, and adds to the step what it takes to fill it.
func (r *Recorder) pointer(s *step, b *cl.Block) string {
	switch {
	case b == nil || len(b.Bytes) == 0:
		return "NULL"
	case b.Text && len(b.Bytes) < shortText:
		return plain.C(string(b.Bytes[:len(b.Bytes)-1]))
	case b.Text:
		return fmt.Sprintf("text(%s)", r.file(s, r.newName("source")+".cl", b.Bytes[:len(b.Bytes)-1]))
	}
	links := make([]string, len(b.Links))
	for i, link := range b.Links {
		if links[i] = r.object(link.Handle); link.Block != nil {
			links[i] = r.pointer(s, link.Block)
		}
	}
	if len(links) == 1 && len(b.Bytes) == 8 && b.Links[0].Block == nil && isVariable.MatchString(links[0]) {
		return "&" + links[0]
	}
	if len(links) > 0 && 8*len(links) == len(b.Bytes) {
		return fmt.Sprintf("POINTERS(%s)", strings.Join(links, ", "))
	}
	g, offset := r.find(b.Bytes)
	switch {
	case g == nil || g.answer:
		name := r.newName("host")
		g, offset = r.declare(s, name, name, b, fmt.Sprintf("void *%s = %s;", name, r.content(s, b.Bytes))), 0
	case !g.mapped && !b.Changing && !bytes.Equal(g.lastSeen[offset:][:len(b.Bytes)], b.Bytes):
		store := fmt.Sprintf("memcpy(%s, %s, %d);", g.at(offset), r.content(s, b.Bytes), len(b.Bytes))
		s.Prepare = append(s.Prepare, store)
	}
	for i, link := range b.Links {
		s.Prepare = append(s.Prepare, fmt.Sprintf("*(const void **)(%s) = %s;", g.at(offset+link.Offset), links[i]))
	}
	if offset == 0 && !g.mapped {
		return g.name
	}
	return "(void *)(" + g.at(offset) + ")"
}

var isVariable = regexp.MustCompile(`^[a-z]+\d*$`)

// declare adds a variable to a step. address is the C expression for its memory, which stands for the block's.
func (r *Recorder) declare(s *step, name, address string, b *cl.Block, statement string) *region {
	g := &region{name: address, bytes: b.Bytes, lastSeen: slices.Clone(b.Bytes)}
	r.regions, s.Defines, s.Prepare = append(r.regions, g), append(s.Defines, name), append(s.Prepare, statement)
	return g
}

// content gives a C expression for new memory that holds b. [Bundle.inlineData] later removes most of the files.
func (r *Recorder) content(s *step, b []byte) string {
	skew := cl.Address(b) % 4096 // drivers treat aligned memory differently
	if name := r.moduleFile(s, b); name != "" {
		return fmt.Sprintf("load(%s, %d)", name, skew)
	}
	if len(b) > 16 && bytes.Count(b, b[:1]) == len(b) {
		return fmt.Sprintf("memset(allocate(%d, %d), %#x, %[1]d)", len(b), skew, b[0])
	}
	return fmt.Sprintf("load(%s, %d)", r.file(s, r.newName("data")+".bin", b), skew)
}

func (r *Recorder) file(s *step, name string, content []byte) string {
	r.save(name, content)
	s.Files = append(s.Files, name)
	return plain.C(name)
}

// noteContent notes what a call left in a block, so that only the host's own changes are written into the reproducer.
func (r *Recorder) noteContent(b *cl.Block) {
	if b == nil || len(b.Bytes) == 0 {
		return
	}
	if g, offset := r.find(b.Bytes); g != nil && !g.mapped {
		copy(g.lastSeen[offset:], b.Bytes)
	}
	for _, link := range b.Links {
		r.noteContent(link.Block)
	}
}

func (r *Recorder) addMapping(s *step, call *cl.Call) {
	g := &region{name: s.Result, bytes: call.Mapped, mapped: true}
	if c, ok := prototype.As[prototype.EnqueueMapImage](call); ok {
		row, slice := int(cl.Uint(c.ImageRowPitch.Block.Bytes)), int(cl.Uint(c.ImageSlicePitch.Block.Bytes))
		g.pitches = fmt.Sprintf("%d, %d, %s, %s",
			row, slice, s.argument("image_row_pitch"), s.argument("image_slice_pitch"))
		g.width = len(c.Mapped) // the loop takes off the whole slices and rows
		for _, pitch := range []int{slice, row} {
			if pitch > 0 {
				g.width = (g.width-1)%pitch + 1
			}
		}
		g.rows = cl.View[int](c.Region.Block.Bytes)[1]
		if row > 0 && slice > 0 {
			g.rows = min(g.rows, max(slice/row, 1)) // the second extent of a 1D array counts slices
		}
	}
	r.regions = append(r.regions, g)
}

// storeMapped repeats what the host wrote through a mapping.
func (r *Recorder) storeMapped(s *step, written []byte) {
	switch g, _ := r.find(written); {
	case g == nil:
	case g.pitches != "":
		s.Prepare = append(s.Prepare, fmt.Sprintf("store_rows(%s, %s, %d, %d, %s, %d);",
			g.name, r.content(s, written), len(written), g.width, g.pitches, g.rows))
	default:
		s.Prepare = append(s.Prepare, fmt.Sprintf("memcpy(%s, %s, %d);", g.name, r.content(s, written), len(written)))
	}
}

// locate gives a C expression for the bytes of a check, as the reproducer's own run will have left them.
func (r *Recorder) locate(seen []byte) (expression string, ok bool) {
	if g, offset := r.find(seen); g != nil {
		return g.at(offset), true
	}
	// A query's answer may have been copied into a number on its way to the check.
	for _, g := range slices.Backward(r.regions) {
		if g.answer && len(g.bytes) <= 8 && len(seen) <= 8 && cl.Uint(g.bytes) == cl.Uint(seen) {
			return fmt.Sprintf("widen(%s, %d)", g.name, len(g.bytes)), true
		}
	}
	return "", false
}
