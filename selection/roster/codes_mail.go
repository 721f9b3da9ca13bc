package roster

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/store"
)

// Holders lists the students and teachers who are to get a code, each with the issue of
// the one that it replaces. The office has no addresses, so its codes are never mailed.
func (request CodeRequest) Holders(snap *store.Snapshot) (people []selection.Actor, replaces []int64, err error) {
	_, codes, err := planCodes(snap, request)
	if request.Role == selection.RoleOffice || slices.ContainsFunc(codes, func(c AccessCode) bool { return c.Role == selection.RoleOffice }) {
		return nil, nil, selection.Refusef("the office's codes are never mailed: issue them as a file")
	}
	for _, code := range codes {
		people, replaces = append(people, code.Actor), append(replaces, code.replaces.Issue())
	}
	return people, replaces, err
}

// AdoptMailedCode makes a code that the mail server has accepted its holder's own.
func (r *Registrar) AdoptMailedCode(tx *store.Tx, holder selection.Actor, credential auth.Credential) error {
	earlier, err := tx.CodeIssue(holder)
	if err != nil {
		return err
	}
	if err := tx.SaveAccounts([]store.Account{{Actor: holder, Credential: credential}}); err != nil || earlier == 0 {
		return err
	}
	return tx.PutOnRecord(r.noteOn(holder.Role, holder.ID, selection.ReplaceCode))
}
