package piglit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"clconform/harness"
	"clconform/internal/text/lines"
)

// This file has the arguments whose content is in a binary file, and those that are aliases of other memory.

// Part is the memory that an alias stands for.
type Part struct {
	Of     string // the name of the argument that has the memory
	Offset int
	Size   int // 0 for all that follows the offset
}

// IsWhole reports whether the alias is the same object as the other argument, and not a part of it.
func (p Part) IsWhole() bool { return p.Offset == 0 && p.Size == 0 }

func parsePart(w *words) (p Part, err error) {
	if p.Of, _, err = parseName(w.next()); err != nil {
		return p, fmt.Errorf("an alias needs the index or the name of other memory: %w", err)
	}
	if p.Offset, err = w.count("offset", MaxTestBytes); err == nil && w.skip("size") {
		p.Size, err = parseSize(w.next())
	}
	return p, err
}

// AliasOf returns the first alias of the memory that has a name.
func (t *Test) AliasOf(name string) (Argument, bool) {
	if i := slices.IndexFunc(t.In, func(a Argument) bool { return a.Part.Of == name }); i >= 0 {
		return t.In[i], true
	}
	return Argument{}, false
}

func (t *Test) checkAliases() error {
	for _, a := range t.In {
		if a.Kind != Alias {
			continue
		}
		switch whole, _ := Find(t.Distinct(), a.Part.Of); {
		case !whole.IsMemory():
			return errorAt(a.Line, "the test has no buffer, image or SVM %s", a.Part.Of)
		case whole.Kind == Image && !a.Part.IsWhole():
			return errorAt(a.Line, "an alias of an image has no offset or size")
		case a.Part.Offset+max(a.Part.Size, 1) > whole.Bytes():
			return errorAt(a.Line, "the alias ends after the %d bytes of argument %s", whole.Bytes(), whole.Name)
		}
	}
	return nil
}

// checkFile finds a missing or cut file early. The content is read only when the test runs.
func (a Argument) checkFile() error {
	info, err := os.Stat(a.File)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New(a.File + " is not a regular file")
	}
	return a.checkFileSize(int(info.Size()))
}

func (a Argument) checkFileSize(size int) error {
	if size != a.Bytes() {
		return fmt.Errorf("the argument has %d bytes, and %s has %d", a.Bytes(), a.File, size)
	}
	return nil
}

// Load returns a copy of the test that has the content of its files.
func (t *Test) Load() (*Test, error) {
	loaded := t.Clone()
	for _, list := range [][]Argument{loaded.In, loaded.Out} {
		for i, a := range list {
			if a.Fill != FromFile {
				continue
			}
			data, err := lines.ReadRegular(a.File, MaxTestBytes)
			if err := cmp.Or(err, a.checkFileSize(len(data))); err != nil {
				return nil, fmt.Errorf("%s: line %d: %w", t.Place, a.Line, err)
			}
			list[i].Data = data
		}
	}
	return loaded, nil
}

// WithData returns the argument with another content, as bytes of no particular type.
func (a Argument) WithData(data []byte) Argument {
	a.Type, a.Length = Type{harness.Uint8, 1}, len(data)
	a.Fill, a.Values, a.File, a.Data = FromFile, nil, "", data
	return a
}
