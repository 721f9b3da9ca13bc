package store

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Statements for forEachRole.
const (
	deleteAccounts = "DELETE FROM account WHERE role = ? AND id IN "
	endSignOns     = "DELETE FROM sign_on WHERE role = ? AND account_id IN "
	// A first code ends no sign-on: it may be given because the sign-on server is down.
	endSignOnsIfCoded = `DELETE FROM sign_on
		WHERE EXISTS (SELECT 1 FROM account a WHERE a.role = sign_on.role AND a.id = sign_on.account_id) AND role = ? AND account_id IN `
)

// SaveAccounts gives each account its credential. Where that replaces a code, all the person's sessions end.
func (tx *Tx) SaveAccounts(accounts []Account) error {
	actors := make([]selection.Actor, len(accounts))
	for i, account := range accounts {
		actors[i] = account.Actor
	}
	if err := tx.deleteAccounts(endSignOnsIfCoded, actors); err != nil {
		return err
	}
	return tx.insertMany("account (role, id, credential)", len(accounts), func(args []any, i int) []any {
		a := &accounts[i]
		return append(args, string(a.Actor.Role), a.Actor.ID, a.Credential[:])
	})
}

// DeleteAccounts ends the actors' codes and sessions.
func (tx *Tx) DeleteAccounts(actors ...selection.Actor) error {
	return tx.deleteAccounts(endSignOns, actors)
}

func (tx *Tx) deleteAccounts(endSignOns string, actors []selection.Actor) error {
	if err := tx.forEachRole(endSignOns, actors); err != nil {
		return err
	}
	return tx.afterRosterWrite(len(actors), tx.forEachRole(deleteAccounts, actors))
}

// forEachRole runs a statement that takes a role, and ends before a list of IDs.
func (tx *Tx) forEachRole(statement string, actors []selection.Actor) error {
	byRole := map[selection.Role][]string{}
	for _, actor := range actors {
		byRole[actor.Role] = append(byRole[actor.Role], actor.ID)
	}
	for role, ids := range byRole {
		for keys := range slices.Chunk(keysOf(ids), keysPerRead) {
			if _, err := tx.exec(statement+"("+placeholders(len(keys))+")", append([]any{string(role)}, keys...)...); err != nil {
				return err
			}
		}
	}
	return nil
}
