package query

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// History is where one person stands, and a page of the decisions about them, refusals included.
type History struct {
	Person
	Removed bool   `json:"removed"`
	Zone    string `json:"zone"` // of the events' times
	// Outcome is how a student has fared. It is empty for a teacher.
	Outcome Outcome `json:"outcome,omitempty"`
	// Standing words where the person stands now.
	Standing selection.Text `json:"-"`
	Events   []Event        `json:"-"` // oldest first
	Older    bool           `json:"-"` // there is a page of earlier events
}

// Event is one decision.
type Event struct {
	At      time.Time           `json:"at"`
	Round   string              `json:"round"`
	Actor   selection.Role      `json:"actor"`
	Action  selection.Action    `json:"action"`
	Student selection.StudentID `json:"student_id,omitempty"`
	Teacher selection.TeacherID `json:"teacher_id,omitempty"`
	Topic   selection.TopicID   `json:"topic_id,omitempty"`
	Code    selection.Code      `json:"code"`
	// What says it in plain words, with the reason given and why it was refused.
	What selection.Text `json:"-"`
}

// History reads a page of a student's or teacher's history for the office; page 1 has the latest
// events. role is needed only for an ID that is both.
func (r *Reader) History(ctx context.Context, role selection.Role, id string, page int) (History, error) {
	return r.history(ctx, role, id, false, onPage(page))
}

// OwnHistory is a student's history as they may see it: without unpublished results of a ranked
// round, others' failed attempts, or the reasons that the office noted for itself.
func (r *Reader) OwnHistory(ctx context.Context, id selection.StudentID, page int) (History, error) {
	return r.history(ctx, selection.RoleStudent, string(id), true, onPage(page))
}

func (r *Reader) history(ctx context.Context, role selection.Role, id string, own bool, readEvents eventReader) (h History, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) (err error) {
		if h.Person, h.Removed, err = FindPerson(snap, role, id); err != nil {
			return err
		}
		n, err := newNarrator(snap, r.now(), own)
		if err != nil {
			return err
		}
		h.Zone = n.clock.Local(n.clock.Now).Location().String()
		if h.Role == selection.RoleStudent {
			err = h.readStudent(snap, n)
		} else {
			err = h.readTeacher(snap)
		}
		if err != nil {
			return err
		}
		if h.Removed {
			h.Outcome, h.Standing = "", selection.Textf("removed from the cohort")
		}
		return readEvents(&h, snap, n)
	})
	return h, err
}

func (h *History) readTeacher(snap *store.Snapshot) error {
	teacher, _, err := snap.Teacher(selection.TeacherID(h.ID))
	if err != nil {
		return err
	}
	h.Standing = selection.Textf("capacity %d, %d free", teacher.Capacity, teacher.Remain)
	return nil
}

func (h *History) readStudent(snap *store.Snapshot, n *narrator) error {
	id := selection.StudentID(h.ID)
	record, _, err := snap.Record(id)
	if err != nil {
		return err
	}
	if n.own {
		record = record.ShownToStudent(snap.Cohort.Round, n.clock.Now)
	}
	choosers, err := snap.Choosers(id)
	if err != nil {
		return err
	}
	h.Outcome = OutcomeOf(record, choosers[id])
	h.Standing = h.Outcome.Label()
	if record.Teacher == "" {
		return nil
	}
	teacher, _, err := snap.Teacher(record.Teacher)
	h.Standing = selection.Textf("%s, with %s", h.Standing, Person{ID: string(record.Teacher), Name: teacher.Name}.Label())
	return err
}
