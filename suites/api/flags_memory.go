package hostapi

import (
	"cmp"
	"math"
	mathbits "math/bits"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
)

// This file tries the flags of memory objects, alone and in every combination.

// The three groups of cl_mem_flags.
const (
	accessFlags     = cl.MemReadWrite | cl.MemReadOnly | cl.MemWriteOnly
	hostAccessFlags = cl.MemHostReadOnly | cl.MemHostWriteOnly | cl.MemHostNoAccess
	hostPtrFlags    = cl.MemUseHostPtr | cl.MemAllocHostPtr | cl.MemCopyHostPtr
)

// memFlags prints its bits for a case's name, as in read_only+use_host_ptr.
type memFlags cl.MemFlags

func (f memFlags) String() string { return flagNames("cl_mem_flags", "CL_MEM_", uint64(f)) }

func flagNames(t api.Type, prefix string, flags uint64) string {
	var names []string
	for bit := uint64(1); bit <= flags; bit <<= 1 {
		if flags&bit != 0 {
			names = append(names, strings.ToLower(strings.TrimPrefix(api.NameOf(t, int64(bit)), prefix)))
		}
	}
	return cmp.Or(strings.Join(names, "+"), "none")
}

// subsets lists every combination of some bits, starting with none.
func subsets(bits cl.MemFlags) (all []memFlags) {
	for flags := range bits + 1 {
		if flags&^bits == 0 {
			all = append(all, memFlags(flags))
		}
	}
	return all
}

func (f memFlags) has(anyOf cl.MemFlags) bool { return cl.MemFlags(f)&anyOf != 0 }

// legal tells whether no two of the flags exclude each other (the table "Memory Flags").
func (f memFlags) legal() bool {
	count := func(group cl.MemFlags) int { return mathbits.OnesCount64(uint64(cl.MemFlags(f) & group)) }
	usesAlone := !f.has(cl.MemUseHostPtr) || count(hostPtrFlags) == 1
	return count(accessFlags) <= 1 && count(hostAccessFlags) <= 1 && usesAlone
}

func legalSubsets(bits cl.MemFlags) []memFlags {
	return slices.DeleteFunc(subsets(bits), func(f memFlags) bool { return !f.legal() })
}

func (f memFlags) hostMayRead() bool  { return !f.has(cl.MemHostWriteOnly | cl.MemHostNoAccess) }
func (f memFlags) hostMayWrite() bool { return !f.has(cl.MemHostReadOnly | cl.MemHostNoAccess) }

// A container is a kind of memory object with bufferSize bytes, and the commands that reach all of its content.
type container struct {
	name   string
	needs  []harness.Need
	create cl.Func
	shape  args // the arguments of create, besides the flags and the host's memory

	read, write func(m *cl.Mem, host []byte) error
	copyOut     func(m, buffer *cl.Mem) error
	copyIn      func(m, buffer *cl.Mem) error
	mapAll      func(m *cl.Mem, flags cl.MapFlags) (*cl.Mapping, error)
}

func (c container) String() string { return c.name }

// oneRow is the whole of a 1D image.
var oneRow = cl.Box{Region: [3]int{bufferSize / 4, 1, 1}}

