package query

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// This file reads what mail says. Mail is forwarded and kept, so even a
// teacher's holds nothing that the students in it may not yet know.

// Addressee is someone who may be written to.
type Addressee struct {
	Person
	Email   string
	Removed bool // or never on the roster
}

// FindAddressee looks up a student or teacher.
func FindAddressee(snap *store.Snapshot, who selection.Actor) (Addressee, error) {
	if who.Role == selection.RoleTeacher {
		t, found, err := snap.Teacher(selection.TeacherID(who.ID))
		return Addressee{TeacherPerson(t), t.Email, t.Removed || !found}, err
	}
	s, found, err := snap.Student(selection.StudentID(who.ID))
	return Addressee{StudentPerson(s), s.Email, s.Removed || !found}, err
}

// Addressees looks up every student and teacher.
func Addressees(snap *store.Snapshot) (map[selection.Actor]Addressee, error) {
	teachers, err := snap.Teachers()
	if err != nil {
		return nil, err
	}
	students, err := snap.Students()
	all := make(map[selection.Actor]Addressee, len(teachers)+len(students))
	for _, t := range teachers {
		all[selection.Actor{Role: selection.RoleTeacher, ID: string(t.ID)}] = Addressee{TeacherPerson(t), t.Email, t.Removed}
	}
	for _, s := range students {
		all[selection.Actor{Role: selection.RoleStudent, ID: string(s.ID)}] = Addressee{StudentPerson(s), s.Email, s.Removed}
	}
	return all, err
}

// TellStudent words a journal entry as its student's own history does, if that shows it.
func TellStudent(snap *store.Snapshot, entryID int64, now time.Time) (event Event, shown bool, err error) {
	entry, found, err := snap.Entry(entryID)
	if err != nil || !found {
		return event, false, err
	}
	n, err := newNarrator(snap, now, true)
	if err != nil || !entry.ShownToStudent(n.rounds[entry.Round]) {
		return event, false, err
	}
	events, err := n.narrate(snap, []selection.Entry{entry})
	if err != nil {
		return event, false, err
	}
	return events[0], true, nil
}

// StudentNews is where a student stands, as far as they may know it.
type StudentNews struct {
	Record  selection.Record
	Teacher selection.Teacher // whom they hold a seat or wait with
	Topic   *selection.Topic
}

// ReadStudentNews reads what a student's mail may say.
func ReadStudentNews(snap *store.Snapshot, id selection.StudentID, now time.Time) (news StudentNews, err error) {
	record, _, err := snap.Record(id)
	if news.Record = record.ShownToStudent(snap.Cohort.Round, now); err != nil || news.Record.Teacher == "" {
		return news, err
	}
	if news.Teacher, _, err = snap.Teacher(news.Record.Teacher); err != nil || news.Record.Topic == "" {
		return news, err
	}
	topic, _, err := snap.Topic(news.Record.Topic)
	news.Topic = &topic
	return news, err
}

// AppliesInVain reports whether the student's application has no seat left for it, while they could still switch.
func (n StudentNews) AppliesInVain(round selection.Round, now time.Time) bool {
	return round.Mode == selection.Apply && round.Phase(now) == selection.PhaseOpen &&
		n.Record.State == selection.Selecting && n.Teacher.FullLimit(n.Topic, n.Record.Type) != ""
}

// VainApplications lists the records of which AppliesInVain is true.
func VainApplications(snap *store.Snapshot, now time.Time) ([]selection.Record, error) {
	round := snap.Cohort.Round
	if round.Mode != selection.Apply || round.Phase(now) != selection.PhaseOpen {
		return nil, nil
	}
	teachers, err := snap.Teachers()
	if err != nil {
		return nil, err
	}
	topics, err := snap.TopicsInBrief()
	if err != nil {
		return nil, err
	}
	teacherOf := Keyed(teachers, func(t selection.Teacher) selection.TeacherID { return t.ID })
	topicOf := make(map[selection.TopicID]*selection.Topic, len(topics))
	for i := range topics {
		topicOf[topics[i].ID] = &topics[i]
	}
	records, err := snap.RecordsIn(selection.Selecting)
	return slices.DeleteFunc(records, func(r selection.Record) bool {
		return !StudentNews{r, teacherOf[r.Teacher], topicOf[r.Topic]}.AppliesInVain(round, now)
	}), err
}

// TeacherNews is a teacher's students.
type TeacherNews struct {
	// Waiting counts those who await an answer that the teacher could give.
	Waiting int
	// Applicants names some of them, and nobody while the round is sealed.
	Applicants, Students []Person
}

const (
	namedApplicants = 30
	namedStudents   = 500
)

// CountUnanswered is TeacherNews.Waiting. A teacher with no seat to give owes no answer.
func CountUnanswered(snap *store.Snapshot, teacher selection.Teacher, now time.Time) (int, error) {
	if state, _ := snap.Cohort.Round.AwaitsAnswer(now); !snap.Cohort.Round.Running() || !state.HoldsSeat() && teacher.Remain <= 0 {
		return 0, nil
	}
	return PageRequest{Teacher: teacher.ID}.count(snap, now)
}

// ReadTeacherNews reads what a teacher's mail may say.
func ReadTeacherNews(snap *store.Snapshot, id selection.TeacherID, now time.Time) (news TeacherNews, err error) {
	teacher, _, err := snap.Teacher(id)
	if err != nil {
		return news, err
	}
	if news.Waiting, err = CountUnanswered(snap, teacher, now); err != nil {
		return news, err
	}
	if news.Waiting > 0 && !snap.Cohort.Round.HidesResults() {
		page, err := PageRequest{Teacher: id, Size: namedApplicants}.read(snap, now)
		if err != nil {
			return news, err
		}
		for _, a := range page.Applicants {
			news.Applicants = append(news.Applicants, StudentPerson(a.Student))
		}
	}
	page, err := PageRequest{Teacher: id, Accepted: true, Size: namedStudents}.read(snap, now)
	for _, a := range page.Applicants {
		if a.Record.ShownToStudent(snap.Cohort.Round, now).Seat() == id {
			news.Students = append(news.Students, StudentPerson(a.Student))
		}
	}
	return news, err
}
