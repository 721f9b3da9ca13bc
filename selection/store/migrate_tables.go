package store

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// migrateTables adds whichever tables, columns and indexes are missing. It
// survives a rerun, as it must: MySQL commits each of these statements by itself.
func (tx *Tx) migrateTables() error {
	existing, err := column[string](tx, tx.listTables)
	if err != nil {
		return err
	}
	for _, t := range currentSchema().tables {
		statements := t.createStatements(tx.mysql)
		if slices.Contains(existing, t.name) {
			columns, err := column[string](tx, tx.listColumns, t.name)
			if err != nil {
				return err
			}
			statements = t.alterStatements(tx.mysql, columns)
		}
		for _, statement := range statements {
			// MySQL has no CREATE INDEX IF NOT EXISTS.
			if _, err := tx.exec(tx.ddl.Replace(statement)); err != nil && !mysqlNumberIn(errDuplicateName)(err) {
				return fmt.Errorf("%s: %w", t.name, err)
			}
		}
	}
	// A cohort that lacks a key may hold duplicates, and is left to the audit.
	if found, err := tx.hasCohort(); err != nil || found {
		return err
	}
	return tx.addMissingKeys()
}

// afterColumns finds where a table's columns end. SQLite allows none after a constraint.
var afterColumns = regexp.MustCompile(`,\n\s*(PRIMARY KEY|UNIQUE|CHECK) \(|\n\s*\{record key\}|\n\) \{`)

// createStatements make the table in its final shape, since every ALTER is slow on MySQL.
func (t *table) createStatements(mysql bool) []string {
	end := afterColumns.FindStringIndex(t.create)[0]
	parts := []string{t.create[:end]}
	for _, c := range t.added {
		parts = append(parts, c.text)
	}
	if mysql {
		for _, i := range t.indexes {
			parts = append(parts, i.unique+"INDEX "+i.name+" "+i.columns)
		}
	}
	create := "CREATE TABLE " + t.name + " " + strings.Join(parts, ",\n  ") + t.create[end:]
	if !mysql {
		return append([]string{create}, t.indexStatements()...)
	}
	for _, c := range t.widened {
		create = regexp.MustCompile(`(?m)^\s+`+c.name+` .*[^,\n]`).ReplaceAllLiteralString(create, "  "+c.text)
	}
	return []string{create}
}

// alterStatements bring a table that has these columns to its final shape.
func (t *table) alterStatements(mysql bool, columns []string) []string {
	var changes []string
	for _, c := range t.added {
		if !slices.Contains(columns, c.name) {
			changes = append(changes, "ADD COLUMN "+c.text)
		}
	}
	if mysql && len(changes) > 0 {
		changes = []string{strings.Join(changes, ", ")}
	}
	if mysql { // SQLite ignores a column's width
		for _, c := range t.widened {
			changes = append(changes, "MODIFY COLUMN "+c.text)
		}
	}
	for i, change := range changes {
		changes[i] = "ALTER TABLE " + t.name + " " + change
	}
	return append(changes, t.indexStatements()...)
}

func (t *table) indexStatements() (statements []string) {
	for _, i := range t.indexes {
		statements = append(statements, "CREATE "+i.unique+"INDEX {if new} "+i.name+" ON "+t.name+" "+i.columns)
	}
	return statements
}
