package store

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Format is the database format that this release reads and writes.
const Format = 2

// migrations/README.md says what these files may hold.
//
//go:embed migrations/001_cohort.sql migrations/format2/*.sql
var migrationFiles embed.FS

// schema is what the migration files add up to.
type schema struct {
	tables   []*table
	subjects []subject
}

// subject is one migration file.
type subject struct {
	file        string
	conversions []string // statements that convert the rows of an older format
}

// table is a CREATE TABLE statement, and all that later statements do to that table.
type table struct {
	name, create   string
	released       bool // format 1 has it
	added, widened []definition
	indexes        []index
}

// definition is a column's name, and the whole text that defines it.
type definition struct{ name, text string }

type index struct{ unique, name, columns string }

var (
	sqlComment  = regexp.MustCompile(`(?m)(^|\s)--( .*)?$`)
	createTable = regexp.MustCompile(`(?s)^CREATE TABLE (?:IF NOT EXISTS )?(\w+) (\(\n.*\n\) \{[a-z ]*table\})$`)
	alterTable  = regexp.MustCompile(`(?s)^ALTER TABLE (\w+)\s+(ADD|MODIFY) COLUMN ((\w+) .*)$`)
	createIndex = regexp.MustCompile(`^CREATE (UNIQUE )?INDEX (?:\{if new\} )?(\w+) ON (\w+) (\(.*\))$`)
	changeRows  = regexp.MustCompile(`^(INSERT|UPDATE|DELETE)\s`)
)

// currentSchema panics on a malformed file, which every test that opens a database would meet.
var currentSchema = sync.OnceValue(func() *schema {
	parsed, err := parseSchema(migrationFiles)
	if err != nil {
		panic(err)
	}
	return parsed
})

func parseSchema(files fs.FS) (*schema, error) {
	names, err := fs.Glob(files, "migrations/format2/*.sql")
	if err != nil {
		return nil, err
	}
	s := &schema{}
	var changes []string
	for i, name := range slices.Insert(names, 0, "migrations/001_cohort.sql") {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		file := subject{file: path.Base(name)}
		for _, statement := range splitStatements(string(text)) {
			if match := createTable.FindStringSubmatch(statement); match != nil && s.table(match[1]) == nil {
				s.tables = append(s.tables, &table{name: match[1], create: match[2], released: i == 0})
			} else if changeRows.MatchString(statement) {
				file.conversions = append(file.conversions, statement)
			} else {
				changes = append(changes, statement)
			}
		}
		s.subjects = append(s.subjects, file)
	}
	// Only now, so that a file may change a table that a later file creates.
	for _, statement := range changes {
		if !s.change(statement) {
			return nil, fmt.Errorf("migrations/README.md does not allow this, or its table is unknown or created twice: %s", statement)
		}
	}
	return s, nil
}

func splitStatements(text string) (statements []string) {
	for statement := range strings.SplitSeq(sqlComment.ReplaceAllString(strings.ReplaceAll(text, "\r", ""), "")+"\n", ";\n") {
		if statement = strings.TrimSpace(statement); statement != "" {
			statements = append(statements, statement)
		}
	}
	return statements
}

// change notes a statement about a table, and reports whether it understood it.
func (s *schema) change(statement string) bool {
	if match := createIndex.FindStringSubmatch(statement); match != nil && s.table(match[3]) != nil {
		t := s.table(match[3])
		t.indexes = append(t.indexes, index{unique: match[1], name: match[2], columns: match[4]})
		return true
	}
	match := alterTable.FindStringSubmatch(statement)
	if match == nil || s.table(match[1]) == nil || strings.Contains(match[3], " COLUMN ") {
		return false
	}
	if t, column := s.table(match[1]), (definition{name: match[4], text: match[3]}); match[2] == "ADD" {
		t.added = append(t.added, column)
	} else {
		t.widened = append(t.widened, column)
	}
	return true
}

func (s *schema) table(name string) *table {
	for _, t := range s.tables {
		if t.name == name {
			return t
		}
	}
	return nil
}

// cohortTables hold one cohort's data, and are emptied when it is replaced.
func (s *schema) cohortTables() (names []string) {
	for _, t := range s.tables {
		if !slices.Contains([]string{"cohort", "service", "server"}, t.name) && !strings.HasSuffix(t.create, "{lasting table}") {
			names = append(names, t.name)
		}
	}
	return names
}
