package office_test

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func withInvented(t *testing.T, cohort storetest.Cohort, test func(*faculty)) {
	t.Helper()
	need.Databases(t, func(t *testing.T, url string) {
		f := &faculty{t: t, store: storetest.New(t, url, cohort), now: time.Now()}
		f.Reader, f.Office = query.New(f.store, f.tick), office.New(f.store, f.tick)
		test(f)
	})
}

func (f *faculty) filesTopics(student int, list ...selection.Choice) {
	f.t.Helper()
	cmd := storetest.ByStudent(selection.Choose, storetest.Student(student), "")
	cmd.Choices = list
	f.decide(cmd, selection.OK)
}

func topicsGiven(plan office.Plan) string {
	var given []string
	for _, move := range plan.Moves {
		given = append(given, move.Student.ID[len(move.Student.ID)-1:]+"="+string(move.Topic.ID))
	}
	return strings.Join(given, " ")
}

func TestPlacementByTopicServesCompleteListsFirst(t *testing.T) {
	withInvented(t, storetest.Cohort{Teachers: 2, Students: 3, Capacity: 1, Topics: 2, TopicCapacity: 1, Mode: selection.Ranked}, func(f *faculty) {
		must.Succeed(f.t, f.store.Update(f.t.Context(), func(tx *store.Tx) error {
			round := tx.Cohort.Round
			round.MinChoices = 2
			return tx.SaveRound(round)
		}))
		f.filesTopics(0, storetest.Topic(0, 0), storetest.Topic(1, 1))
		f.filesTopics(1, storetest.Topic(0, 1), storetest.Topic(0, 0))
		f.filesTopics(2, storetest.Topic(1, 1))
		f.do(office.CloseRound{})
		plan := f.do(office.PlaceStudents{Method: selection.FromOptimal})
		if got := topicsGiven(plan); got != "0=P0001-1 1=P0000-1" || plan.Placement.Unproven {
			f.t.Errorf("placed %s: %+v", got, plan.Placement)
		}
		left := storetest.Student(2)
		f.says(f.historyOf(string(left)), "A placement gave", "no seat", "the list is incomplete")
		if seen := f.seenBy(left); strings.Contains(seen, "placement") {
			f.t.Errorf("before publishing the student sees %s", seen)
		}
	})
}

func TestPlacementKeepsQuotasThatCrossTopics(t *testing.T) {
	quotas := []selection.Quota{{Type: "学硕", Capacity: 1}, {Type: "专硕", Capacity: 2}}
	withInvented(t, storetest.Cohort{Teachers: 1, Students: 6, Capacity: 5, Topics: 2, TopicCapacity: 4, Quotas: quotas, Mode: selection.Ranked}, func(f *faculty) {
		for student := range 6 {
			f.filesTopics(student, storetest.Topic(0, 0), storetest.Topic(0, 1))
		}
		f.do(office.CloseRound{})
		f.says(warned(office.Plan{Warnings: f.status().Warnings}), "for 专硕: 3 students", "2 seats", "for 学硕: 3 students", "1 seat")
		f.says(warned(f.preview(office.PlaceStudents{Method: selection.FromStable})), "not proven best")
		if plan := f.do(office.PlaceStudents{Method: selection.FromOptimal, Fill: true}); plan.Placement.Placed != 3 || !plan.Placement.Unproven {
			f.t.Errorf("got %+v", plan.Placement)
		}
	})
}

func TestPlacementGivesAnOpenApplicationItsSeat(t *testing.T) {
	withInvented(t, storetest.Cohort{Teachers: 2, Students: 2, Capacity: 1, Mode: selection.Apply}, func(f *faculty) {
		f.selects(storetest.Student(0), storetest.Teacher(1), selection.OK)
		f.do(office.CloseRound{})
		f.do(office.PlaceStudents{Method: selection.FromStable, Fill: true})
		f.wantSeats("S000000=T0001 S000001=T0000")
	})
}
