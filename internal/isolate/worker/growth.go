package worker

import (
	"time"

	"clconform/internal/isolate/system"
)

// maxGrowth is how much more memory than at its start a worker may keep between cases.
const maxGrowth = 512 << 20

// ballast is memory that a worker holds and never touches. The models make much garbage and keep little, so without it
// Go would collect that garbage far too often.
const ballast = 64 << 20

// growth watches the process's memory, which grows because drivers keep caches and leak.
type growth struct {
	start     int // the resident memory when the watch began
	lastCheck time.Time
}

func watchGrowth() *growth { return &growth{start: system.Resident()} }

// excessive checks at most once in 20 ms, so that it does not slow down short cases.
func (g *growth) excessive() bool {
	if time.Since(g.lastCheck) < 20*time.Millisecond {
		return false
	}
	g.lastCheck = time.Now()
	return system.Resident()-g.start > maxGrowth
}
