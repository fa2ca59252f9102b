package isolate

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/transport"
	"clconform/internal/isolate/worker"
	"clconform/reports"
)

// scriptedWorker is a connection whose activity a test sets. No real time passes in these tests.
type scriptedWorker struct {
	transport.Connection
	activity worker.Activity
	runnable bool
	used     time.Duration
}

func (s *scriptedWorker) Activity() worker.Activity    { return s.activity }
func (s *scriptedWorker) ProcessorTime() time.Duration { return s.used }
func (s *scriptedWorker) IsRunnable() bool             { return s.runnable }
func (s *scriptedWorker) Kill()                        {}

const (
	testTimeout = 4 * time.Second
	never       = 10 * testTimeout
)

// timeUntilKilled advances a watchdog by ticks. Before each tick, act changes the worker.
func timeUntilKilled(l limit, act func(*scriptedWorker)) (elapsed time.Duration, reason *death) {
	s := &scriptedWorker{activity: worker.Activity{Serial: 1, Call: "clFinish"}}
	l.timeout = testTimeout
	w := &watchdog{limit: l, process: &process{Connection: s}}
	for alive := true; alive && elapsed < never; elapsed += tick {
		act(s)
		alive = w.advance(tick)
	}
	return elapsed, w.process.whyKilled()
}

func sleeps(*scriptedWorker) {}

func spins(s *scriptedWorker) { s.runnable, s.used = true, s.used+tick }

func waitsForAProcessor(s *scriptedWorker) { s.runnable, s.used = true, tick }

func makesCalls(s *scriptedWorker) { s.activity.Serial++ }

func TestWhenTheWatchdogKills(t *testing.T) {
	inFrontEnd := func(s *scriptedWorker) { s.activity.Call = worker.InFrontEnd }
	for name, c := range map[string]struct {
		limit limit
		act   func(*scriptedWorker)
		want  time.Duration
	}{
		"a call that sleeps":                  {limit{}, sleeps, testTimeout},
		"a case that makes calls without end": {limit{}, makesCalls, testTimeout},
		"a case that may take three timeouts": {limit{timeouts: 3}, makesCalls, 3 * testTimeout},
		"one call of such a case":             {limit{timeouts: 3}, sleeps, testTimeout},
		"a front end, which has its own":      {limit{}, inFrontEnd, never},
		"a second hang, asleep":               {limit{hungIn: "clFinish"}, sleeps, testTimeout / 4},
		"a second hang, spinning":             {limit{hungIn: "clFinish"}, spins, testTimeout/4 + tick},
		"a second try on a busy machine":      {limit{hungIn: "clFinish"}, waitsForAProcessor, testTimeout},
		"another call than the one that hung": {limit{hungIn: "clFlush"}, sleeps, testTimeout},
	} {
		elapsed, _ := timeUntilKilled(c.limit, c.act)
		NewWithT(t).Expect(elapsed).To(Equal(c.want), name)
	}
}

func TestAHangInTheCrashHandlerIsStillACrash(t *testing.T) {
	_, reason := timeUntilKilled(limit{}, func(s *scriptedWorker) { s.activity.Signal = "SIGBUS" })
	NewWithT(t).Expect(*reason).To(Equal(death{status: reports.Crash, cause: "the worker died of SIGBUS"}))
}

func TestOnlyABlockedWorkerIsReplaced(t *testing.T) {
	for name, c := range map[string]struct {
		act  func(*scriptedWorker)
		want int
	}{
		"asleep": {sleeps, 1}, "spinning": {spins, 0}, "waiting": {waitsForAProcessor, 0}, "working": {makesCalls, 0},
	} {
		replacements := 0
		w := NewPool(Config{Timeout: testTimeout}).NewWorker(func() { replacements++ })
		_, _ = timeUntilKilled(limit{slot: w.slot}, c.act)
		NewWithT(t).Expect(replacements).To(Equal(c.want), name)
	}
}
