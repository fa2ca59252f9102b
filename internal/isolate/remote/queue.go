package remote

import "sync"

// queue has no limit, so that one slow worker never holds up the link that all of them share.
type queue[Item any] struct {
	mu      sync.Mutex
	changed sync.Cond
	items   []Item
	closed  bool
}

func newQueue[Item any]() *queue[Item] {
	q := new(queue[Item])
	q.changed.L = &q.mu
	return q
}

// put drops the item if the queue is closed.
func (q *queue[Item]) put(item Item) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed {
		q.items = append(q.items, item)
		q.changed.Signal()
	}
}

// take waits for an item. It returns false once the queue is closed and empty.
func (q *queue[Item]) take() (item Item, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.items) == 0 {
		if q.closed {
			return item, false
		}
		q.changed.Wait()
	}
	item, q.items[0] = q.items[0], item
	q.items = q.items[1:]
	return item, true
}

func (q *queue[Item]) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Broadcast()
}
