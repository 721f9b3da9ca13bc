package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/duoselect/duoselect/testenv/must"
)

// MigrateThrough migrates the database at url on one connection, which wrap stands in for.
func MigrateThrough(ctx context.Context, url string, wrap func(driver.Conn) driver.Connector) error {
	s, err := connect(ctx, url, true, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	conn, err := s.updates.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		wrapped := &Store{dialect: s.dialect, name: s.name, reads: s.reads, updates: sql.OpenDB(wrap(raw.(driver.Conn)))}
		return errors.Join(wrapped.migrate(ctx), wrapped.updates.Close())
	})
}

// AddMigration adds a file to format 2 until the test ends. Such a test must not be parallel.
func AddMigration(t *testing.T, text string) error {
	files := fstest.MapFS{"migrations/format2/trial.sql": {Data: []byte(text)}}
	must.Succeed(t, fs.WalkDir(migrationFiles, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = &fstest.MapFile{}
			files[path].Data, err = migrationFiles.ReadFile(path)
		}
		return err
	}))
	parsed, err := parseSchema(files)
	if err == nil {
		before := currentSchema
		currentSchema = func() *schema { return parsed }
		t.Cleanup(func() { currentSchema = before })
	}
	return err
}

func TestEveryUpgradeConversionNamesAFile(t *testing.T) {
	for file := range conversions {
		if !slices.ContainsFunc(currentSchema().subjects, func(s subject) bool { return s.file == file }) {
			t.Errorf("there is no migrations/format2/%s, so its conversion would never run", file)
		}
	}
}
