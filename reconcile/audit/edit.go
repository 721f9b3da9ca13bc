package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// An Edit is a value that decides seats, and that differs from the one on record. Where other
// checks rest on it, the snapshot has the one on record in its place, so that the edit is its only finding.
type Edit struct {
	// Column is where it is stored, as table(column).
	Column           string
	Student          selection.StudentID
	Teacher          selection.TeacherID
	Topic            selection.TopicID
	Stored, OnRecord string
	// Undo writes the value on record, unless the row has changed again.
	Undo func(*store.Tx) (done bool, err error)

	subject string // where there is no student or teacher
	what    selection.Text
}

// setEditsAside needs a replay of the whole journal.
func (s *Snapshot) setEditsAside() {
	s.Edits = slices.Concat(s.recoverQuotas(), s.recoverTopicTeachers(), s.recoverPass(), s.eligibilityEdits())
}

func (s *Snapshot) eligibilityEdits() (edits []Edit) {
	for _, e := range s.EligibilityEdits {
		edit := Edit{
			Column: e.Table + "(" + e.Column + ")", Student: e.Student, Teacher: e.Teacher, Topic: e.Topic,
			Stored: cmp.Or(e.Stored, "[]"), OnRecord: cmp.Or(e.OnRecord, "[]"),
			Undo: func(tx *store.Tx) (bool, error) { return tx.UndoEligibilityEdit(e) },
		}
		switch {
		case e.Student != "":
			edit.what, edit.Stored, edit.OnRecord = selection.Textf("major ## a field of a roster"), strconv.Quote(e.Stored), strconv.Quote(e.OnRecord)
		case e.Topic == "":
			edit.what = selection.Textf("majors ## a field of a roster")
		case e.Column == "majors":
			edit.what = selection.Textf("majors of the topic %s", e.Topic)
		default:
			edit.what = selection.Textf("types of the topic %s", e.Topic)
		}
		edits = append(edits, edit)
	}
	return edits
}

// recoverQuotas gives them no free seat, until a repair has counted them.
func (s *Snapshot) recoverQuotas() (edits []Edit) {
	if len(s.GarbledQuotas) == 0 {
		return nil
	}
	recorded, quotas := s.recordedLimits(), map[selection.TeacherID][]selection.Quota{}
	for _, id := range slices.SortedFunc(maps.Keys(recorded), compareLimits) {
		if was := recorded[id]; id.Type != "" {
			quotas[id.Teacher] = append(quotas[id.Teacher], selection.Quota{Type: was.quotaType, Capacity: was.capacity, CapacitySet: was.setByOffice})
		}
	}
	for i, t := range s.Teachers {
		if stored, garbled := s.GarbledQuotas[t.ID]; garbled {
			s.Teachers[i].Quotas = quotas[t.ID]
			edits = append(edits, Edit{
				Column: "teacher(quotas)", Teacher: t.ID, what: selection.Textf("quotas"),
				Stored: fmt.Sprintf("%.60q", stored), OnRecord: describeQuotas(quotas[t.ID]),
				Undo: func(tx *store.Tx) (bool, error) { return tx.RestoreQuotas(t.ID, stored, quotas[t.ID]) },
			})
		}
	}
	return edits
}

func describeQuotas(quotas []selection.Quota) string {
	parts := make([]string, len(quotas))
	for i, quota := range quotas {
		parts[i] = quota.Type + " " + strconv.Itoa(quota.Capacity)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (s *Snapshot) recoverTopicTeachers() (edits []Edit) {
	// A topic that was deleted by hand, and then imported for another teacher, has two.
	owners := make(map[selection.TopicID][]selection.TeacherID, len(s.Topics))
	for _, first := range s.FirstCapacities {
		if first.Topic != "" {
			owners[first.Topic] = append(owners[first.Topic], first.Teacher)
		}
	}
	for i, t := range s.Topics {
		if len(owners[t.ID]) == 0 || slices.Contains(owners[t.ID], t.Teacher) {
			continue
		}
		owner := slices.Min(owners[t.ID])
		s.Topics[i].Teacher = owner
		edits = append(edits, Edit{
			Column: "topic(teacher_id)", Teacher: owner, Topic: t.ID, what: selection.Textf("teacher of the topic %s", t.ID),
			Stored: string(t.Teacher), OnRecord: string(owner),
			Undo: func(tx *store.Tx) (bool, error) { return tx.RestoreTopicTeacher(t.ID, t.Teacher, owner) },
		})
	}
	return edits
}

// recoverPass leaves a round that began in format 1, whose journal numbers no pass.
func (s *Snapshot) recoverPass() []Edit {
	round, stored, journalled := s.Round.ID, s.pass(), max(s.Replay.passes[s.Round.ID], 1)
	if !s.roundRuns(selection.Ranked) || s.Round.SentAhead || stored == journalled {
		return nil
	}
	s.Round.Advances = journalled - 1
	return []Edit{{
		Column: "selection_round(advances)", subject: s.Round.Name, what: selection.Textf("pass of the round"),
		Stored: strconv.Itoa(stored), OnRecord: strconv.Itoa(journalled),
		Undo: func(tx *store.Tx) (bool, error) { return tx.RestorePass(round, stored, journalled) },
	}}
}

func (c Census) checkEdits() (findings []Finding) {
	for _, edit := range c.Edits {
		f := Finding{Kind: Contradiction, Subject: edit.subject, What: edit.what, Expected: verbatim(edit.OnRecord), Found: verbatim(edit.Stored), Fix: RepairFix}
		if edit.Teacher != "" {
			f.Teachers, f.Subject = []Teacher{c.Teacher(edit.Teacher)}, c.Teacher(edit.Teacher).String()
		}
		if edit.Student != "" {
			f.Students, f.Subject = []Student{c.Student(edit.Student)}, c.Student(edit.Student).String()
		}
		findings = append(findings, f)
	}
	return findings
}
