package isolate

import (
	"sync"
	"time"
)

// maxBlocked limits the number of blocked workers, and so the memory that they hold.
const maxBlocked = 16

// Pool has one slot for each worker (a child process with a driver) that may run at the same time. If a worker blocks
// in a driver call, the pool starts another worker in its slot and lets the first run until its timeout. Several hangs
// then cost about one timeout together, not one each.
type Pool struct {
	config Config

	mu        sync.Mutex
	idleLimit time.Duration // how long a worker may be idle in a call before it counts as blocked
	blocked   int           // how many blocked workers have lost their slot and still run
	// restarts counts the blocked workers that answered after all. Such an answer means that the device was only slow,
	// and the extra worker may have delayed the others. So each such answer restarts the timeouts of all workers.
	restarts int64
}

// NewPool is for workers with one configuration.
func NewPool(config Config) *Pool {
	return &Pool{config: config, idleLimit: min(max(config.Timeout/40, 2*tick), time.Second)}
}

// NewWorker makes a worker in a slot. If the worker blocks, replace is called once, while the case still runs.
func (p *Pool) NewWorker(replace func()) *Worker {
	return &Worker{config: p.config, slot: &slot{pool: p, replace: replace}}
}

// Replaced tells whether the worker has blocked and lost its slot. It should then get no more work.
func (w *Worker) Replaced() bool { return w.slot.isReleased() }

// LeavePool closes a worker that will not be used again.
func (w *Worker) LeavePool() {
	w.Close()
	if w.Replaced() {
		w.slot.pool.mu.Lock()
		defer w.slot.pool.mu.Unlock()
		w.slot.pool.blocked--
	}
}

// slot is one worker's place in a pool. A worker outside any pool has a nil slot.
type slot struct {
	pool     *Pool
	replace  func() // starts the next worker
	released bool   // the slot has been given to a new worker
	blocked  bool   // the worker is still on the request during which it lost the slot
}

func (s *slot) isHeld() bool { return s != nil && !s.isReleased() }

func (s *slot) isReleased() bool {
	if s == nil {
		return false
	}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	return s.released
}

func (s *slot) idleLimit() time.Duration {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	return s.pool.idleLimit
}

func (s *slot) restarts() int64 {
	if s == nil {
		return 0
	}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	return s.pool.restarts
}

// release gives the slot to a new worker.
func (s *slot) release() {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if s.pool.blocked < maxBlocked {
		s.pool.blocked++
		s.released, s.blocked = true, true
		s.replace()
	}
}

// exchangeEnded is called after each exchange (one request to the worker, and its reply), with the time that it took.
func (s *slot) exchangeEnded(answered bool, took time.Duration) {
	if s == nil {
		return
	}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if s.blocked && answered {
		s.pool.restarts++
		s.pool.idleLimit = max(s.pool.idleLimit, 2*took)
	}
	s.blocked = false
}
