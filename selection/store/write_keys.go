package store

import (
	"context"
	"fmt"

	"github.com/duoselect/duoselect/selection"
)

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
