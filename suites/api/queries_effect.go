package hostapi

import (
	"clconform/harness"
	"clconform/harness/cl"
)

// This file uses objects after all their queries, which must change nothing. A driver may put small objects side by
// side in one allocation, so each object has a neighbour that was made before it.

const changedByQuery = "an object has the wrong bytes after its queries"

var usedBufferStates = []state{
	{name: "used_afterwards", run: func(s fixture, ask asker) {
		other, content := s.t.Random(bufferSize), s.t.Random(bufferSize)
		neighbour, buffer := s.t.Buffer(other), s.t.Buffer(content)
		ask("", cl.Object(buffer.Handle), answers{cl.MemOffset: is(0), cl.MemSize: is(bufferSize)})
		checkBytes(s.t, changedByQuery, s.t.Read(buffer, bufferSize), content)
		harness.Do(buffer.Write(0, content))
		checkBytes(s.t, changedByQuery, s.t.Read(neighbour, bufferSize), other)
	}},
	{name: "sub_buffer_used_afterwards", run: func(s fixture, ask asker) {
		s.buffer()
		origin := s.alignment()
		content := s.t.Random(2 * origin)
		sub := harness.Must(s.t.Buffer(content).SubBuffer(0, cl.BufferCreateTypeRegion, cl.Region(origin, origin)))
		ask("", cl.Object(sub.Handle), answers{cl.MemOffset: is(origin), cl.MemSize: is(origin)})
		checkBytes(s.t, changedByQuery, s.t.Read(sub, origin), content[origin:])
	}},
}

var usedImageStates = []state{
	{name: "used_afterwards", needs: needs(hasImages), run: func(s fixture, ask asker) {
		s.image()
		content, seen := s.t.Random(bufferSize), make([]byte, bufferSize)
		image := harness.Must(s.NewImage(copiedFlags, &rgba8, squareImage(), content))
		ask("", cl.Object(image.Handle), nil)
		harness.Do(image.ReadImage(cl.Box{Region: [3]int{imageSide, imageSide, 1}}, 0, 0, seen))
		checkBytes(s.t, changedByQuery, seen, content)
	}},
}
