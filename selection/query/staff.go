package query

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// sharedAccount is the office's first account, which has a row among the staff only once it is changed.
var sharedAccount = selection.StaffMember{ID: selection.Office.ID, Name: "教务办公室"}

// OfficeAccounts lists the office's accounts that were not removed, whether or not they have a code.
func OfficeAccounts(snap *store.Snapshot) ([]selection.StaffMember, error) {
	members, err := snap.Staff()
	if !slices.ContainsFunc(members, func(m selection.StaffMember) bool { return m.ID == sharedAccount.ID }) {
		members = slices.Insert(members, 0, sharedAccount)
	}
	return slices.DeleteFunc(members, func(m selection.StaffMember) bool { return m.Removed }), err
}

// LoadStaff lists the office's accounts that can sign in.
func LoadStaff(snap *store.Snapshot) ([]selection.StaffMember, error) {
	members, err := OfficeAccounts(snap)
	if err != nil {
		return nil, err
	}
	holders, err := snap.OfficeCodeHolders()
	return slices.DeleteFunc(members, func(m selection.StaffMember) bool { return !slices.Contains(holders, m.ID) }), err
}

// Staff lists the office's accounts that can sign in.
func (r *Reader) Staff(ctx context.Context) (members []selection.StaffMember, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		members, err = LoadStaff(snap)
		return err
	})
	return members, err
}

// StaffPerson names a member of staff.
func StaffPerson(m selection.StaffMember) Person { return Person{selection.RoleOffice, m.ID, m.Name} }
