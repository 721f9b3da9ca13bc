package store

// FreezeSeats locks every record and teacher until an update ends. The cohort's
// lock keeps out only duoselect; this also keeps out edits made by hand.
// It does nothing in a view, or on SQLite, whose writer holds the whole file.
func (tx *Tx) FreezeSeats() error {
	if tx.rowLock == "" {
		return nil
	}
	for _, table := range []string{"choose_record", "teacher"} {
		var rows int
		if err := tx.queryRow("SELECT COUNT(version) FROM " + table + " " + tx.rowLock).Scan(&rows); err != nil {
			return err
		}
	}
	return nil
}
