package store

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// SaveAccounts gives each account its credential, ending any earlier one's sessions.
func (tx *Tx) SaveAccounts(accounts []Account) error {
	actors := make([]selection.Actor, len(accounts))
	for i, account := range accounts {
		actors[i] = account.Actor
	}
	if err := tx.DeleteAccounts(actors...); err != nil {
		return err
	}
	return tx.insertMany("account (role, id, credential)", len(accounts), func(args []any, i int) []any {
		a := &accounts[i]
		return append(args, string(a.Actor.Role), a.Actor.ID, a.Credential[:])
	})
}

// DeleteAccounts ends the actors' codes and sessions.
func (tx *Tx) DeleteAccounts(actors ...selection.Actor) error {
	byRole := map[selection.Role][]string{}
	for _, actor := range actors {
		byRole[actor.Role] = append(byRole[actor.Role], actor.ID)
	}
	for role, ids := range byRole {
		for keys := range slices.Chunk(keysOf(ids), keysPerRead) {
			query := "DELETE FROM account WHERE role = ? AND id IN (" + placeholders(len(keys)) + ")"
			if _, err := tx.exec(query, append([]any{string(role)}, keys...)...); err != nil {
				return err
			}
		}
	}
	return tx.afterRosterWrite(len(actors), nil)
}
