package render

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress shows how far a run is: as a bar on a terminal, and elsewhere as a line every few seconds.
type Progress struct {
	bar  *progressbar.ProgressBar
	quit chan struct{}
	loop sync.WaitGroup

	mu               sync.Mutex
	done, unexpected int
}

// NewProgress starts showing progress towards total.
func NewProgress(w io.Writer, total int) *Progress {
	p := &Progress{quit: make(chan struct{})}
	every := 10 * time.Second
	if isTerminal(w) {
		every = 100 * time.Millisecond
		p.bar = progressbar.NewOptions(max(total, 1), progressbar.OptionSetWriter(w), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(true), progressbar.OptionSetWidth(24), progressbar.OptionClearOnFinish())
	}
	start, ticker := time.Now(), time.NewTicker(every)
	p.loop.Go(func() {
		defer ticker.Stop()
		for {
			select {
			case <-p.quit:
				return
			case <-ticker.C:
				p.show(w, total, time.Since(start))
			}
		}
	})
	return p
}

func (p *Progress) show(w io.Writer, total int, spent time.Duration) {
	p.mu.Lock()
	done, unexpected := p.done, p.unexpected
	p.mu.Unlock()
	if p.bar != nil {
		p.bar.Describe(fmt.Sprintf("%d unexpected", unexpected))
		_ = p.bar.Set(done)
		return
	}
	left := ""
	if done > 0 {
		left = fmt.Sprintf(", about %v left", (spent / time.Duration(done) * time.Duration(total-done)).Round(time.Second))
	}
	fmt.Fprintf(w, "%d of %d done, %d unexpected, %v so far%s\n", done, total, unexpected, spent.Round(time.Second), left)
}

// Add counts a result.
func (p *Progress) Add(unexpected bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	if unexpected {
		p.unexpected++
	}
}

// Close stops, and takes the bar off the screen.
func (p *Progress) Close() {
	close(p.quit)
	p.loop.Wait()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
