package store

import "github.com/duoselect/duoselect/selection"

// SaveStaffMember adds a member, or replaces the one with that ID. Their sign-ons
// end, since those came through a link that may have changed.
func (tx *Tx) SaveStaffMember(m selection.StaffMember) error {
	if err := tx.forEachRole(endSignOns, []selection.Actor{m.Actor()}); err != nil {
		return err
	}
	if _, err := tx.exec("DELETE FROM staff WHERE id = ?", m.ID); err != nil {
		return err
	}
	_, err := tx.exec("INSERT INTO staff (id, name, campus_id, removed) VALUES (?, ?, ?, ?)", m.ID, m.Name, orNull(m.CampusID), m.Removed)
	return tx.afterRosterWrite(1, err)
}
