package cl

import (
	"bytes"
	"encoding/binary"
)

// A crash leaves its trace in memory that another process can read afterwards.
const (
	traceSignalAt = 0   // 4 bytes
	traceFramesAt = 8   // return addresses, up to the first that is 0
	traceMapsAt   = 520 // the text of /proc/self/maps

	// TraceSize is the size of the memory for [TraceCrashes].
	TraceSize = 4 << 20
)

// Trace is the record of a crash.
type Trace struct {
	Signal int       // 0 if there has been no crash
	Frames []uintptr // where it happened, and then the return addresses
	Maps   string    // in the format of /proc/self/maps
}

// ReadTrace decodes the memory of [TraceCrashes], or its first bytes.
func ReadTrace(memory []byte) (t Trace) {
	t.Signal = int(binary.LittleEndian.Uint32(memory[traceSignalAt:]))
	if len(memory) < traceMapsAt {
		return t
	}
	for at := traceFramesAt + 8; at < traceMapsAt; at += 8 { // the first is the signal trampoline
		address := binary.LittleEndian.Uint64(memory[at:])
		if address == 0 {
			break
		}
		t.Frames = append(t.Frames, uintptr(address))
	}
	maps, _, _ := bytes.Cut(memory[traceMapsAt:], []byte{0})
	t.Maps = string(maps)
	return t
}