var (
	inBuffer = container{
		name: "buffer", create: "clCreateBuffer", shape: args{"size": cl.Int(bufferSize)},
		read:    func(m *cl.Mem, host []byte) error { return m.Read(0, host) },
		write:   func(m *cl.Mem, host []byte) error { return m.Write(0, host) },
		copyOut: func(m, buffer *cl.Mem) error { return m.CopyTo(buffer, 0, 0, bufferSize) },
		copyIn:  func(m, buffer *cl.Mem) error { return buffer.CopyTo(m, 0, 0, bufferSize) },
		mapAll:  func(m *cl.Mem, flags cl.MapFlags) (*cl.Mapping, error) { return m.Map(flags, 0, bufferSize) },
	}
	inImage = container{
		name: "image", needs: needs(hasImages), create: "clCreateImage",
		shape:   imageOf(rgba8, &cl.ImageDesc{Kind: cl.MemObjectImage1D, Width: bufferSize / 4}),
		read:    func(m *cl.Mem, host []byte) error { return m.ReadImage(oneRow, 0, 0, host) },
		write:   func(m *cl.Mem, host []byte) error { return m.WriteImage(oneRow, 0, 0, host) },
		copyOut: func(m, buffer *cl.Mem) error { return m.CopyImageToBuffer(buffer, oneRow, 0) },
		copyIn:  func(m, buffer *cl.Mem) error { return buffer.CopyBufferToImage(m, 0, oneRow) },
		mapAll: func(m *cl.Mem, flags cl.MapFlags) (*cl.Mapping, error) {
			return m.MapImage(flags, oneRow, cl.MemObjectImage1D, 4)
		},
	}
)

// newObject creates the object with random content, if the flags can give it any.
func (c container) newObject(s fixture, flags memFlags) (r result, content []byte, err error) {
	given := c.shape.and(args{"flags": cl.Int(flags)})
	if flags.has(cl.MemUseHostPtr | cl.MemCopyHostPtr) {
		content = s.t.Random(bufferSize)
		host := s.HostMemory(bufferSize, 0)
		copy(host, content)
		given["host_ptr"] = cl.Data(host)
	}
	r, err = s.try(c.create, given)
	return r, content, err
}

// checkContent reads an object by a copy on the device, which no flag forbids.
func (c container) checkContent(s fixture, cause string, m *cl.Mem, want []byte) {
	buffer := s.t.Buffer(make([]byte, bufferSize))
	harness.Do(c.copyOut(m, buffer))
	checkBytes(s.t, cause, s.t.Read(buffer, bufferSize), want)
}

func (c container) fill(s fixture, m *cl.Mem) (content []byte) {
	content = s.t.Random(bufferSize)
	harness.Do(c.copyIn(m, s.t.Buffer(content)))
	return content
}

// checkAllowed makes every access of the host that the flags allow.
func (c container) checkAllowed(s fixture, m *cl.Mem, flags memFlags) {
	content := c.fill(s, m)
	if flags.hostMayRead() {
		seen := make([]byte, bufferSize)
		harness.Do(c.read(m, seen))
		checkBytes(s.t, "a read gives the wrong bytes", seen, content)
	}
	if flags.hostMayWrite() {
		content = s.t.Random(bufferSize)
		harness.Do(c.write(m, content))
		c.checkContent(s, "a write stores the wrong bytes", m, content)
	}
	for _, mapFlags := range mapFlagChoices {
		if !flags.allow(mapFlags) {
			continue
		}
		mapping := harness.Must(c.mapAll(m, mapFlags))
		if mapFlags != cl.MapWriteInvalidateRegion {
			checkBytes(s.t, "a mapping has the wrong bytes", mapping.Bytes, content)
		}
		if mapFlags != cl.MapRead {
			content = s.t.Random(bufferSize)
			copy(mapping.Bytes, content)
		}
		harness.Do(mapping.Unmap())
		c.checkContent(s, "an object has the wrong bytes after an unmap", m, content)
	}
}

var mapFlagChoices = []cl.MapFlags{cl.MapRead, cl.MapWrite, cl.MapRead | cl.MapWrite, cl.MapWriteInvalidateRegion}

func (f memFlags) allow(mapFlags cl.MapFlags) bool {
	reads, writes := mapFlags&cl.MapRead != 0, mapFlags != cl.MapRead
	return (!reads || f.hostMayRead()) && (!writes || f.hostMayWrite())
}

