package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/store"
	. "github.com/duoselect/duoselect/selection/store/storetest" //nolint:revive // reads as this package's own vocabulary
	"github.com/duoselect/duoselect/testenv/need"
)

var signer = auth.NewSigner(auth.NewKey())

func withToken(cmd *selection.Command) *selection.Command {
	_, cmd.Token = signer.NewToken(cmd.Actor, cmd.At)
	return cmd
}

func read[T any](t *testing.T, s *store.Store, query func(*store.Snapshot) (T, error)) (value T) {
	t.Helper()
	if err := s.View(t.Context(), func(snap *store.Snapshot) (err error) { value, err = query(snap); return err }); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestOneTransactionWritesSeatsJournalAndOutbox(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s, db := New(t, url, Cohort{Teachers: 70, Students: 1200, Capacity: 15}), SQL(t, url)
		var commands []*selection.Command
		for i := range 1200 {
			commands = append(commands, withToken(ByStudent(selection.Select, Student(i), Teacher(i%70))))
		}
		for i, outcome := range Apply(t, s, commands...) {
			if want := i < 70*15; (outcome.Code == selection.OK) != want {
				t.Fatalf("student %d: %+v", i, outcome)
			}
		}
		for query, want := range map[string]int{
			"SELECT COUNT(*) FROM choose_record WHERE status = 'SELECTED' AND version = 2": 1050,
			"SELECT COUNT(*) FROM choose_record WHERE teacher_id = 'T0069'":                15,
			"SELECT COUNT(*) FROM teacher WHERE remain = 0 AND version = 16":               70,
			"SELECT COUNT(*) FROM journal WHERE code = 'full' AND token IS NOT NULL":       150,
			"SELECT COUNT(*) FROM journal":                                                 1200,
			"SELECT COUNT(*) FROM outbox WHERE teacher_ids LIKE '%T0069%'":                 1,
		} {
			if got := Count(t, db, query); got != want {
				t.Errorf("%s = %d, want %d", query, got, want)
			}
		}
	})
}

func TestReceiptOutlivesItsTransaction(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := New(t, url, Cohort{Teachers: 2, Students: 1, Capacity: 1})
		taking := withToken(ByStudent(selection.Select, Student(0), Teacher(0)))
		want := Apply(t, s, taking)[0]
		Apply(t, s, withToken(ByStudent(selection.Withdraw, Student(0), Teacher(0))))

		late, other := *taking, *taking
		late.At, other.Teacher = late.At.Add(2*time.Hour), Teacher(1)
		got := Apply(t, s, &late, &other)
		if want.Replayed = true; got[0] != want || got[1].Code != selection.TokenReused {
			t.Errorf("got %+v, want %+v and token_reused", got, want)
		}
		entries := read(t, s, func(snap *store.Snapshot) ([]selection.Entry, error) { return snap.EntriesAfter(taking.Actor, 0, 10) })
		if len(entries) != 2 || entries[0].Token != taking.Token.ID || entries[1].After.State != selection.Init {
			t.Errorf("journal: %+v", entries)
		}
	})
}

func TestListsAndRejectionsAreStored(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := New(t, url, Cohort{Teachers: 3, Students: 2, Capacity: 1, Mode: selection.Ranked})
		lists := [][]selection.TeacherID{{Teacher(2), Teacher(0)}, {Teacher(1)}}
		for i, list := range lists {
			cmd := ByStudent(selection.Choose, Student(i), "")
			cmd.Choices = selection.ChoicesOf(list...)
			Apply(t, s, cmd)
		}
		reject := ByTeacher(selection.Reject, Teacher(2), Student(0))
		reject.At = reject.At.Add(2 * time.Hour).Truncate(time.Microsecond).UTC()
		Apply(t, s, reject)
		want := selection.Record{
			Student: Student(0), State: selection.Selecting, Version: 3, Choices: selection.ChoicesOf(lists[0]...),
			RejectedBy: selection.Rejections{{Choice: selection.Choice{Teacher: Teacher(2)}, Round: 1, Latest: true}}, Round: 1, Since: reject.At, Major: "软件工程",
		}
		if got := read(t, s, (*store.Snapshot).Records)[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestIDsCompareByteForByte(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := New(t, url, Cohort{Teachers: 1, Capacity: 9})
		ids := []selection.StudentID{"a1", "A1", "a1 ", "á1", `'); --\?`, "学😀", selection.StudentID(strings.Repeat("长", selection.MaxIDLength))}
		var students []selection.Student
		var commands []*selection.Command
		for _, id := range ids {
			students = append(students, selection.Student{ID: id})
			commands = append(commands, withToken(ByStudent(selection.Select, id, Teacher(0))))
		}
		if err := s.Update(t.Context(), func(tx *store.Tx) error { return tx.AddStudents(students) }); err != nil {
			t.Fatal(err)
		}
		Apply(t, s, commands[1:]...)
		for _, record := range read(t, s, (*store.Snapshot).Records) {
			if record.State.HoldsSeat() != (record.Student != "a1") {
				t.Errorf("%q is %s", record.Student, record.State)
			}
		}
		if got := Apply(t, s, ByStudent(selection.Select, "a1", "t0000"))[0].Code; got != selection.UnknownTeacher {
			t.Errorf("a teacher in the wrong case: %s", got)
		}
	})
}

