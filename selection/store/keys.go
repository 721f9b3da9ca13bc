package store

import (
	"context"
	"fmt"

	"github.com/duoselect/duoselect/selection"
)

// Key is a unique key that an invariant rests on.
type Key struct{ Table, Column string }

// The keys behind "one seat per student" and "one effect per token".
var (
	RecordKey = Key{"choose_record", "student_id"}
	TokenKey  = Key{"journal", "token"}
)

func (k Key) String() string { return k.Table + "(" + k.Column + ")" }

func (k Key) index() string { return k.Table + "_" + k.Column + "_key" }

// MissingKeys lists the keys for which no unique index exists, under any name.
func (tx *Tx) MissingKeys() ([]Key, error) {
	var missing []Key
	for _, key := range []Key{RecordKey, TokenKey} {
		names, err := tx.uniqueIndexes(key)
		if err != nil {
			return nil, err
		}
		if len(names) == 0 {
			missing = append(missing, key)
		}
	}
	return missing, nil
}

func (tx *Tx) uniqueIndexes(key Key) ([]string, error) {
	if tx.mysql {
		return column[string](tx, `SELECT index_name FROM information_schema.statistics
			WHERE table_schema = DATABASE() AND table_name = ? AND non_unique = 0
			GROUP BY index_name HAVING COUNT(*) = 1 AND MAX(column_name) = ?`, key.Table, key.Column)
	}
	return column[string](tx, `SELECT l.name FROM pragma_index_list(?) l, pragma_index_info(l.name) i
		WHERE l."unique" AND NOT l.partial GROUP BY l.name HAVING COUNT(*) = 1 AND MAX(i.name) = ?`, key.Table, key.Column)
}

// RestoreKeys adds the keys that are missing. It fails while duplicates remain.
func (s *Store) RestoreKeys(ctx context.Context) error {
	return s.retry(ctx, func() error { return s.withSchemaLock(ctx, (*Tx).addMissingKeys) })
}

func (tx *Tx) addMissingKeys() error {
	missing, err := tx.MissingKeys()
	if err != nil {
		return err
	}
	for _, key := range missing {
		statement := fmt.Sprintf("CREATE UNIQUE INDEX %s ON %s", key.index(), key)
		if tx.mysql && key == RecordKey {
			statement = fmt.Sprintf("ALTER TABLE %s ADD PRIMARY KEY (%s)", key.Table, key.Column)
		}
		if _, err := tx.exec(statement); err != nil {
			return selection.Refusef("add the unique key on %s: %w", key, err)
		}
	}
	return nil
}

// dropKeys leaves plain indexes in place of the unique keys, for a Control cohort.
func (tx *Tx) dropKeys() error {
	for _, key := range []Key{RecordKey, TokenKey} {
		names, err := tx.uniqueIndexes(key)
		if err != nil {
			return err
		}
		for _, name := range names {
			drop := "DROP INDEX `" + name + "`"
			if tx.mysql {
				drop += " ON " + key.Table
			}
			for _, statement := range []string{drop, fmt.Sprintf("CREATE INDEX %s_plain ON %s", key.index(), key)} {
				if _, err := tx.exec(statement); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
