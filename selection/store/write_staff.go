package store

import "github.com/duoselect/duoselect/selection"

// SaveStaffMember adds a member, or replaces the one with that ID.
func (tx *Tx) SaveStaffMember(m selection.StaffMember) error {
	if _, err := tx.exec("DELETE FROM staff WHERE id = ?", m.ID); err != nil {
		return err
	}
	_, err := tx.exec("INSERT INTO staff (id, name, campus_id, removed) VALUES (?, ?, ?, ?)", m.ID, m.Name, orNull(m.CampusID), m.Removed)
	return tx.afterRosterWrite(1, err)
}
