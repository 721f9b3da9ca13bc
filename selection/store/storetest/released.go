package storetest

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
)

// Released names the cohorts that releases wrote. The README in releasedDir describes them.
func Released(t testing.TB) (names []string) {
	t.Helper()
	folders, err := filepath.Glob(filepath.Join(releasedDir(t), "*-sqlite"))
	if err != nil || len(folders) == 0 {
		t.Fatalf("no released databases: %v", err)
	}
	for _, folder := range folders {
		names = append(names, strings.TrimSuffix(filepath.Base(folder), "-sqlite"))
	}
	return names
}

// Fixture is what a released cohort's people knew.
type Fixture struct {
	// A student's selection, and the answer that its token got.
	Student, Code, Token string
	Request, Answer      json.RawMessage
	Seats                []string          // the start of each row of an export by student
	Codes                map[string]string // everyone's access code by ID, except in "format1"
	Reads                Reads             // none in format 1
}

// Reads are what the release itself gave for the cohort, as JSON without its sentences.
type Reads struct {
	Commands []struct {
		Args []string
		Want any
	}
	Requests []struct {
		Role     selection.Role
		ID, Path string
		Want     any
	}
}

// Restore puts a released cohort into the empty database at dbURL, without upgrading it.
func Restore(t testing.TB, dbURL, name string) (fixture Fixture) {
	t.Helper()
	folder := filepath.Join(releasedDir(t), name)
	if strings.HasPrefix(dbURL, "mysql://") {
		folder += "-mysql"
		loadDump(t, dbURL, string(gunzip(t, filepath.Join(folder, "database.gz"))))
	} else {
		folder += "-sqlite"
		succeed(t, os.WriteFile(dbURL, gunzip(t, filepath.Join(folder, "database.gz")), 0o600))
	}
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	succeed(t, err)
	succeed(t, json.Unmarshal(text, &fixture))
	reads := filepath.Join(folder, "reads.json.gz")
	if _, err := os.Stat(reads); !errors.Is(err, fs.ErrNotExist) {
		succeed(t, json.Unmarshal(gunzip(t, reads), &fixture.Reads))
	}
	return fixture
}

func loadDump(t testing.TB, dbURL, dump string) {
	db := SQL(t, dbURL)
	defer db.Close()
	// The release wrote the same tables on MariaDB, in its own binary collation.
	if Count(t, db, "SELECT VERSION() LIKE '%MariaDB%'") == 1 {
		dump = strings.ReplaceAll(dump, "utf8mb4_0900_bin", "utf8mb4_nopad_bin")
	}
	for statement := range strings.SplitSeq(strings.TrimSuffix(dump, ";\n"), ";\n") {
		Exec(t, db, statement)
	}
}

func releasedDir(t testing.TB) string {
	dir, err := os.Getwd()
	succeed(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, "selection", "server", "testdata", "released")
}

func gunzip(t testing.TB, path string) []byte {
	file, err := os.Open(path)
	succeed(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	succeed(t, err)
	data, err := io.ReadAll(reader)
	succeed(t, err)
	return data
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
