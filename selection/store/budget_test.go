package store_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// holdReads starts n reads that last until end is called, and returns how many have a connection.
func holdReads(t *testing.T, s *store.Store, n int) (holding *atomic.Int32, end func()) {
	holding, ended := new(atomic.Int32), make(chan struct{})
	var reads sync.WaitGroup
	for range n {
		reads.Go(func() {
			_ = s.View(t.Context(), func(*store.Snapshot) error { holding.Add(1); <-ended; return nil })
		})
		time.Sleep(20 * time.Millisecond) // a pool grows by one connection at a time
	}
	end = sync.OnceFunc(func() { close(ended); reads.Wait() })
	t.Cleanup(end)
	return holding, end
}

func TestABusyStoreBorrowsTheSpareConnectionsAndNoMore(t *testing.T) {
	t.Parallel()
	const reservedForReads, spare = 2, 3
	urls := []string{need.MySQL(t), need.MySQL(t)}
	budget, err := store.NewBudget(2*store.ReservedConnections+spare, urls)
	must.Succeed(t, err)
	var stores []*store.Store
	for _, url := range urls {
		storetest.New(t, url, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1})
		s, err := budget.Open(t.Context(), url)
		must.Succeed(t, err)
		t.Cleanup(func() { _ = s.Close() })
		stores = append(stores, s)
	}
	borrowsAll := func(s *store.Store) (end func()) {
		must.Eventually(t, "the spare connections", func() bool {
			var holding *atomic.Int32
			if holding, end = holdReads(t, s, 8); holding.Load() > reservedForReads+spare {
				t.Errorf("%d reads have a connection", holding.Load())
			}
			if holding.Load() < reservedForReads+spare {
				end()
				return false
			}
			return true
		})
		return end
	}

	end := borrowsAll(stores[0])
	holding, endOther := holdReads(t, stores[1], 4)
	must.Eventually(t, "the other store's own connections", func() bool { return holding.Load() == reservedForReads })
	must.Succeed(t, stores[1].CheckWritable(t.Context()))
	endOther()
	end()
	began := time.Now()
	borrowsAll(stores[1])
	// The first store's close after 3 idle seconds. Any connection is replaced after a minute, and its pool then asks again.
	if waited := time.Since(began); waited > 45*time.Second {
		t.Errorf("the spare connections were not offered to the waiting store, which got them after %v", waited)
	}
}

func TestABudgetMustCoverEachMySQLCohort(t *testing.T) {
	urls := []string{"mysql://host/a", "mysql://host/b", "c.db"}
	if _, err := store.NewBudget(11, urls); err == nil || !strings.Contains(err.Error(), "at least 12") {
		t.Errorf("got %v", err)
	}
	_, err := store.NewBudget(12, urls)
	must.Succeed(t, err)
}
