package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/hostcheck"
)

// This file maps the inner rows of an area, reads them, and writes them. See sizes.go.

type sizedMapping struct {
	flags  memFlags
	extent extent
}

var mappingSizes = harness.Test[sizedMapping]{
	Name: "api/size/map_buffer",
	Rule: harness.API("Mapping Buffer Objects"),
	Params: harness.Combine(func(p *sizedMapping) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.flags, memFlags(cl.MemCopyHostPtr), memFlags(cl.MemUseHostPtr),
				memFlags(cl.MemAllocHostPtr|cl.MemCopyHostPtr)),
			harness.Vary("size", &p.extent, one, large),
		}
	}),
	Program: func(sizedMapping) string { return sizesProgram },
	Run: func(t *harness.T, p sizedMapping) {
		s := newFixture(t)
		a := s.areaOf(p.extent, 1)
		want, host := t.Random(a.total()), s.HostMemory(a.total(), 0)
		copy(host, want)
		buffer := harness.Must(s.NewBuffer(cl.MemFlags(p.flags), a.total(), host))
		harness.Do(buffer.Migrate(0))
		mapping := harness.Must(buffer.Map(cl.MapRead|cl.MapWrite, a.rowBytes, a.size()))
		inner := want[a.rowBytes:][:a.size()]
		checkBytes(t, "a mapping has the wrong bytes", mapping.Bytes, inner)
		if p.flags.has(cl.MemUseHostPtr) {
			hostcheck.Same(t, "a mapping is not in the object's host_ptr", s.AddressBytes(mapping.Bytes),
				s.AddressBytes(host[a.rowBytes:]))
		}
		copy(inner, t.Random(a.size()))
		copy(mapping.Bytes, inner)
		harness.Do(mapping.Unmap())
		checkBytes(t, "an object has the wrong bytes after an unmap", t.Read(buffer, a.total()), want)
	},
}

var imageMappingSizes = harness.Test[extent]{
	Name:    "api/size/map_image",
	Rule:    harness.API("Mapping Image Objects"),
	Params:  harness.Each("size", one, large),
	Needs:   harness.Always[extent](hasImages),
	Program: func(extent) string { return sizesProgram },
	Run: func(t *harness.T, e extent) {
		s := newFixture(t)
		a := s.areaOf(e, 4)
		want := t.Random(a.total())
		desc := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: a.rowBytes / 4, Height: a.rows + 2}
		image := harness.Must(s.NewImage(copiedFlags, &rgba8, desc, want))
		inner := cl.Box{Origin: [3]int{0, 1, 0}, Region: [3]int{desc.Width, a.rows, 1}}
		mapping := harness.Must(image.MapImage(cl.MapRead|cl.MapWrite, inner, desc.Kind, 4))
		written := t.Random(a.size())
		for y := range a.rows {
			mapped, row := mapping.Bytes[y*mapping.RowPitch:][:a.rowBytes], want[(y+1)*a.rowBytes:][:a.rowBytes]
			checkBytes(t, "a mapping has the wrong bytes", mapped, row)
			copy(row, written[y*a.rowBytes:])
			copy(mapped, row)
		}
		harness.Do(mapping.Unmap())
		seen := make([]byte, a.total())
		harness.Do(image.ReadImage(cl.Box{Region: [3]int{desc.Width, desc.Height, 1}}, 0, 0, seen))
		checkBytes(t, "an object has the wrong bytes after an unmap", seen, want)
	},
}

var svmMappingSizes = harness.Test[extent]{
	Name:    "api/size/map_svm",
	Rule:    harness.API("Shared Virtual Memory"),
	Params:  harness.Each("size", one, large),
	Needs:   harness.Always[extent](hasSVM),
	Program: func(extent) string { return sizesProgram },
	Run: func(t *harness.T, e extent) {
		s := newFixture(t)
		a := s.areaOf(e, 1)
		want := t.Random(a.total())
		svm, read := svmStorage(s, a, want)
		mapped, inner := svm.Block.Bytes[:a.size()], want[a.rowBytes:][:a.size()]
		harness.Do(s.MapSVM(cl.MapRead|cl.MapWrite, mapped))
		checkBytes(t, "a mapping has the wrong bytes", mapped, inner)
		written := t.Random(a.size())
		s.HostCopy(mapped, written)
		harness.Do(s.UnmapSVM(mapped))
		checkBytes(t, "an object has the wrong bytes after an unmap", read(),
			slices.Concat(want[:a.rowBytes], written, want[a.total()-a.rowBytes:]))
	},
}
