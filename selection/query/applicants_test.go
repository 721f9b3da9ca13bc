package query_test

import (
	"slices"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestATeacherPagesThroughApplicantsOnlyAfterTheDeadline(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := storetest.New(t, url, storetest.Cohort{Teachers: 1, Students: 4, Capacity: 4, Mode: selection.Ranked})
		teacher, now := storetest.Teacher(0), time.Now()
		var want []selection.StudentID
		for i := range 4 {
			list := storetest.ByStudent(selection.Choose, storetest.Student(i), "")
			list.Choices = selection.ChoicesOf(teacher)
			storetest.Apply(t, s, list)
			want = append(want, storetest.Student(i))
		}
		reader, request := query.New(s, func() time.Time { return now }), query.PageRequest{Teacher: teacher, Size: 2}
		standing, err := reader.Desk(t.Context(), teacher, query.ListWaiting)
		must.Succeed(t, err)
		if !standing.Sealed || standing.Waiting != 0 || len(standing.Rows) != 0 {
			t.Errorf("before the deadline the teacher sees %+v", standing)
		}

		now = standing.Cohort.Round.Closes.Add(time.Second)
		var got []selection.StudentID
		for _, next := range []selection.StudentID{want[1], ""} {
			page, err := reader.Applicants(t.Context(), request)
			must.Succeed(t, err)
			if page.Total != len(want) || page.Next != next {
				t.Errorf("after %q: %d in all, and next is %q", request.After, page.Total, page.Next)
			}
			for _, applicant := range page.Applicants {
				got = append(got, applicant.Student.ID)
			}
			request.After = page.Next
		}
		if !slices.Equal(got, want) {
			t.Errorf("the pages have %v, want %v", got, want)
		}

		standing, err = reader.Desk(t.Context(), teacher, query.ListAccepted)
		must.Succeed(t, err)
		if standing.Sealed || standing.Waiting != len(want) || standing.Accepted != 0 || len(standing.Rows) != 0 {
			t.Errorf("asked for the accepted, the teacher sees %+v", standing)
		}
	})
}
