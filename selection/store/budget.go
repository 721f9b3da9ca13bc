package store

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/duoselect/duoselect/selection"
)

// reservedPerPool is enough for a rush, in which two batches are under way, and for an upgrade.
const reservedPerPool = 2

// ReservedConnections is how many MySQL connections a store under a Budget can always have.
const ReservedConnections = 3 * reservedPerPool

// Budget bounds the MySQL connections of several stores together. Each has its
// reserved ones, whatever the others do, and borrows from the rest while it is busy.
type Budget struct {
	mu    sync.Mutex
	spare int
	// waiting is the pools that got less than they wanted, the longest waiting first.
	waiting []*connLimit
}

// NewBudget shares total connections among the databases at urls. SQLite needs
// none. With a total of 0, there is enough for any one store to fill its pools.
func NewBudget(total int, urls []string) (*Budget, error) {
	if total == 0 {
		return &Budget{spare: decisionPool.size + updatePool.size + readPool.size - ReservedConnections}, nil
	}
	reserved, each := 0, ReservedConnections
	for _, url := range urls {
		if strings.HasPrefix(url, "mysql://") {
			reserved += ReservedConnections
		}
		if address, err := parseMySQL(url); err == nil && len(address.hosts) > 1 {
			reserved, each = reserved+memberPool.size, ReservedConnections+memberPool.size
		}
	}
	if total < reserved {
		return nil, selection.Refusef("give at least %d: each cohort on MySQL needs %d connections", reserved, each)
	}
	return &Budget{spare: total - reserved}, nil
}

// Open is the package's Open, within the budget. A nil budget sets no bound.
func (b *Budget) Open(ctx context.Context, url string) (*Store, error) {
	return open(ctx, url, b, (*Store).migrate)
}

// exchange turns a pool's allowance of has into one as near to wants as the budget permits.
func (b *Budget) exchange(pool *connLimit, has, wants int) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	gets := min(wants, has+b.spare)
	b.spare -= gets - has
	if gets < wants && !slices.Contains(b.waiting, pool) {
		b.waiting = append(b.waiting, pool)
	}
	// A pool at its limit opens nothing, so it would not ask again by itself.
	if b.spare > 0 && len(b.waiting) > 0 {
		go b.waiting[0].askAgain()
		b.waiting = b.waiting[1:]
	}
	return gets
}
