package store_test

import (
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestATransactionThatComputesForLongKeepsItsConnection(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]func(testing.TB) string{"mysql": need.MySQL, "mariadb": need.MariaDB} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := database(t)
			s := storetest.New(t, url, storetest.Cohort{Teachers: 1, Students: 2000, Capacity: 1})
			compute := func(snap *store.Snapshot) error {
				// First the pings meet rows being read, and then a silence longer than MySQL allows.
				for began := time.Now(); time.Since(began) < 1500*time.Millisecond; {
					if _, err := snap.Students(); err != nil {
						return err
					}
				}
				time.Sleep(6 * time.Second)
				_, err := snap.SigningKey()
				return err
			}
			viewed := make(chan error)
			go func() { viewed <- s.View(t.Context(), compute) }()
			updated := s.Update(t.Context(), func(tx *store.Tx) error {
				if err := tx.SetZone("Asia/Shanghai"); err != nil {
					return err
				}
				return compute(tx.Snapshot)
			})
			must.Succeed(t, <-viewed)
			must.Succeed(t, updated)
			if storetest.Count(t, storetest.SQL(t, url), "SELECT COUNT(*) FROM cohort WHERE zone = 'Asia/Shanghai'") != 1 {
				t.Error("the change was not committed")
			}
		})
	}
}
