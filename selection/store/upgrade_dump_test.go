package store_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// shapeOf lists the columns and indexes of the cohort's tables.
func shapeOf(t *testing.T, url string) []string {
	db := storetest.SQL(t, url)
	defer db.Close()
	const ours = " table_name NOT LIKE 'duoselect%'"
	if strings.HasPrefix(url, "mysql://") {
		const where = " WHERE table_schema = DATABASE() AND" + ours
		return slices.Concat(
			lines(t, db, "SELECT table_name, column_name, ordinal_position, column_type, is_nullable, column_default, collation_name FROM information_schema.columns"+where),
			lines(t, db, "SELECT table_name, index_name, non_unique, seq_in_index, column_name FROM information_schema.statistics"+where))
	}
	const tables = "(SELECT name AS table_name FROM sqlite_schema WHERE type = 'table')"
	return slices.Concat(
		lines(t, db, "SELECT table_name, c.* FROM "+tables+", pragma_table_info(table_name) c WHERE"+ours),
		lines(t, db, `SELECT table_name, l.name, l."unique", i.seqno, i.name FROM `+tables+", pragma_index_list(table_name) l, pragma_index_info(l.name) i WHERE"+ours))
}

// contentsOf lists the shape and every row of the cohort's tables.
func contentsOf(t *testing.T, url string) []string {
	all, db := shapeOf(t, url), storetest.SQL(t, url)
	defer db.Close()
	list := "SELECT name FROM sqlite_schema WHERE type = 'table'"
	if strings.HasPrefix(url, "mysql://") {
		list = "SHOW TABLES"
	}
	for _, table := range lines(t, db, list) {
		if !strings.HasPrefix(table, "duoselect") {
			all = append(all, lines(t, db, fmt.Sprintf("SELECT '%s', t.* FROM %[1]s t", table))...)
		}
	}
	return all
}

func lines(t *testing.T, db *sql.DB, query string) (all []string) {
	rows, err := db.QueryContext(t.Context(), query)
	must.Succeed(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	must.Succeed(t, err)
	for rows.Next() {
		values, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		must.Succeed(t, rows.Scan(targets...))
		texts := make([]string, len(values))
		for i, value := range values {
			if texts[i] = value.String; !value.Valid {
				texts[i] = "NULL"
			}
		}
		all = append(all, strings.Join(texts, " | "))
	}
	must.Succeed(t, rows.Err())
	slices.Sort(all)
	return all
}

func expectSame(t *testing.T, got, want []string) {
	t.Helper()
	if slices.Equal(got, want) {
		return
	}
	without := func(all, others []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(line string) bool { return slices.Contains(others, line) })
	}
	t.Fatalf("%d lines, want %d\nextra: %q\nmissing: %q", len(got), len(want), without(got, want), without(want, got))
}
