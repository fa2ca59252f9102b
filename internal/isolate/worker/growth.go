package worker

import (
	"time"

	"clconform/internal/isolate/system"
)

// maxGrowth is how much more memory than at its start a worker may keep between cases.
const maxGrowth = 512 << 20

// growth watches the process's memory, in which drivers keep caches and leak.
type growth struct {
	start  int
	looked time.Time
}

func watchGrowth() *growth { return &growth{start: system.Resident()} }

// excessive looks at most every few milliseconds, so that it costs quick cases nothing.
func (g *growth) excessive() bool {
	if time.Since(g.looked) < 20*time.Millisecond {
		return false
	}
	g.looked = time.Now()
	return system.Resident()-g.start > maxGrowth
}
