package store

import (
	"database/sql"
	"time"

	"github.com/duoselect/duoselect/selection/auth"
)

// AddSignOns stores sessions for every server, and forgets those that ended before now.
// It reports which it stored: a ticket opens one session, so a repeated ID is left out.
func (tx *Tx) AddSignOns(signOns []auth.SignOn, now time.Time) (stored []bool, err error) {
	if len(signOns) == 0 {
		return nil, nil
	}
	// The counter's lock puts sign-ons in commit order, so a reader misses none.
	if _, err := tx.exec("UPDATE service SET sign_ons = sign_ons + ?", len(signOns)); err != nil {
		return nil, err
	}
	var last int64
	if err := tx.queryRow("SELECT sign_ons FROM service").Scan(&last); err != nil {
		return nil, err
	}
	if _, err := tx.exec("DELETE FROM sign_on WHERE expires < ?", micros(now)); err != nil {
		return nil, err
	}
	taken, err := tx.sessionsTaken(signOns)
	if err != nil {
		return nil, err
	}
	var added []auth.SignOn
	for _, on := range signOns {
		if stored = append(stored, !taken[on.ID]); !taken[on.ID] {
			taken[on.ID], added = true, append(added, on)
		}
	}
	return stored, tx.insertMany("sign_on (seq, session_id, role, account_id, credential, expires)", len(added), func(args []any, i int) []any {
		on := &added[i]
		return append(args, last-int64(len(added)-1-i), int64(on.ID), string(on.Actor.Role), on.Actor.ID, on.Credential[:], micros(on.Expires))
	})
}

func (tx *Tx) sessionsTaken(signOns []auth.SignOn) (map[auth.SessionID]bool, error) {
	ids := make([]any, len(signOns))
	for i, on := range signOns {
		ids[i] = int64(on.ID)
	}
	taken := map[auth.SessionID]bool{}
	return taken, tx.eachIn("SELECT session_id FROM sign_on WHERE session_id IN", ids, "", func(rows *sql.Rows) error {
		var id auth.SessionID
		err := rows.Scan(&id)
		taken[id] = true
		return err
	})
}
