package store_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func onEachDatabase(b *testing.B, prepare, run func(b *testing.B, url string)) {
	sqlite := func(b testing.TB) string { return filepath.Join(b.TempDir(), "duoselect.db") }
	for name, database := range map[string]func(testing.TB) string{"sqlite": sqlite, "mysql": need.MySQL, "mariadb": need.MariaDB} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				url := database(b)
				prepare(b, url)
				b.StartTimer()
				run(b, url)
			}
		})
	}
}

// BenchmarkUpgrade has 50,000 students in mid-pass: 5,000 copies of ten released
// ones, with their records, codes and journal entries.
func BenchmarkUpgrade(b *testing.B) {
	onEachDatabase(b, func(b *testing.B, url string) {
		storetest.Restore(b, url, "format1-midpass")
		db, copies := storetest.SQL(b, url), make([]string, 4999)
		for i := range copies {
			copies[i] = fmt.Sprintf("('-%d')", i)
		}
		storetest.Exec(b, db, "CREATE TABLE copies (suffix VARBINARY(8) PRIMARY KEY)")
		storetest.Exec(b, db, "INSERT INTO copies VALUES "+strings.Join(copies, ", "))
		for _, table := range []struct{ name, id, rest, order string }{
			{"student", "id", "name, major, grade", ""},
			{"account", "id", "role, credential", ""},
			{"choose_record", "student_id", "teacher_id, status, version, source, round_id, since, choices, rejected_by", ""},
			{"journal", "student_id", "at, round_id, request_id, fingerprint, actor, action, teacher_id, from_teacher_id, " +
				"code, after_status, after_teacher, after_version, choices, detail", " ORDER BY id"},
		} {
			storetest.Exec(b, db, fmt.Sprintf("INSERT INTO %[1]s (%[2]s, %[3]s) SELECT CONCAT(%[2]s, suffix), %[3]s FROM %[1]s, copies WHERE %[2]s BETWEEN '001' AND '010'%[4]s",
				table.name, table.id, table.rest, table.order))
		}
		b.Logf("%d students, %d journal entries", storetest.Count(b, db, "SELECT COUNT(*) FROM student"), storetest.Count(b, db, "SELECT COUNT(*) FROM journal"))
	}, func(b *testing.B, url string) { upgrade(b, url) })
}

func BenchmarkCreate(b *testing.B) {
	onEachDatabase(b, func(*testing.B, string) {}, func(b *testing.B, url string) {
		s, err := store.Create(b.Context(), url)
		must.Succeed(b, err)
		must.Succeed(b, s.Close())
	})
}
