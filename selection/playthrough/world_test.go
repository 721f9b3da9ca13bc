package playthrough

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// Few people and seats, so that steps collide.
const (
	firstTeachers = "id,name,capacity,majors\nA,Ada,1,\nB,Bo,2,\nC,Cy,2,\nD,Di,1,\nE,Ed,3,law\n"
	firstStudents = "id,name,major,gpa\n1,Una,maths,3.9\n2,Duo,maths,3.5\n3,Tre,law,3\n4,Qua,maths,2.5\n5,Pen,law,\n6,Hex,law,3\n"
)

// world is one cohort in a real database, with a clock that the game sets.
type world struct {
	t      *testing.T
	store  *store.Store
	office *office.Office
	reader *query.Reader
	now    time.Time
}

func newWorld(t *testing.T, url string) *world {
	s, err := store.Create(t.Context(), url)
	must.Succeed(t, err)
	t.Cleanup(func() { _ = s.Close() })
	w := &world{t: t, store: s}
	w.reader = query.New(s, func() time.Time { return w.now })
	w.office = office.New(s, func() time.Time { return w.now }).WithAudit(audit.RequireClean)
	_, err = w.office.Registrar().CreateCohort(t.Context(), roster.Read(roster.Files{Teachers: file(firstTeachers), Students: file(firstStudents)}), selection.Rehearsal, true)
	must.Succeed(t, err)
	must.Succeed(t, s.Update(t.Context(), addTopicsAndQuotas))
	return w
}

// topicsOf names the topics that a first teacher has: one of a single seat, and one of two.
func topicsOf(teacher selection.TeacherID) []selection.Choice {
	return []selection.Choice{{Teacher: teacher, Topic: selection.TopicID(teacher + "1")}, {Teacher: teacher, Topic: selection.TopicID(teacher + "2")}}
}

// addTopicsAndQuotas also makes the first three students 学硕, of whom B and E take one.
func addTopicsAndQuotas(tx *store.Tx) error {
	var topics []selection.Topic
	for _, teacher := range []selection.TeacherID{"A", "B", "C", "D", "E"} {
		for i, choice := range topicsOf(teacher) {
			topics = append(topics, selection.Topic{ID: choice.Topic, Teacher: teacher, Title: "On " + choice.String(), Status: selection.TopicApproved, Capacity: i + 1})
		}
	}
	return errors.Join(tx.AddTopics(topics), tx.Require(
		&selection.Command{Action: selection.Retype, Actor: selection.Office, Students: []selection.StudentID{"1", "2", "3"},
			Types: map[selection.StudentID]string{"1": "学硕", "2": "学硕", "3": "学硕"}},
		&selection.Command{Action: selection.ImportCapacity, Actor: selection.Office, Teacher: "B", Type: "学硕", Capacity: 1},
		&selection.Command{Action: selection.ImportCapacity, Actor: selection.Office, Teacher: "E", Type: "学硕", Capacity: 1}))
}

func file(content string) *sheet.File {
	if content == "" {
		return nil
	}
	return &sheet.File{Name: "upload.csv", Data: []byte(content)}
}

// result is what came of a move.
type result struct {
	done   bool
	answer string // all that the caller was told
}

func (w *world) decide(cmd selection.Command) result {
	cmd.At = w.now
	outcome := storetest.Apply(w.t, w.store, &cmd)[0]
	return result{outcome.Code == selection.OK, fmt.Sprintf("%+v", outcome)}
}

// judge takes the office's being refused as an answer. Anything else is a fault, and so is a
// refusal that blames the data.
func (w *world) judge(err error) result {
	if err == nil {
		return result{true, "done"}
	}
	_, refused := errors.AsType[*selection.Refusal](err)
	_, badFile := errors.AsType[sheet.Problems](err)
	if (!refused && !badFile) || errors.Is(err, query.ErrChanged) || strings.Contains(err.Error(), "reconcile") {
		w.t.Fatalf("a legal step failed: %v", err)
	}
	return result{false, err.Error()}
}

func (w *world) snapshot() *audit.Snapshot {
	s, err := audit.Read(w.t.Context(), w.store)
	must.Succeed(w.t, err)
	return s
}

// seenBy is all that a student can read, through the functions that the API and the pages use.
func (w *world) seenBy(id selection.StudentID) string {
	var seen strings.Builder
	must.Succeed(w.t, w.store.View(w.t.Context(), func(snap *store.Snapshot) error {
		round := snap.Cohort.Round
		record, _, recordErr := snap.Record(id)
		choosers, choosersErr := snap.Choosers(id)
		teachers, teachersErr := snap.Teachers()
		topics, topicsErr := snap.Topics()
		fmt.Fprintf(&seen, "round: %s, pass %d since %s\nme: %+v\nchose: %t\n",
			round.Phase(w.now), round.Pass(), round.PassSince(), record.ShownToStudent(round, w.now), choosers[id])
		for _, teacher := range teachers {
			if !teacher.Removed {
				fmt.Fprintf(&seen, "%s: %d of %d\n", teacher.ID, round.RemainShown(teacher.Limit()), teacher.Capacity)
			}
			for _, quota := range teacher.Quotas {
				fmt.Fprintf(&seen, "%s for %s: %d\n", teacher.ID, quota.Type, round.RemainShown(quota.Limit(teacher.ID)))
			}
		}
		for _, topic := range topics {
			fmt.Fprintf(&seen, "%s: %d\n", topic.ID, round.RemainShown(topic.Limit()))
		}
		return errors.Join(recordErr, choosersErr, teachersErr, topicsErr)
	}))
	history := w.ownHistory(id)
	fmt.Fprintln(&seen, history.Outcome, history.Standing.String())
	for _, event := range history.Events {
		fmt.Fprintf(&seen, "%v\n", event)
	}
	return seen.String()
}

func (w *world) ownHistory(id selection.StudentID) query.History {
	history, err := w.reader.OwnHistory(w.t.Context(), id, 1)
	must.Succeed(w.t, err)
	return history
}