// checkForbidden makes every access of the host that the flags forbid.
func (c container) checkForbidden(s fixture, m *cl.Mem, flags memFlags) {
	const cause = "an access of the host that the flags forbid does not give CL_INVALID_OPERATION"
	if !flags.hostMayRead() {
		s.t.Code(cause, "read", c.read(m, make([]byte, bufferSize)), cl.InvalidOperation)
	}
	if !flags.hostMayWrite() {
		s.t.Code(cause, "write", c.write(m, make([]byte, bufferSize)), cl.InvalidOperation)
	}
	for _, mapFlags := range mapFlagChoices {
		if !flags.allow(mapFlags) {
			mapping, err := c.mapAll(m, mapFlags)
			s.t.Code(cause, "map for "+flagNames("cl_map_flags", "CL_MAP_", uint64(mapFlags)), err, cl.InvalidOperation)
			if err == nil {
				harness.Do(mapping.Unmap())
			}
		}
	}
}

// checkFlags checks the bits of CL_MEM_FLAGS under a mask. If there is no flag for a kernel's access, the driver may
// add the default.
func checkFlags(s fixture, m *cl.Mem, mask cl.MemFlags, want memFlags) {
	if !want.has(accessFlags) {
		mask &^= cl.MemReadWrite
	}
	bits(mask, cl.MemFlags(want)).judge(s, "CL_MEM_FLAGS", harness.Must(m.Info(cl.MemObjectFlags)))
}

type flagged struct {
	container       container
	host, remaining memFlags
}

var containers = harness.Over("", func(p *flagged) *container { return &p.container }, inBuffer, inImage)

func containerNeeds(p flagged) []harness.Need { return p.container.needs }

var memoryFlagRule = harness.API("Creating Buffer Objects")

var legalFlags = harness.Test[flagged]{
	Name: "api/flags/legal",
	Rule: memoryFlagRule,
	Params: harness.Cross(containers,
		harness.Over("host", func(p *flagged) *memFlags { return &p.host }, legalSubsets(hostAccessFlags)...)),
	Subcases: harness.Combine(func(p *flagged) harness.Fields {
		return harness.Fields{harness.Vary("", &p.remaining, legalSubsets(accessFlags|hostPtrFlags)...)}
	}),
	Needs: containerNeeds,
	Run: func(t *harness.T, p flagged) {
		s, flags := newFixture(t), p.host|p.remaining
		r, content, err := p.container.newObject(s, flags)
		harness.Do(err)
		checkFlags(s, r.object.Mem(), math.MaxUint64, flags)
		if content != nil {
			p.container.checkContent(s, "a new object lacks the content of its host_ptr", r.object.Mem(), content)
		}
		p.container.checkAllowed(s, r.object.Mem(), flags)
	},
}

var forbiddenAccess = harness.Test[flagged]{
	Name:   "api/flags/forbidden_access",
	Rule:   memoryFlagRule,
	Params: harness.Cross(containers),
	Subcases: harness.Combine(func(p *flagged) harness.Fields {
		return harness.Fields{harness.Vary("", &p.host, legalSubsets(hostAccessFlags)[1:]...)}
	}),
	Needs: containerNeeds,
	Run: func(t *harness.T, p flagged) {
		s := newFixture(t)
		r, _, err := p.container.newObject(s, p.host)
		harness.Do(err)
		p.container.checkForbidden(s, r.object.Mem(), p.host)
	},
}

var illegalFlags = harness.Test[flagged]{
	Name:   "api/flags/illegal",
	Rule:   memoryFlagRule,
	Params: harness.Cross(containers),
	Subcases: harness.Combine(func(p *flagged) harness.Fields {
		all := slices.Concat(subsets(accessFlags), subsets(hostAccessFlags), subsets(hostPtrFlags))
		return harness.Fields{harness.Vary("", &p.remaining, slices.DeleteFunc(all, memFlags.legal)...)}
	}),
	Needs: containerNeeds,
	Run: func(t *harness.T, p flagged) {
		_, _, err := p.container.newObject(newFixture(t), p.remaining)
		t.Code("flags that exclude each other are not refused", "", err, cl.InvalidValue)
	},
}
