package worker

import (
	"fmt"
	"os"
	"time"
)

// maxGrowth is how much more memory than at its start a worker may keep between cases.
const maxGrowth = 512 << 20

// growth watches the process's memory, in which drivers keep caches and leak.
type growth struct {
	start  int
	looked time.Time
}

func watchGrowth() *growth { return &growth{start: resident()} }

// excessive looks at most every few milliseconds, so that it costs quick cases nothing.
func (g *growth) excessive() bool {
	if time.Since(g.looked) < 20*time.Millisecond {
		return false
	}
	g.looked = time.Now()
	return resident()-g.start > maxGrowth
}

// resident is in bytes, or 0 if the system does not tell.
func resident() int {
	var size, pages int
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * os.Getpagesize()
}
