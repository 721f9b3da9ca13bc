package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

func TestOnlyCommandsThatWriteUpgrade(t *testing.T) {
	dir := t.TempDir()
	path, roster := filepath.Join(dir, "backup.db"), filepath.Join(dir, "students.csv")
	must.Succeed(t, os.WriteFile(roster, []byte("id,name\n012,学生12\n"), 0o600))
	storetest.Restore(t, path, "format1-midpass")
	before, err := os.ReadFile(path)
	must.Succeed(t, err)

	db := database(path)
	for _, command := range [][]string{
		{"reconcile"}, {"reconcile", "--repair", "--dry-run"}, {"history", "001"}, {"round", "status"}, {"strategy"},
		{"export", "--out", filepath.Join(dir, "results.csv")}, {"round", "advance", "--dry-run"}, {"place", "--method", "stable"},
		{"seed", "import", "--students", roster, "--dry-run"},
	} {
		db.refuses(t, "duoselect upgrade", command...)
	}
	if after, err := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
		t.Fatalf("reading changed the backup (%v)", err)
	}

	if output := db.succeeds(t, "capacity", "T1", "3", "--reason", "one more"); !strings.Contains(output, "to format 2") {
		t.Errorf("the upgrade went unmentioned: %s", output)
	}
	db.succeeds(t, "reconcile")
	if output := db.succeeds(t, "upgrade"); !strings.Contains(output, "already in format 2") {
		t.Errorf("a second upgrade said: %s", output)
	}
}
