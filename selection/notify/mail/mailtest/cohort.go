package mailtest

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// Address is that of a student or teacher in a NewCohort.
func Address[ID ~string](id ID) string { return string(id) + "@example.edu" }

// NewCohort is storetest.New for a cohort that is live unless it says otherwise, and in which everyone has an address.
func NewCohort(t testing.TB, url string, c storetest.Cohort) *store.Store {
	if c.Kind == "" {
		c.Kind = selection.Live
	}
	s, db := storetest.New(t, url, c), storetest.SQL(t, url)
	for _, table := range []string{"student", "teacher"} {
		storetest.Exec(t, db, "UPDATE "+table+" SET email = REPLACE('ID@example.edu', 'ID', id)")
	}
	must.Succeed(t, db.Close())
	return s
}
