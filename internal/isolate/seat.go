package isolate

import (
	"sync"
	"time"
)

// mostStanding bounds the workers that have given up their seats, and so their memory.
const mostStanding = 16

// Room is the seats of a pool, one for each job. A worker that sits idle in a call gives up its seat to a new one, and
// waits out its time limit standing, so that hangs cost their limits side by side.
type Room struct {
	config Config

	mu       sync.Mutex
	patience time.Duration // how long a worker may sit idle
	standing int
	// returns counts the standing workers that answered after all. The device was only slow then, and the others
	// may have queued behind a worker that the user did not ask for, so each return starts their limits afresh.
	returns int64
}

// NewRoom is for workers of one kind.
func NewRoom(config Config) *Room {
	return &Room{config: config, patience: min(max(config.Timeout/40, 2*tick), time.Second)}
}

// Seat makes a worker. refill is called, at most once and while a case runs, if it gives up its seat.
func (r *Room) Seat(refill func()) *Worker {
	return &Worker{config: r.config, seat: &seat{room: r, refill: refill}}
}

// Standing tells whether the worker has given up its seat, and so should be given no more to do.
func (w *Worker) Standing() bool { return w.seat.isVacated() }

// Leave closes a worker for good.
func (w *Worker) Leave() {
	w.Close()
	if w.Standing() {
		w.seat.room.mu.Lock()
		defer w.seat.room.mu.Unlock()
		w.seat.room.standing--
	}
}

// seat is one worker's place in a room. A nil seat is that of a worker outside any pool.
type seat struct {
	room    *Room
	refill  func() // starts the next worker
	vacated bool
	waiting bool // its worker is still in the exchange in which it stood up
}

func (s *seat) isHeld() bool { return s != nil && !s.isVacated() }

func (s *seat) isVacated() bool {
	if s == nil {
		return false
	}
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	return s.vacated
}

func (s *seat) patience() time.Duration {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	return s.room.patience
}

func (s *seat) reprieves() int64 {
	if s == nil {
		return 0
	}
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	return s.room.returns
}

func (s *seat) vacate() {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	if s.room.standing < mostStanding {
		s.room.standing++
		s.vacated, s.waiting = true, true
		s.refill()
	}
}

// finished is told of the end of each exchange, and how long it took.
func (s *seat) finished(answered bool, took time.Duration) {
	if s == nil {
		return
	}
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	if s.waiting && answered {
		s.room.returns++
		s.room.patience = max(s.room.patience, 2*took)
	}
	s.waiting = false
}
