package capture

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/userfile"
	"clconform/internal/userfile/csource"
	"clconform/internal/userfile/piglit"
	"clconform/reference/texel"
)

// This file turns the layer's record of a launch into a test.

// blob names a file in the spool. The name ends in a hyphen and the file's size.
type blob string

func (b blob) size() int {
	size, _ := strconv.Atoi(string(b[strings.LastIndexByte(string(b), '-')+1:])) // no blob has no size
	return size
}

func (c *Capture) read(b blob) ([]byte, error) {
	if b == "" {
		return nil, nil
	}
	content, err := os.ReadFile(filepath.Join(c.spool, string(b)))
	if err != nil {
		return nil, errors.New("its data could not be written")
	}
	return content, nil
}

// record is what launch.h.txt writes.
type record struct {
	Kernel     string
	LeftOut    string // if set, the launch was not captured, and this is why
	Program    program
	Device     blob // its name
	Extensions blob
	cl.Range
	Arguments []argument
	Memory    []memory
}

// argument has a Value, a Sampler or a part of a Memory. If it has only a Size, the application gave NULL.
type argument struct {
	Value        string  // in hexadecimal
	Sampler      *[3]int // normalized coordinates, addressing mode, filter
	Memory       *int
	Offset, Size int
}

type memory struct {
	Type        cl.MemKind // 0 for SVM
	Content     blob
	Address     uint64
	Extent      [3]int
	Order       texel.Order
	ChannelType texel.Type
}

// kernelID tells a kernel from one of the same name in another program, or in a build with other options.
type kernelID struct {
	name    string
	program program
}

// take saves the launch of a record, or notes why it is left out.
func (c *Capture) take(file string) {
	var r record
	text, err := os.ReadFile(file)
	if err := errors.Join(err, json.Unmarshal(text, &r)); err != nil {
		c.leaveOut("a kernel", "its record is damaged")
		return
	}
	id, added := kernelID{r.Kernel, r.Program}, 0
	for _, m := range r.Memory {
		if !c.seen[string(m.Content)] {
			added += m.Content.size()
		}
	}
	// The layer applies the limits too, but only within each process.
	switch {
	case c.seen[string(text)]:
	case r.LeftOut != "":
		c.leaveOut(r.Kernel, r.LeftOut)
	case c.launches[id] >= c.limits.Launches:
		c.leaveOut(r.Kernel, "launches past the limit of --launches")
	case c.Bytes+added > c.limits.Bytes:
		c.leaveOut(r.Kernel, "launches past the limit of --size")
	default:
		if err := c.save(r); err != nil {
			c.leaveOut(r.Kernel, err.Error())
			return
		}
		c.seen[string(text)] = true
		for _, m := range r.Memory {
			c.seen[string(m.Content)] = true
		}
		c.launches[id]++
		c.Tests, c.Kernels, c.Bytes = c.Tests+1, len(c.launches), c.Bytes+added
	}
}

var notInStems = regexp.MustCompile(`\W`)

// stemOf begins the name of a kernel's files. In a SPIR-V module, a kernel's name may be any text.
func stemOf(kernel string) string {
	stem := strings.ToLower(notInStems.ReplaceAllString(kernel, "_"))
	return stem[:min(len(stem), 100)]
}

func (c *Capture) save(r record) error {
	job, err := c.programOf(r)
	if err != nil {
		return err
	}
	job.Test = &piglit.Test{Name: "launch", Kernel: r.Kernel, Range: r.Range}
	if job.Test.In, err = c.argumentsOf(r); err != nil {
		return err
	}
	stem := stemOf(r.Kernel)
	name := fmt.Sprintf("%s-%d.program_test", stem, c.numbers[stem]+1)
	if err := job.Save(c.dir, name); err != nil {
		return err
	}
	// The reader refuses some launches that a driver accepts, such as one of no work-items.
	if _, err := piglit.Read(new(csource.Reader), filepath.Join(c.dir, name), false); err != nil {
		_, reason, _ := strings.Cut(strings.TrimPrefix(err.Error(), filepath.Join(c.dir, name)), ": ")
		return errors.Join(errors.New(reason), os.Remove(filepath.Join(c.dir, name)))
	}
	c.numbers[stem]++
	if r.Program.Kind == binary {
		c.Binaries++
	}
	return nil
}

// argumentsOf gives memory the index of the first argument that is all of it. Other memory gets a name.
func (c *Capture) argumentsOf(r record) (all []piglit.Argument, err error) {
	owners := make([]piglit.Argument, len(r.Memory))
	for number, m := range r.Memory {
		if owners[number], err = c.memoryOf(m); err != nil {
			return nil, err
		}
		owner := &owners[number]
		owner.Index = slices.IndexFunc(r.Arguments, func(a argument) bool {
			return a.Memory != nil && *a.Memory == number && a.Offset == 0 && a.Size == 0
		})
		if owner.Name = strconv.Itoa(owner.Index); owner.Index == piglit.NoParameter {
			owner.Name = fmt.Sprint("memory", number)
			all = append(all, *owner)
		}
	}
	for index, a := range r.Arguments {
		line := piglit.Argument{Name: strconv.Itoa(index), Index: index}
		switch {
		case a.Memory != nil && owners[*a.Memory].Index == index:
			line = owners[*a.Memory]
		case a.Memory != nil:
			line.Kind, line.Part = piglit.Alias, piglit.Part{Of: owners[*a.Memory].Name, Offset: a.Offset, Size: a.Size}
		case a.Sampler != nil:
			line.Kind, line.Normalized = piglit.Sampler, a.Sampler[0] != 0
			line.Addressing, line.Filter = cl.Addressing(a.Sampler[1]), cl.Filter(a.Sampler[2])
		case a.Value != "":
			value, _ := hex.DecodeString(a.Value) // the layer writes only such digits
			line = line.WithBits(value)
		default:
			line.Kind, line.Fill = piglit.Local, piglit.Null
			line.Type, line.Length = piglit.Type{Scalar: harness.Uint8, VectorWidth: 1}, a.Size
			if a.Size == 8 { // the same call gives a null pointer to a global parameter
				line.Kind = piglit.Buffer
			}
		}
		all = append(all, line)
	}
	return all, nil
}

func (c *Capture) memoryOf(m memory) (piglit.Argument, error) {
	a := piglit.Argument{Kind: piglit.Buffer}.WithData(nil)
	a.Length, a.File = m.Content.size(), path.Join(userfile.DataFolder, string(m.Content)+".bin")
	// A link saves writing the data again, which would be half the cost of capturing.
	err := cmp.Or(os.MkdirAll(filepath.Join(c.dir, userfile.DataFolder), 0o777),
		os.Link(filepath.Join(c.spool, string(m.Content)), filepath.Join(c.dir, a.File)))
	if errors.Is(err, fs.ErrExist) {
		err = nil
	} else if err != nil { // as on a file system without links
		a.Data, err = c.read(m.Content)
	}
	switch m.Type {
	case cl.MemObjectBuffer:
	case 0:
		a.Kind, a.Address = piglit.SVM, m.Address
	default:
		a.Kind, a.Shape, a.Extent = piglit.Image, texel.Shape(m.Type), m.Extent
		a.Format = texel.Format{Order: m.Order, Type: m.ChannelType}
	}
	return a, err
}
