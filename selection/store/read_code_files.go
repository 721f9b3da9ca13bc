package store

import (
	"database/sql"
	"time"

	"github.com/duoselect/duoselect/selection/auth"
)

// CodeFile is a file of access codes that was sent to a browser.
type CodeFile struct {
	ID      string
	ActorID string // the member of staff who asked for it
	Made    time.Time
	InUse   bool
	Pending int // codes that wait to be put to use
}

// PendingCode is a credential that does not sign anyone in yet.
type PendingCode struct {
	Account
	Replaces auth.Credential // zero if the person had no code
}

// CodeFilesOf lists the files that one member of staff was sent, oldest first.
func (snap *Snapshot) CodeFilesOf(actorID string) ([]CodeFile, error) {
	return collect(snap, func(rows *sql.Rows, f *CodeFile) error {
		var made int64
		err := rows.Scan(&f.ID, &f.ActorID, &made, &f.InUse, &f.Pending)
		f.Made = timeOf(made)
		return err
	}, `SELECT id, actor_id, made, in_use, (SELECT COUNT(*) FROM pending_code p WHERE p.file_id = f.id)
		FROM code_file f WHERE actor_id = ? ORDER BY made`, actorID)
}

// PendingCodes lists what a file holds, until it is put to use.
func (snap *Snapshot) PendingCodes(fileID string) ([]PendingCode, error) {
	var credential, replaces sql.RawBytes
	return collect(snap, func(rows *sql.Rows, c *PendingCode) error {
		err := rows.Scan(&c.Actor.Role, &c.Actor.ID, &credential, &replaces)
		copy(c.Credential[:], credential)
		copy(c.Replaces[:], replaces)
		return err
	}, "SELECT role, id, credential, replaces FROM pending_code WHERE file_id = ? ORDER BY role, id", fileID)
}
