package paper

import (
	"maps"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// Kind is one of the documents that are made of published results.
type Kind string

// The kinds.
const (
	KindForms  Kind = "forms"
	KindLists  Kind = "lists"
	KindNotice Kind = "notice"
)

// Form is one student's sheet, with lines to sign.
type Form = query.Result

// List is one teacher's sheet.
type List struct {
	Teacher   selection.Teacher
	Seats     []query.Result
	HasTopics bool
}

// Notice is the public notice, for a wall.
type Notice struct {
	Rows      []query.NoticeRow
	HasTopics bool
}

// OfResults lays out published results. only keeps to one student, teacher, class, major or department.
func OfResults(kind Kind, results query.Results, only string) (d Document, err error) {
	if results.Seats, err = keepOnly(results.Seats, strings.TrimSpace(only)); err != nil {
		return d, err
	}
	switch kind {
	case KindForms:
		d = newDocument(results.Cohort, selection.Textf("Advisor confirmation form"))
		d.Forms = results.Seats
	case KindLists:
		d = newDocument(results.Cohort, selection.Textf("List of supervised students"))
		d.Lists = listsOf(results.Seats)
	case KindNotice:
		d = newDocument(results.Cohort, selection.Textf("Public notice of results"))
		d.Notice = &Notice{results.Notice(), hasTopics(results.Seats)}
	default:
		return d, selection.Refusef("there is no paper called %q", kind)
	}
	if results.Unpublished > 0 {
		d.Remark = selection.Textf("Seats left out because they are not published yet: %d.", results.Unpublished)
	}
	return d, nil
}

func keepOnly(seats []query.Result, only string) ([]query.Result, error) {
	if len(seats) == 0 {
		return nil, selection.Refusef("no result has been published yet, and only published results are printed")
	}
	if only == "" {
		return seats, nil
	}
	id, key := selection.IDKey(only), selection.MajorKey(only)
	seats = slices.DeleteFunc(slices.Clone(seats), func(r query.Result) bool {
		groups := []string{r.Student.Class, r.Student.Major, r.Teacher.Department}
		return selection.IDKey(r.Student.ID) != id && selection.IDKey(r.Teacher.ID) != id &&
			!slices.ContainsFunc(groups, func(group string) bool { return selection.MajorKey(group) == key })
	})
	if len(seats) == 0 {
		return nil, selection.Refusef("no published result has the ID, class, major or department %q: write it as the roster does", only)
	}
	return seats, nil
}

func listsOf(seats []query.Result) (lists []List) {
	byTeacher := map[selection.TeacherID][]query.Result{}
	for _, seat := range seats {
		byTeacher[seat.Teacher.ID] = append(byTeacher[seat.Teacher.ID], seat)
	}
	for _, id := range slices.Sorted(maps.Keys(byTeacher)) {
		lists = append(lists, List{byTeacher[id][0].Teacher, byTeacher[id], hasTopics(byTeacher[id])})
	}
	return lists
}

func hasTopics(seats []query.Result) bool {
	return slices.ContainsFunc(seats, func(r query.Result) bool { return r.Topic != "" })
}
