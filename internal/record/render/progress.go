package render

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"clconform/internal/text/plain"
)

// Progress shows how far a run has got: as a bar on a terminal, and elsewhere as a line every few seconds. It does not
// estimate the remaining time, because a few builds take most of a run, and which ones depends on the driver.
type Progress struct {
	out   io.Writer
	total int
	slow  time.Duration // a case that takes longer is named
	began time.Time
	bar   *progressbar.ProgressBar
	quit  chan struct{}
	loop  sync.WaitGroup

	mu               sync.Mutex
	done, unexpected int
	running          map[string]time.Time // the start time of each running case
	printed          time.Time            // when the latest line was printed
	named            map[string]bool      // the slow cases that have been named
}

// NewProgress starts showing progress towards total. It names any case that has used a large part of the timeout.
func NewProgress(w io.Writer, total int, timeout time.Duration) *Progress {
	p := &Progress{
		out: w, total: total, slow: min(timeout/2, 15*time.Second), began: time.Now(), printed: time.Now(),
		quit: make(chan struct{}), running: map[string]time.Time{}, named: map[string]bool{},
	}
	if isTerminal(w) {
		p.bar = progressbar.NewOptions(max(total, 1), progressbar.OptionSetWriter(w), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetWidth(24), progressbar.OptionClearOnFinish())
	}
	ticker := time.NewTicker(100 * time.Millisecond)
	p.loop.Go(func() {
		defer ticker.Stop()
		for {
			select {
			case <-p.quit:
				return
			case <-ticker.C:
				p.show()
			}
		}
	})
	return p
}

// slowest returns the slow case that has been running longest, or "" if no case is slow. It prefers a case that has not
// been named yet.
func (p *Progress) slowest() (name string, took time.Duration) {
	for other, since := range p.running {
		elapsed := time.Since(since)
		if elapsed < p.slow {
			continue
		}
		isPreferred := elapsed > took
		if p.named[name] != p.named[other] {
			isPreferred = !p.named[other]
		}
		if name == "" || isPreferred {
			name, took = other, elapsed
		}
	}
	return name, took
}

func (p *Progress) show() {
	const every = 10 * time.Second
	p.mu.Lock()
	done, unexpected := p.done, p.unexpected
	slow, took := p.slowest()
	isNewlySlow := slow != "" && !p.named[slow]
	isDue := isNewlySlow || p.bar == nil && time.Since(p.printed) >= every
	if isDue {
		p.printed, p.named[slow] = time.Now(), true
	}
	p.mu.Unlock()

	if isDue {
		elapsed := time.Since(p.began).Round(time.Second)
		line := fmt.Sprintf("%d of %d done, %d unexpected, %v so far", done, p.total, unexpected, elapsed)
		if slow != "" {
			line += fmt.Sprintf("; waiting %v for %s", took.Round(time.Second), plain.Line(slow))
		}
		p.clear() // a case's name does not fit beside the bar
		fmt.Fprintln(p.out, line)
	}
	if p.bar != nil {
		p.bar.Describe(fmt.Sprintf("%d unexpected", unexpected))
		_ = p.bar.Set(done)
	}
}

func (p *Progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// Begin notes that a case is running, until end is called.
func (p *Progress) Begin(name string) (end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running[name] = time.Now()
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.running, name)
	}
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
	p.clear()
}
