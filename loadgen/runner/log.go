package runner

import (
	"slices"
	"sync"

	"github.com/duoselect/duoselect/loadgen/history"
)

// A requestLog grows by chunks: copying one long slice would stall every client and show as latency.
type requestLog struct {
	mu              sync.Mutex
	chunks          [][]history.Request
	count, failures int
}

func (l *requestLog) add(r *history.Request) {
	const chunk = 4096
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count%chunk == 0 {
		l.chunks = append(l.chunks, make([]history.Request, 0, chunk))
	}
	last := &l.chunks[len(l.chunks)-1]
	*last = append(*last, *r)
	l.count++
	if r.Code.Failure() {
		l.failures++
	}
}

func (l *requestLog) counts() (requests, failures int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.count, l.failures
}

// drain hands over the requests, once every client has stopped.
func (l *requestLog) drain() []history.Request {
	chunks := l.chunks
	l.chunks = nil
	return slices.Concat(chunks...)
}
