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
	"github.com/duoselect/duoselect/selection/site"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// Few people and seats, so that steps collide.
const (
	firstTeachers = "id,name,capacity,majors\nA,Ada,1,\nB,Bo,2,\nC,Cy,2,\nD,Di,1,\nE,Ed,3,law\n"
	firstStudents = "id,name,major,gpa,type\n1,Una,maths,3.9,学硕\n2,Duo,maths,3.5,学硕\n3,Tre,law,3,学硕\n4,Qua,maths,2.5,专硕\n5,Pen,law,,专硕\n6,Hex,law,3,\n"
	firstQuotas   = "teacher_id,type,capacity\nB,学硕,1\nE,学硕,1\nE,专硕,1\n"
	topicColumns  = "id,teacher_id,title,capacity,majors,types\n"
	firstTopics   = topicColumns + "A1,A,On A1,1,,\nA2,A,On A2,2,,\nB1,B,On B1,1,,\nB2,B,On B2,2,,\nC1,C,On C1,1,,\nC2,C,On C2,2,,学硕\n" +
		"D1,D,On D1,1,,\nD2,D,On D2,2,maths,\nE1,E,On E1,1,,\nE2,E,On E2,2,,\n"
)

// world is one cohort in a real database, with a clock that the game sets.
type world struct {
	t      *testing.T
	store  *store.Store
	office *office.Office
	reader *query.Reader
	site   *site.Site // only for what people write: it serves nothing
	now    time.Time
}

func newWorld(t *testing.T, url string) *world {
	s, err := store.Create(t.Context(), url)
	must.Succeed(t, err)
	t.Cleanup(func() { _ = s.Close() })
	w := &world{t: t, store: s}
	w.reader = query.New(s, func() time.Time { return w.now })
	w.office = office.New(s, func() time.Time { return w.now }).WithAudit(audit.RequireClean)
	w.site = &site.Site{Config: site.Config{Store: s}, Query: w.reader}
	files := roster.Files{Teachers: file(firstTeachers), Students: file(firstStudents), Topics: file(firstTopics), Quotas: file(firstQuotas)}
	_, err = w.office.Registrar().CreateCohort(t.Context(), roster.Read(files), selection.Rehearsal, true)
	must.Succeed(t, err)
	return w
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

// resizeLike gives every limit the capacity that it has in another world.
func (w *world) resizeLike(other *world) {
	own := audit.NewCensus(w.snapshot()).Limits
	for _, limit := range audit.NewCensus(other.snapshot()).Limits.All {
		if mine := own.Get(limit.ID); mine != nil && mine.Capacity != limit.Capacity {
			w.decide(selection.Command{
				Action: selection.SetCapacity, Actor: selection.Office, Teacher: limit.ID.Teacher, Topic: limit.ID.Topic, Type: limit.Type, Capacity: limit.Capacity,
			})
		}
	}
}
