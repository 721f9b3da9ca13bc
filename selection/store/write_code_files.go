package store

// AddCodeFile keeps a file's credentials aside, where they sign nobody in.
func (tx *Tx) AddCodeFile(file CodeFile, codes []PendingCode) error {
	if _, err := tx.exec("INSERT INTO code_file (id, actor_id, made) VALUES (?, ?, ?)", file.ID, file.ActorID, micros(file.Made)); err != nil {
		return err
	}
	return tx.insertMany("pending_code (file_id, role, id, credential, replaces)", len(codes), func(args []any, i int) []any {
		c := &codes[i]
		return append(args, file.ID, string(c.Actor.Role), c.Actor.ID, c.Credential[:], c.Replaces[:])
	})
}

// MarkCodeFileInUse notes that a file's credentials have become the accounts'.
func (tx *Tx) MarkCodeFileInUse(id string) error {
	if _, err := tx.exec("DELETE FROM pending_code WHERE file_id = ?", id); err != nil {
		return err
	}
	_, err := tx.exec("UPDATE code_file SET in_use = TRUE WHERE id = ?", id)
	return err
}

// DropPendingCodeFiles forgets the files of one member of staff that were never put to use.
func (tx *Tx) DropPendingCodeFiles(actorID string) error {
	if _, err := tx.exec("DELETE FROM pending_code WHERE file_id IN (SELECT id FROM code_file WHERE actor_id = ?)", actorID); err != nil {
		return err
	}
	_, err := tx.exec("DELETE FROM code_file WHERE actor_id = ? AND NOT in_use", actorID)
	return err
}
