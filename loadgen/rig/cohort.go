package rig

import (
	"context"
	"errors"

	"github.com/duoselect/duoselect/loadgen/driver/native"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/store"
)

// PeopleOf returns people to stand for those of a recorded cohort, whose names were not kept.
func PeopleOf(c *plan.Cohort) (teachers []selection.Teacher, students []selection.Student) {
	for _, info := range c.Teachers {
		teacher := selection.Teacher{ID: selection.TeacherID(info.ID), Name: info.ID, Capacity: info.Capacity, Majors: info.Majors}
		for _, quota := range info.Quotas {
			teacher.Quotas = append(teacher.Quotas, selection.Quota{Type: quota.Type, Capacity: quota.Capacity})
		}
		teachers = append(teachers, teacher)
	}
	for _, id := range c.Students {
		students = append(students, selection.Student{ID: selection.StudentID(id), Name: id, Major: c.Majors[id], Type: c.Types[id]})
	}
	return teachers, students
}

// TopicsOf does the same for a recorded cohort's topics.
func TopicsOf(c *plan.Cohort) (topics []selection.Topic) {
	for _, info := range c.Topics {
		topics = append(topics, selection.Topic{
			ID: selection.TopicID(info.ID), Teacher: selection.TeacherID(c.TeacherID(info.Teacher)), Title: info.ID,
			Status: selection.TopicApproved, Capacity: info.Capacity, Majors: info.Majors, Types: info.Types,
		})
	}
	return topics
}

// Codes are everyone's access codes. They exist only in this process.
func (r *Rig) Codes() native.Codes { return r.codes }

// Spent reports whether the cohort must be renewed before a storm with this fault.
// A reset does not undo the office's changes, and SQLite reuses a log that has grown, so it would not notice a full disk.
func (r *Rig) Spent(next Fault) bool { return r.amended || next == DiskFull && r.sqliteOnDisk() }

// Renew replaces a damaged or spent cohort with the same people, and returns their new codes.
func (r *Rig) Renew(ctx context.Context) (native.Codes, error) {
	if err := r.Crashed(ctx); err != nil {
		return nil, err
	}
	// Left running, the servers would notice the new cohort only after a moment.
	for _, s := range r.servers {
		s.process.Kill()
	}
	ctx = context.WithoutCancel(ctx) // half done, this would look like a crash
	r.amended = false
	err := r.seed(ctx)
	for _, s := range r.servers {
		err = errors.Join(err, s.start(ctx))
	}
	return r.codes, err
}

// seed creates the cohort. Each storm opens a round of its own.
func (r *Rig) seed(ctx context.Context) error {
	kind := selection.Rehearsal
	if r.spec.Strategy == selection.Naive {
		kind = selection.Control
	}
	s, err := store.Create(ctx, r.db)
	if err != nil {
		return err
	}
	err = s.CreateCohort(ctx, kind, true, func(tx *store.Tx) error {
		if err := tx.AddTeachers(r.spec.Teachers); err != nil {
			return err
		}
		if err := tx.AddStudents(r.spec.Students); err != nil {
			return err
		}
		if err := tx.AddTopics(r.spec.Topics); err != nil {
			return err
		}
		return tx.SaveAccounts(r.issueCodes())
	})
	if err := errors.Join(err, s.Close()); err != nil {
		return err
	}
	return r.copyToDisk()
}

func (r *Rig) issueCodes() []store.Account {
	accounts := []store.Account{{Actor: selection.Office}}
	for _, t := range r.spec.Teachers {
		accounts = append(accounts, store.Account{Actor: selection.Actor{Role: selection.RoleTeacher, ID: string(t.ID)}})
	}
	for _, s := range r.spec.Students {
		accounts = append(accounts, store.Account{Actor: selection.Actor{Role: selection.RoleStudent, ID: string(s.ID)}})
	}
	r.codes = make(native.Codes, len(accounts))
	for i := range accounts {
		r.codes[accounts[i].Actor], accounts[i].Credential = auth.NewCode()
	}
	return accounts
}
