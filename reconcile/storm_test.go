package reconcile_test

import (
	"crypto/rand"
	mathrand "math/rand/v2"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
	"github.com/duoselect/duoselect/testenv/proxy"
)

// storm moves seats from several connections until stop is called, and counts the moves.
func (c cohort) storm(dbURL string) (moves *atomic.Int64, stop func()) {
	db, err := store.Open(c.t.Context(), dbURL)
	if err != nil {
		c.t.Fatal(err)
	}
	var stopped atomic.Bool
	var clients sync.WaitGroup
	moves = new(atomic.Int64)
	for seed := range uint64(3) {
		clients.Go(func() {
			r := mathrand.New(mathrand.NewPCG(seed, 2))
			for i := 0; i < 100_000 && !stopped.Load(); i++ {
				cmd := ask(pick(r, selection.Select, selection.Withdraw, selection.Switch), r.IntN(6), r.IntN(2))
				cmd.From = storetest.Teacher(r.IntN(2))
				var outcomes []selection.Outcome
				err := db.Decide(c.t.Context(), pick(r, store.Locking, store.LockFree), func(tx *store.Tx) (err error) {
					outcomes, err = tx.Apply(cmd)
					return err
				})
				if err == nil && outcomes[0].Code == selection.OK {
					moves.Add(1)
				}
			}
		})
	}
	stop = sync.OnceFunc(func() { stopped.Store(true); clients.Wait(); _ = db.Close() })
	c.t.Cleanup(stop)
	return moves, stop
}

func TestAuditsDuringAStormFindNothing(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := newCohort(t, url, storetest.Cohort{Teachers: 2, Students: 200, Capacity: 2})
		moves, _ := c.storm(url)
		raced := 0
		must.Eventually(t, "audits that overlap commits", func() bool {
			for range 5 {
				before := moves.Load()
				c.wantFindings("in a storm", "")
				if moves.Load() > before {
					raced++
				}
			}
			return raced >= 30
		})
	})
}

func TestTwoRepairsDuringAStormMendDriftOnce(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := newCohort(t, url, storetest.Cohort{Teachers: 2, Students: 10, Capacity: 6})
		c.sql("UPDATE teacher SET remain = remain + 5", "DELETE FROM choose_record WHERE student_id = 'S000009'")
		plan := repair.Plan(c.snapshot(), false)
		moves, stop := c.storm(url)
		must.Eventually(t, "the storm", func() bool { return moves.Load() > 5 })
		var repairs sync.WaitGroup
		for range 2 {
			repairs.Go(func() {
				if _, err := repair.Apply(t.Context(), c.db, selection.Repair, plan); err != nil {
					t.Error(err)
				}
			})
		}
		repairs.Wait()
		stop()
		c.wantFindings("after both", "")
		if n := c.count("SELECT COUNT(*) FROM journal WHERE actor = 'repair'"); n != 3 {
			t.Errorf("%d repairs are journalled, want two recounts and one restore", n)
		}
	})
}

func TestAPlanYieldsToWhatHappenedSince(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		for name, test := range map[string]struct {
			damage    string
			evict     bool
			meanwhile *selection.Command
		}{
			"another withdraws":     {"UPDATE teacher SET capacity = 2, remain = -1 WHERE id = 'T0000'", true, ask(selection.Withdraw, 0, 0)},
			"the teacher confirms":  {"UPDATE teacher SET capacity = 2, remain = -1 WHERE id = 'T0000'", true, answer(selection.Confirm, 1, 0)},
			"the student goes on":   {set("S000000", "status = 'INIT', teacher_id = NULL"), false, ask(selection.Select, 0, 2)},
			"the last seat is gone": {set("S000000", "status = 'INIT', teacher_id = NULL"), false, ask(selection.Select, 8, 0)},
		} {
			c := rushCohort(t, url)
			c.sql(test.damage, "UPDATE teacher SET remain = capacity - (SELECT COUNT(*) FROM choose_record WHERE teacher_id = teacher.id)")
			plan := repair.Plan(c.snapshot(), test.evict)
			c.decide(test.meanwhile)
			if done := c.carryOut(plan); len(plan) == 0 || len(done) > 0 {
				t.Errorf("%s: planned %+v, did %+v", name, plan, done)
			}
		}
	})
}

func TestAUserWithOnlySelectCanAuditButNotRepair(t *testing.T) {
	dbURL := need.MySQL(t)
	c := rushCohort(t, dbURL)
	c.sql("UPDATE teacher SET remain = 9 WHERE id = 'T0002'", "drop key journal")
	u, _ := url.Parse(dbURL)
	user, password := "audit_"+strings.ToLower(rand.Text()[:10]), rand.Text()
	c.sql("CREATE USER "+user+" IDENTIFIED BY '"+password+"'", "GRANT SELECT ON "+u.Path[1:]+".* TO "+user)
	defer c.sql("DROP USER " + user)
	u.User = url.UserPassword(user, password)
	var err error
	if c.db, err = store.Open(t.Context(), u.String()); err != nil {
		t.Fatal(err)
	}
	defer c.db.Close()

	c.wantFindings("with only SELECT", "drift T0002, missing_key journal(token)")
	_, err = repair.Apply(t.Context(), c.db, selection.Repair, repair.Plan(c.snapshot(), false))
	if err == nil || !strings.Contains(err.Error(), "denied") || strings.Contains(err.Error(), password) {
		t.Errorf("repair: %v", err)
	}
}

// viaProxy opens the cohort through a link that the test can cut.
func viaProxy(t *testing.T, dbURL string) (*store.Store, *proxy.Proxy) {
	u, _ := url.Parse(dbURL)
	link, err := proxy.Start(u.Host)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = link.Close() })
	u.Host = link.Addr()
	db, err := store.Open(t.Context(), u.String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db, link
}

func TestALostConnectionIsAnErrorWhereverItFalls(t *testing.T) {
	dbURL := need.MySQL(t)
	rushCohort(t, dbURL).sql("UPDATE teacher SET remain = 9")
	failures := 0
	for nth := 1; nth <= 20; nth++ {
		db, link := viaProxy(t, dbURL)
		link.DropReplies(nth)
		if s, err := audit.Read(t.Context(), db); err != nil {
			failures++
		} else if found := len(audit.Audit(s).Findings); found != 3 {
			t.Errorf("reply %d lost: %d findings and no error", nth, found)
		}
		_ = db.Close()
	}
	if failures < 8 {
		t.Errorf("only %d audits met the fault", failures)
	}
}
