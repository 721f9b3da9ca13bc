package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

// Account is someone who has an access code.
type Account struct {
	Actor      selection.Actor
	Credential auth.Credential
}

// Accounts lists everyone who has an access code.
func (snap *Snapshot) Accounts() ([]Account, error) {
	var role, credential sql.RawBytes
	roles := map[string]selection.Role{} // so that all accounts share three strings
	return collect(snap, func(rows *sql.Rows, a *Account) error {
		if err := rows.Scan(&role, &a.Actor.ID, &credential); err != nil {
			return err
		}
		if copy(a.Credential[:], credential) != len(a.Credential) {
			return selection.Refusef("%w in the table account: reissue the code of %q", errDamagedRow, a.Actor.ID)
		}
		if a.Actor.Role = roles[string(role)]; a.Actor.Role == "" {
			a.Actor.Role = selection.Role(role)
			roles[string(role)] = a.Actor.Role
		}
		return nil
	}, "SELECT role, id, credential FROM account")
}

// SigningKey is the key of the cohort's sessions and tokens.
func (snap *Snapshot) SigningKey() (key []byte, err error) {
	err = snap.queryRow("SELECT signing_key FROM cohort").Scan(&key)
	return key, err
}
