package storetest

import (
	"cmp"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Address is that of a student or teacher in a cohort from NewWithAddresses.
func Address[ID ~string](id ID) string { return string(id) + "@example.edu" }

// NewWithAddresses is New for a cohort that can be mailed. It is live unless it says otherwise.
func NewWithAddresses(t testing.TB, dbURL string, c Cohort) *store.Store {
	t.Helper()
	c.Kind = cmp.Or(c.Kind, selection.Live)
	s, db := New(t, dbURL, c), SQL(t, dbURL)
	for _, table := range []string{"student", "teacher"} {
		Exec(t, db, "UPDATE "+table+" SET email = REPLACE(?, 'ID', id)", Address("ID"))
	}
	return s
}
