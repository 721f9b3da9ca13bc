package web

import (
	"sync"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// directory is the teachers of one version of the roster. Their seats are out of date.
type directory struct {
	cohort   string
	version  int64
	teachers []selection.Teacher
	byID     map[selection.TeacherID]selection.Teacher

	mu      sync.Mutex
	refused map[string][]selection.TeacherID // by major
}

// directoryCache spares every student's page from reading every teacher.
type directoryCache struct {
	mu     sync.Mutex
	latest *directory
}

func (c *directoryCache) load(tx *store.Tx) (*directory, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if d := c.latest; d != nil && d.cohort == tx.Cohort.ID && d.version >= tx.Cohort.RosterVersion {
		return d, nil
	}
	teachers, err := tx.Teachers()
	if err != nil {
		return nil, err
	}
	c.latest = &directory{
		cohort: tx.Cohort.ID, version: tx.Cohort.RosterVersion, teachers: teachers,
		byID: make(map[selection.TeacherID]selection.Teacher, len(teachers)), refused: map[string][]selection.TeacherID{},
	}
	for _, teacher := range teachers {
		c.latest.byID[teacher.ID] = teacher
	}
	return c.latest, nil
}

// teacher finds a teacher, and names by their ID one whom the roster lacks.
func (d *directory) teacher(id selection.TeacherID) selection.Teacher {
	if teacher, ok := d.byID[id]; ok {
		return teacher
	}
	return selection.Teacher{ID: id, Name: string(id)}
}

func (d *directory) each(ids []selection.TeacherID) []selection.Teacher {
	teachers := make([]selection.Teacher, len(ids))
	for i, id := range ids {
		teachers[i] = d.teacher(id)
	}
	return teachers
}

// notTaking lists the teachers who do not take a major.
func (d *directory) notTaking(major string) []selection.TeacherID {
	d.mu.Lock()
	defer d.mu.Unlock()
	ids, known := d.refused[major]
	if !known {
		for _, teacher := range d.teachers {
			if !teacher.Takes(major) {
				ids = append(ids, teacher.ID)
			}
		}
		d.refused[major] = ids
	}
	return ids
}