func TestOfficeCannotOversubscribeADriftedTeacher(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := New(t, url, Cohort{Teachers: 1, Students: 2, Capacity: 1})
		Apply(t, s, ByStudent(selection.Select, Student(0), Teacher(0)))
		Exec(t, SQL(t, url), "UPDATE teacher SET remain = 1")
		assign := ByStudent(selection.Assign, Student(1), Teacher(0))
		assign.Actor = selection.Office
		if got := Apply(t, s, assign)[0].Code; got != selection.Full {
			t.Errorf("assign = %s", got)
		}
	})
}

func TestOpenCreatesNothing(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		for _, url := range []string{url, url + "_mistyped"} {
			if _, err := store.Open(t.Context(), url); !errors.Is(err, store.ErrNoCohort) {
				t.Errorf("Open = %v", err)
			}
			if _, err := os.Stat(url); err == nil {
				t.Errorf("%s was created", url)
			}
		}
	})
}

func TestForeignAndNewerDatabasesAreRefused(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		db := SQL(t, url)
		Exec(t, db, "CREATE TABLE teacher (id INTEGER)")
		if _, err := store.Create(t.Context(), url); err == nil || !strings.Contains(err.Error(), "another program") {
			t.Errorf("Create over a foreign table = %v", err)
		}
		Exec(t, db, "DROP TABLE teacher")
		New(t, url, Cohort{})
		Exec(t, db, "INSERT INTO duoselect_schema (version) VALUES (99)")
		if _, err := store.Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), "newer release") {
			t.Errorf("Open = %v", err)
		}
	})
}

func TestMigrationSurvivesARaceAndARerun(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		create := func() {
			s, err := store.Create(t.Context(), url)
			if err != nil {
				t.Error(err)
				return
			}
			_ = s.Close()
		}
		var group sync.WaitGroup
		group.Go(create)
		group.Go(create)
		group.Wait()
		Exec(t, SQL(t, url), "DELETE FROM duoselect_schema") // as if it had died before its last statement
		create()
		if missing := read(t, New(t, url, Cohort{}), (*store.Snapshot).MissingKeys); len(missing) != 0 {
			t.Errorf("missing keys: %v", missing)
		}
	})
}

func TestOnlyARehearsalIsReplacedAndOnlyWhenAsked(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := New(t, url, Cohort{Students: 3, Kind: selection.Control})
		if missing := read(t, s, (*store.Snapshot).MissingKeys); len(missing) != 2 {
			t.Errorf("a control cohort lacks %v", missing)
		}
		nothing := func(*store.Tx) error { return nil }
		if s.CreateCohort(t.Context(), selection.Live, false, nothing) == nil {
			t.Error("replaced without being asked")
		}
		if s.CreateCohort(t.Context(), selection.Live, true, func(*store.Tx) error { return os.ErrInvalid }) == nil ||
			len(read(t, s, (*store.Snapshot).Students)) != 3 {
			t.Error("a failed replacement lost the rehearsal")
		}
		New(t, url, Cohort{Students: 1, Kind: selection.Live})
		if len(read(t, s, (*store.Snapshot).Students)) != 1 || len(read(t, s, (*store.Snapshot).MissingKeys)) != 0 {
			t.Error("the rehearsal was not replaced whole")
		}
		if s.CreateCohort(t.Context(), selection.Rehearsal, true, nothing) == nil {
			t.Error("replaced a live cohort")
		}
	})
}

func TestErrorsNeverShowThePassword(t *testing.T) {
	for _, url := range []string{
		"mysql://u:hunter2@127.0.0.1:1/db", "mysql://u:hunter2%@127.0.0.1:1/db", "mysql://u:1/hunter2@127.0.0.1:1/db",
		"mysql://u:hunter2@127.0.0.1:1/db?hunter2=1", "postgres://u:hunter2@127.0.0.1:1/db", "u:hunter2@tcp(127.0.0.1:1)/db",
	} {
		if _, err := store.Create(t.Context(), url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestSQLitePathsAreTakenLiterally(t *testing.T) {
	path := filepath.Join(t.TempDir(), "2027 届 #1 %41.db")
	New(t, path, Cohort{Students: 1})
	if info, err := os.Stat(path + "-wal"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the log beside %s: %v, %v", path, info, err)
	}
}
