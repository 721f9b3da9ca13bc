package plan

import (
	"cmp"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Student and Teacher are positions in a Cohort. Storms hold millions of
// them, so they are numbers and not IDs.
type (
	Student int32
	Teacher int32
)

// Nobody stands where a request or an answer names no student or teacher.
const Nobody = -1

// A Cohort is the people that a storm may use.
type Cohort struct {
	Students []string      `json:"students"`
	Teachers []TeacherInfo `json:"teachers"`
	// Majors are the students', by ID. They are kept only if some teacher is limited to majors.
	Majors map[string]string `json:"majors,omitempty"`
	// Foreign is set when the cohort is another system's.
	Foreign *Foreign `json:"foreign,omitempty"`
	// Wishes are each student's real preferences, best first; nil invents them.
	// Plans repeat them, so they are not kept.
	Wishes [][]Teacher `json:"-"`
}

// A TeacherInfo is a teacher and their seats.
type TeacherInfo struct {
	ID       string   `json:"id"`
	Capacity int      `json:"capacity"`
	Majors   []string `json:"majors,omitempty"`
	// SignsIn is whether the storm has this teacher's access code.
	SignsIn bool `json:"signs_in"`
}

// StudentID returns the ID of s, or "" for Nobody.
func (c *Cohort) StudentID(s Student) string {
	if s < 0 {
		return ""
	}
	return c.Students[s]
}

// TeacherID returns the ID of t, or "" for Nobody.
func (c *Cohort) TeacherID(t Teacher) string {
	if t < 0 {
		return ""
	}
	return c.Teachers[t].ID
}

// An Index finds people by ID.
type Index struct {
	students map[string]Student
	teachers map[string]Teacher
}

// Index indexes the cohort as it is now.
func (c *Cohort) Index() Index {
	x := Index{make(map[string]Student, len(c.Students)), make(map[string]Teacher, len(c.Teachers))}
	for i, id := range c.Students {
		x.students[id] = Student(i)
	}
	for i, info := range c.Teachers {
		x.teachers[info.ID] = Teacher(i)
	}
	return x
}

// Student returns the student with this ID, or Nobody.
func (x Index) Student(id string) Student {
	if s, ok := x.students[id]; ok {
		return s
	}
	return Nobody
}

// Teacher returns the teacher with this ID, or Nobody.
func (x Index) Teacher(id string) Teacher {
	if t, ok := x.teachers[id]; ok {
		return t
	}
	return Nobody
}

// A Wish is one student's real preferences, best first.
type Wish struct {
	StudentID  string
	TeacherIDs []string
}

// SetWishes gives the students real preferences. A student without any asks for nobody.
func (c *Cohort) SetWishes(wishes []Wish) error {
	index := c.Index()
	c.Wishes = make([][]Teacher, len(c.Students))
	for _, wish := range wishes {
		s := index.Student(wish.StudentID)
		if s == Nobody {
			return selection.Refusef("the choices name student %q, who is not in the cohort or has no access code", wish.StudentID)
		}
		for _, id := range wish.TeacherIDs {
			if index.Teacher(id) == Nobody {
				return selection.Refusef("student %q chose teacher %q, who is not in the cohort", wish.StudentID, id)
			}
			c.Wishes[s] = append(c.Wishes[s], index.Teacher(id))
		}
	}
	return nil
}

// Eligible reports whether the teacher takes the student's major.
func (c *Cohort) Eligible(s Student, t Teacher) bool {
	majors := c.Teachers[t].Majors
	return len(majors) == 0 || selection.Teacher{Majors: majors}.Takes(c.Majors[c.Students[s]])
}

// Sort orders people by ID, so that a seed draws the same plan however a database lists them.
func (c *Cohort) Sort() {
	slices.Sort(c.Students)
	c.Students = slices.Compact(c.Students)
	slices.SortFunc(c.Teachers, func(a, b TeacherInfo) int { return cmp.Compare(a.ID, b.ID) })
}

// Restrict returns the people of a recorded run as this cohort has them, so that its plans can be sent again.
func (c *Cohort) Restrict(recorded *Cohort) (*Cohort, error) {
	index := c.Index()
	for _, id := range recorded.Students {
		if index.Student(id) == Nobody {
			return nil, selection.Refusef("the history's student %q is not in the target or has no code; replay it with --env instead", id)
		}
	}
	restricted := &Cohort{Students: recorded.Students, Majors: c.Majors, Foreign: c.Foreign}
	for _, info := range recorded.Teachers {
		t := index.Teacher(info.ID)
		if t == Nobody {
			return nil, selection.Refusef("the history's teacher %q is not in the target; replay it with --env instead", info.ID)
		}
		restricted.Teachers = append(restricted.Teachers, c.Teachers[t])
	}
	return restricted, nil
}
