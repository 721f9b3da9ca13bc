package store_test

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestTheProbeNeedsItsCohort(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := storetest.New(t, url, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1})
		must.Succeed(t, s.CheckWritable(t.Context()))
		storetest.Exec(t, storetest.SQL(t, url), "DELETE FROM cohort")
		if err := s.CheckWritable(t.Context()); !errors.Is(err, store.ErrNoCohort) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAStepAtWorkIsNoOutage(t *testing.T) {
	t.Parallel()
	need.Databases(t, func(t *testing.T, url string) {
		office := storetest.New(t, url, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1})
		server, err := store.Open(t.Context(), url)
		must.Succeed(t, err)
		defer server.Close()
		// The step cannot end before the probes do. One is another process's, as for a command, and one its own, as for a page.
		must.Succeed(t, office.Update(t.Context(), func(*store.Tx) error {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			return errors.Join(server.CheckWritable(ctx), office.CheckWritable(ctx))
		}))

		// The beats of a step that has ended do not excuse someone else's lock.
		forgotten, err := storetest.SQL(t, url).BeginTx(t.Context(), nil)
		must.Succeed(t, err)
		defer forgotten.Rollback()
		_, err = forgotten.ExecContext(t.Context(), "UPDATE cohort SET zone = 'UTC'")
		must.Succeed(t, err)
		if server.CheckWritable(t.Context()) == nil {
			t.Error("the probe passes beside a transaction that someone left open")
		}
	})
}

func TestALockedTableFailsTheProbeOfAnAccountWithoutPROCESS(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]func(testing.TB) string{"mysql": need.MySQL, "mariadb": need.MariaDB} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := database(t)
			storetest.New(t, root, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1})
			admin, user := storetest.SQL(t, root), "u"+rand.Text()[:12]
			address, err := url.Parse(root)
			must.Succeed(t, err)
			address.User = url.UserPassword(user, user)
			storetest.Exec(t, admin, "CREATE USER "+user+" IDENTIFIED BY '"+user+"'")
			defer storetest.Exec(t, admin, "DROP USER "+user)
			storetest.Exec(t, admin, "GRANT SELECT, INSERT, UPDATE, DELETE ON "+address.Path[1:]+".* TO "+user)
			s, err := store.Open(t.Context(), address.String())
			must.Succeed(t, err)
			defer s.Close()
			must.Succeed(t, s.CheckWritable(t.Context()))

			backup := storetest.SQL(t, root)
			defer backup.Close()
			storetest.Exec(t, backup, "LOCK TABLES journal READ")
			failure := s.CheckWritable(t.Context())
			if cause, found := s.ExplainStall(t.Context(), failure); failure == nil || !found || !strings.Contains(cause.String(), "grant this account PROCESS") {
				t.Errorf("the probe gave %v, explained as %q", failure, cause.String())
			}
		})
	}
}
