package office

import (
	"context"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// AddStaff opens a named account for the office. Office.AddStaff takes this step, and has its code.
type AddStaff struct {
	ID, Name, CampusID string
	credential         auth.Credential
}

// SignIn is the only copy of a staff account's code.
type SignIn struct {
	ID   string `json:"id"`
	Code string `json:"code"`
}

// AddStaff is Do for that step.
func (o *Office) AddStaff(ctx context.Context, step AddStaff, previewed query.Stamp) (plan Plan, in SignIn, err error) {
	in.ID = strings.TrimSpace(step.ID)
	in.Code, step.credential = auth.NewCode()
	if plan, err = o.Do(ctx, step, previewed); err != nil {
		return plan, SignIn{}, err
	}
	return plan, in, nil
}

func (step AddStaff) plan(d *draft) error {
	member, err := selection.NewStaffMember(step.ID, step.Name)
	if err != nil {
		return err
	}
	staff, err := query.LoadStaff(d.snap)
	if err != nil {
		return err
	}
	// IDs that differ only in case would be taken for each other in the log.
	if i := slices.IndexFunc(staff, func(m selection.StaffMember) bool { return strings.EqualFold(m.ID, member.ID) }); i >= 0 {
		return selection.Refusef("%s has that ID already: choose another, or replace a lost code with %s", query.StaffPerson(staff[i]).Label(), selection.NextStaffCode)
	}
	if member.CampusID, err = d.freeCampusID(staff, member, step.CampusID); err != nil {
		return err
	}
	who := query.StaffPerson(member).Label()
	d.Question = selection.Textf("Add a staff account for %s?", who)
	d.Done = selection.Textf("Added a staff account for %s.", who)
	d.detail("Every staff account can do all that the office does.")
	d.saveStaff(selection.AddStaff, member)
	d.writes = append(d.writes, func(tx *store.Tx) error {
		return tx.SaveAccounts([]store.Account{{Actor: member.Actor(), Credential: step.credential}})
	})
	return nil
}

// RemoveStaff ends a staff account, its code and its sessions.
type RemoveStaff struct{ ID string }

func (step RemoveStaff) plan(d *draft) error {
	staff, member, err := d.findStaff(step.ID)
	if err != nil {
		return err
	}
	who := query.StaffPerson(member).Label()
	switch {
	case len(staff) == 1:
		return selection.Refusef("%s is the office's last way in: first add another account with %s", who, selection.NextAddStaff)
	case member.Actor() == d.actor: // whoever stays has then shown that they can sign in
		return selection.Refusef("you cannot remove the account that you are using: sign in with another staff account, and remove it from there")
	}
	d.Question = selection.Textf("Remove the staff account of %s?", who)
	d.Done = selection.Textf("Removed the staff account of %s.", who)
	d.detail("Its code and its sessions end at once. What it did stays in the log.")
	member.Removed, member.CampusID = true, ""
	d.saveStaff(selection.RemoveStaff, member)
	d.writes = append(d.writes,
		func(tx *store.Tx) error { return tx.DeleteAccounts(member.Actor()) },
		func(tx *store.Tx) error { return tx.DropPendingCodeFiles(member.ID) })
	return nil
}

// LinkStaff lets campus sign-on reach a staff account under one campus ID, or under none if that is empty.
type LinkStaff struct{ ID, CampusID string }

func (step LinkStaff) plan(d *draft) error {
	staff, member, err := d.findStaff(step.ID)
	if err != nil {
		return err
	}
	linked, who := member.CampusID, query.StaffPerson(member).Label()
	if member.CampusID, err = d.freeCampusID(staff, member, step.CampusID); err != nil {
		return err
	}
	switch member.CampusID {
	case linked:
		return selection.Refusef("that would change nothing for %s", who)
	case "":
		d.Question = selection.Textf("Unlink %s from the campus ID %s?", who, linked)
		d.Done = selection.Textf("%s now signs in only with an access code.", who)
	default:
		d.Question = selection.Textf("Link %s to the campus ID %s?", who, member.CampusID)
		d.Done = selection.Textf("Linked %s to the campus ID %s.", who, member.CampusID)
	}
	d.saveStaff(selection.LinkStaff, member)
	return nil
}

func (d *draft) findStaff(id string) (staff []selection.StaffMember, member selection.StaffMember, err error) {
	if staff, err = query.LoadStaff(d.snap); err != nil {
		return nil, member, err
	}
	i := slices.IndexFunc(staff, func(m selection.StaffMember) bool { return m.ID == strings.TrimSpace(id) })
	if i < 0 {
		return nil, member, selection.Refusef("no staff account has the ID %q; see %s", id, selection.NextListStaff)
	}
	return staff, staff[i], nil
}

// freeCampusID checks a campus ID that is to reach member, and warns if it is also on a roster.
func (d *draft) freeCampusID(staff []selection.StaffMember, member selection.StaffMember, typed string) (string, error) {
	id := strings.TrimSpace(typed)
	if id == "" {
		return "", nil
	}
	if !selection.ValidID(id) {
		return "", selection.Refusef("a campus ID is one line of at most %d characters", selection.MaxIDLength)
	}
	if i := slices.IndexFunc(staff, func(m selection.StaffMember) bool { return m.CampusID == id && m.ID != member.ID }); i >= 0 {
		return "", selection.Refusef("the campus ID %s is linked to %s: unlink it there first", id, query.StaffPerson(staff[i]).Label())
	}
	d.detail("Whoever signs on as %s can act as the office.", id)
	student, isStudent, err := d.snap.Student(selection.StudentID(id))
	if isStudent && !student.Removed {
		d.warn("%s is also the number of the student %s. Check that it is the right one.", id, student.Name)
	}
	return id, err
}

func (d *draft) saveStaff(action selection.Action, member selection.StaffMember) {
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.SaveStaffMember(member) })
	d.note(action).Facts.Staff = &member
}
