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

// This file mirrors a case's host memory in its reproducer, a C program that repeats the case's calls. A step is one
// such call. The C helpers, such as load and repitch, are in repro.c.tmpl.

// shortText is the most bytes of text that are written in the program itself, and not in a file.
const shortText = 200

// region is host memory that has a name in the reproducer.
type region struct {
	name     string
	bytes    []byte // the memory itself, which also keeps its address from being reused
	lastSeen []byte // what it held after the latest call that used it
	answer   bool   // it is an argument of a clGet* call

	mapped bool // it is the result of a map command
	// For a mapped image, whose pitches are the driver's choice: the C arguments that turn an offset in this run's
	// mapping into one in the reproducer's.
	pitches     string
	width, rows int // of a mapped image: the bytes in a row, and the rows in a slice
}

// find gives the newest region that holds all of b, and where.
func (r *Recorder) find(b []byte) (*region, int) {
	for _, reg := range slices.Backward(r.regions) {
		if offset := int(cl.Address(b) - cl.Address(reg.bytes)); offset >= 0 && offset+len(b) <= len(reg.bytes) {
			return reg, offset
		}
	}
	return nil, 0
}

// at is a C expression for an address in the region.
func (reg *region) at(offset int) string {
	switch {
	case reg.pitches != "":
		return fmt.Sprintf("%s + repitch(%d, %s)", reg.name, offset, reg.pitches)
	case offset == 0:
		return reg.name
	}
	return fmt.Sprintf("(char *)%s + %d", reg.name, offset)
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
	isOneObject := len(links) == 1 && len(b.Bytes) == 8 && b.Links[0].Block == nil
	// The address of a void * does not convert to the const void ** of a list of SVM pointers.
	if isOneObject && isVariable.MatchString(links[0]) && !hostMemory.MatchString(links[0]) {
		return "&" + links[0]
	}
	if len(links) > 0 && 8*len(links) == len(b.Bytes) {
		return fmt.Sprintf("POINTERS(%s)", strings.Join(links, ", "))
	}
	reg, offset := r.find(b.Bytes)
	switch {
	case reg == nil || reg.answer:
		name := r.newName("host")
		reg, offset = r.declare(s, name, name, b, fmt.Sprintf("void *%s = %s;", name, r.content(s, b.Bytes))), 0
	case !reg.mapped && !b.Changing && !bytes.Equal(reg.lastSeen[offset:][:len(b.Bytes)], b.Bytes):
		store := fmt.Sprintf("memcpy(%s, %s, %d);", reg.at(offset), r.content(s, b.Bytes), len(b.Bytes))
		s.Prepare = append(s.Prepare, store)
	}
	for i, link := range b.Links {
		s.Prepare = append(s.Prepare, fmt.Sprintf("*(const void **)(%s) = %s;", reg.at(offset+link.Offset), links[i]))
	}
	if offset == 0 && !reg.mapped {
		return reg.name
	}
	return "(void *)(" + reg.at(offset) + ")"
}

var isVariable = regexp.MustCompile(`^[a-z]+\d*$`)

// declare adds a variable to a step. address is the C expression for its memory, which stands for the block's.
func (r *Recorder) declare(s *step, name, address string, b *cl.Block, statement string) *region {
	reg := &region{name: address, bytes: b.Bytes, lastSeen: slices.Clone(b.Bytes)}
	r.regions, s.Defines, s.Prepare = append(r.regions, reg), append(s.Defines, name), append(s.Prepare, statement)
	return reg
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
	if reg, offset := r.find(b.Bytes); reg != nil && !reg.mapped {
		copy(reg.lastSeen[offset:], b.Bytes)
	}
	for _, link := range b.Links {
		r.noteContent(link.Block)
	}
}

func (r *Recorder) addMapping(s *step, call *cl.Call) {
	reg := &region{name: s.Result, bytes: call.Mapped, mapped: true}
	c, isImage := prototype.As[prototype.EnqueueMapImage](call)
	if isImage && c.ImageRowPitch.Block != nil && c.ImageSlicePitch.Block != nil && c.Region.Block != nil {
		row, slice := int(cl.Uint(c.ImageRowPitch.Block.Bytes)), int(cl.Uint(c.ImageSlicePitch.Block.Bytes))
		reg.pitches = fmt.Sprintf("%d, %d, %s, %s",
			row, slice, s.argument("image_row_pitch"), s.argument("image_slice_pitch"))
		reg.width = len(c.Mapped) // the loop takes off the whole slices and rows
		for _, pitch := range []int{slice, row} {
			if pitch > 0 {
				reg.width = (reg.width-1)%pitch + 1
			}
		}
		reg.rows = cl.View[int](c.Region.Block.Bytes)[1]
		if row > 0 && slice > 0 {
			reg.rows = min(reg.rows, max(slice/row, 1)) // the second extent of a 1D array counts slices
		}
	}
	r.regions = append(r.regions, reg)
}

// storeMapped repeats what the host wrote through a mapping.
func (r *Recorder) storeMapped(s *step, written []byte) {
	switch reg, _ := r.find(written); {
	case reg == nil:
	case reg.pitches != "":
		s.Prepare = append(s.Prepare, fmt.Sprintf("store_rows(%s, %s, %d, %d, %s, %d);",
			reg.name, r.content(s, written), len(written), reg.width, reg.pitches, reg.rows))
	default:
		s.Prepare = append(s.Prepare, fmt.Sprintf("memcpy(%s, %s, %d);", reg.name, r.content(s, written), len(written)))
	}
}

// locate gives a C expression for the bytes of a check, as the reproducer's own run will have left them.
func (r *Recorder) locate(seen []byte) (expression string, ok bool) {
	if reg, offset := r.find(seen); reg != nil {
		return reg.at(offset), true
	}
	// A query's answer may have been copied into a number on its way to the check.
	for _, reg := range slices.Backward(r.regions) {
		if reg.answer && len(reg.bytes) <= 8 && len(seen) <= 8 && cl.Uint(reg.bytes) == cl.Uint(seen) {
			return fmt.Sprintf("widen(%s, %d)", reg.name, len(reg.bytes)), true
		}
	}
	return "", false
}
