package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

const selectStaff = "SELECT id, name, COALESCE(campus_id, ''), removed FROM staff "

func scanStaff(rows *sql.Rows, m *selection.StaffMember) error {
	return rows.Scan(&m.ID, &m.Name, &m.CampusID, &m.Removed)
}

// Staff lists the office's named accounts, the removed too, by ID.
func (snap *Snapshot) Staff() ([]selection.StaffMember, error) {
	return collect(snap, scanStaff, selectStaff+"ORDER BY id")
}

// LinkedStaff maps each campus ID that was linked to a staff account to that account.
// It changes only with the roster's version.
func (snap *Snapshot) LinkedStaff() (map[string]selection.Actor, error) {
	members, err := collect(snap, scanStaff, selectStaff+"WHERE campus_id IS NOT NULL AND NOT removed")
	linked := make(map[string]selection.Actor, len(members))
	for _, member := range members {
		linked[member.CampusID] = member.Actor()
	}
	return linked, err
}

// OfficeCodeHolders lists the IDs of the office's accounts that have a code.
func (snap *Snapshot) OfficeCodeHolders() ([]string, error) {
	return column[string](snap, "SELECT id FROM account WHERE role = ?", string(selection.RoleOffice))
}
