package query

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// These keep nothing back, so they are for the office alone.

// FiledChoice is a choice with the names of its teacher and topic.
type FiledChoice struct {
	Teacher Person
	Topic   TopicName
}

// StudentFile is all about one student, with what their exceptions need.
type StudentFile struct {
	selection.Student
	Cohort     selection.Cohort
	Statement  string
	HoldsSeat  bool
	With       FiledChoice // the seat, or the choice that they wait with
	List       []FiledChoice
	Incomplete bool
	RejectedBy []Person            // of the teachers who were not removed
	Teachers   []selection.Teacher // those who were not removed, with their true seats
	HasTopics  bool
}

// StudentFile reads one student's file.
func (r *Reader) StudentFile(ctx context.Context, id selection.StudentID) (f StudentFile, err error) {
	f.Cohort, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		if f.Student, _, err = snap.Student(id); err != nil {
			return err
		}
		if f.Statement, err = snap.Statement(id); err != nil {
			return err
		}
		if f.HasTopics, err = snap.HasApprovedTopics(); err != nil {
			return err
		}
		return f.readChoices(snap)
	})
	return f, err
}

func (f *StudentFile) readChoices(snap *store.Snapshot) error {
	record, _, err := snap.Record(f.ID)
	if err != nil {
		return err
	}
	f.HoldsSeat, f.Incomplete = record.State.HoldsSeat(), snap.Cohort.Round.Incomplete(record)
	choices := append([]selection.Choice{record.Choice()}, record.Choices...)
	named := make([]FiledChoice, len(choices))
	for i, choice := range choices {
		if named[i].Teacher, named[i].Topic, err = NameChoice(snap, choice); err != nil {
			return err
		}
	}
	f.With, f.List = named[0], named[1:]
	teachers, err := snap.Teachers()
	f.Teachers = withoutRemoved(teachers)
	for _, teacher := range f.Teachers {
		if slices.ContainsFunc(record.RejectedBy, func(r selection.Rejection) bool { return r.Teacher == teacher.ID }) {
			f.RejectedBy = append(f.RejectedBy, TeacherPerson(teacher))
		}
	}
	return err
}

// TeacherFile is all about one teacher.
type TeacherFile struct {
	selection.Teacher
	Cohort     selection.Cohort
	Limits     []LimitStatus     // the teacher's own, then the quotas, then the approved topics
	OtherTypes []string          // of students, for which the teacher has no quota
	Students   []TeachersStudent // those with a seat first
}

// TeachersStudent is someone who holds a seat with a teacher, or waits with them.
type TeachersStudent struct {
	Person
	Major, Type string
	Topic       TopicName
	State       selection.State
}

// Standing words the student's state for the office.
func (s TeachersStudent) Standing() selection.Text {
	switch s.State {
	case selection.Confirmed:
		return selection.Textf("Confirmed ## a teacher's student")
	case selection.Selected:
		return selection.Textf("Holds a seat, unconfirmed")
	default:
		return selection.Textf("Waits, with no seat")
	}
}

// TeacherFile reads one teacher's file.
func (r *Reader) TeacherFile(ctx context.Context, id selection.TeacherID) (f TeacherFile, err error) {
	f.Cohort, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		if f.Teacher, _, err = snap.Teacher(id); err != nil {
			return err
		}
		types, err := snap.StudentTypes()
		if err != nil {
			return err
		}
		f.OtherTypes = slices.DeleteFunc(types, func(name string) bool { _, has := f.Quota(name); return has })
		return f.readSeats(snap)
	})
	return f, err
}

func (f *TeacherFile) readSeats(snap *store.Snapshot) error {
	topics, err := snap.TopicsOf(f.ID)
	if err != nil {
		return err
	}
	records, err := snap.RecordsWith(f.ID)
	if err != nil {
		return err
	}
	own := Enrolled{
		Teachers: map[selection.TeacherID]selection.Teacher{f.ID: f.Teacher}, Held: selection.Tally{},
		Topics: Keyed(topics, func(t selection.Topic) selection.TopicID { return t.ID }),
	}
	ids := make([]selection.StudentID, len(records))
	for i, record := range records {
		ids[i] = record.Student
		own.Held.Add(record.HeldSeat(), 1)
	}
	f.Limits = slices.Concat([]LimitStatus{own.limitStatus(f.Limit())}, own.quotaStatus([]selection.Teacher{f.Teacher}), own.topicStatus())
	names, err := snap.Names(ids, nil)
	for _, state := range []selection.State{selection.Confirmed, selection.Selected, selection.Selecting} {
		for _, r := range records {
			if who := (selection.Actor{Role: selection.RoleStudent, ID: string(r.Student)}); r.State == state {
				f.Students = append(f.Students, TeachersStudent{Person{who.Role, who.ID, names[who]}, r.Major, r.Type, own.Topic(r.Topic), state})
			}
		}
	}
	return err
}
