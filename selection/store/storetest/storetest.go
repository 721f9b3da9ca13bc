// Package storetest builds small cohorts in real databases, for tests.
package storetest

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Cohort describes a rehearsal with an open round named RoundName.
type Cohort struct {
	Teachers, Students, Capacity int
	Mode                         selection.Mode // Rush if empty
	Kind                         selection.Kind // Rehearsal if empty
	// Topics is how many each teacher has, of TopicCapacity seats. With any, the round is by topic.
	Topics, TopicCapacity int
	// Quotas are every teacher's. Students take their types in turn.
	Quotas []selection.Quota
}

// RoundName is the name of the first round.
const RoundName = "first"

// Student is the ID of student i, from 0.
func Student(i int) selection.StudentID { return selection.StudentID(fmt.Sprintf("S%06d", i)) }

// Teacher is the ID of teacher i, from 0.
func Teacher(i int) selection.TeacherID { return selection.TeacherID(fmt.Sprintf("T%04d", i)) }

// Topic is topic n of teacher i, both from 0.
func Topic(i, n int) selection.Choice {
	return selection.Choice{Teacher: Teacher(i), Topic: selection.TopicID(fmt.Sprintf("P%04d-%d", i, n))}
}

// New creates the cohort at dbURL. The store closes with the test.
func New(t testing.TB, dbURL string, c Cohort) *store.Store {
	t.Helper()
	s, err := store.Create(t.Context(), dbURL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	if c.Kind == "" {
		c.Kind = selection.Rehearsal
	}
	if err := s.CreateCohort(t.Context(), c.Kind, true, c.fill); err != nil {
		t.Fatal(err)
	}
	return s
}

func (c Cohort) fill(tx *store.Tx) error {
	teachers := make([]selection.Teacher, c.Teachers)
	var topics []selection.Topic
	for i := range teachers {
		teachers[i] = selection.Teacher{ID: Teacher(i), Name: fmt.Sprintf("导师%d", i), Capacity: c.Capacity, Quotas: c.Quotas}
		for n := range c.Topics {
			topics = append(topics, selection.Topic{
				ID: Topic(i, n).Topic, Teacher: Teacher(i), Title: fmt.Sprintf("课题%d-%d", i, n), Status: selection.TopicApproved, Capacity: c.TopicCapacity,
			})
		}
	}
	students := make([]selection.Student, c.Students)
	for i := range students {
		students[i] = selection.Student{ID: Student(i), Name: fmt.Sprintf("学生%d", i), Major: "软件工程"}
		if len(c.Quotas) > 0 {
			students[i].Type = c.Quotas[i%len(c.Quotas)].Type
		}
	}
	if err := tx.AddTeachers(teachers); err != nil {
		return err
	}
	if err := tx.AddStudents(students); err != nil {
		return err
	}
	if err := tx.AddTopics(topics); err != nil {
		return err
	}
	if c.Mode == "" {
		c.Mode = selection.Rush
	}
	now := time.Now()
	return tx.StartRound(selection.Round{Name: RoundName, Mode: c.Mode, Opens: now.Add(-time.Minute), Closes: now.Add(time.Hour), MaxChoices: 3, ByTopic: c.Topics > 0})
}

// ByStudent is a student's command about a teacher, arriving now, without a token.
func ByStudent(action selection.Action, student selection.StudentID, teacher selection.TeacherID) *selection.Command {
	return &selection.Command{
		Action: action, Actor: selection.Actor{Role: selection.RoleStudent, ID: string(student)},
		At: time.Now(), Students: []selection.StudentID{student}, Teacher: teacher,
	}
}

// ByTopic is ByStudent in a round by topic.
func ByTopic(action selection.Action, student selection.StudentID, choice selection.Choice) *selection.Command {
	cmd := ByStudent(action, student, choice.Teacher)
	cmd.Topic = choice.Topic
	return cmd
}

// ByTeacher is a teacher's command about students, arriving now, without a token.
func ByTeacher(action selection.Action, teacher selection.TeacherID, students ...selection.StudentID) *selection.Command {
	return &selection.Command{
		Action: action, Actor: selection.Actor{Role: selection.RoleTeacher, ID: string(teacher)},
		At: time.Now(), Students: students, Teacher: teacher,
	}
}

// Apply decides commands in one transaction.
func Apply(t testing.TB, s *store.Store, commands ...*selection.Command) (outcomes []selection.Outcome) {
	t.Helper()
	err := s.UpdateShared(context.Background(), func(tx *store.Tx) (err error) {
		outcomes, err = tx.Apply(commands...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

// SQL connects to dbURL behind the store's back, as an admin would.
func SQL(t testing.TB, dbURL string) *sql.DB {
	t.Helper()
	driver, dsn := "sqlite", "file:"+dbURL+"?_pragma=busy_timeout(10000)"
	if u, err := url.Parse(dbURL); err == nil && strings.HasPrefix(dbURL, "mysql://") {
		password, _ := u.User.Password()
		driver, dsn = "mysql", fmt.Sprintf("%s:%s@tcp(%s)%s", u.User.Username(), password, u.Host, u.Path)
	}
	db, err := sql.Open(driver, dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Exec runs one statement on db.
func Exec(t testing.TB, db *sql.DB, statement string, args ...any) {
	t.Helper()
	if _, err := db.ExecContext(t.Context(), statement, args...); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}

// Count runs a query for one number on db.
func Count(t testing.TB, db *sql.DB, query string, args ...any) (n int) {
	t.Helper()
	if err := db.QueryRowContext(t.Context(), query, args...).Scan(&n); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return n
}
