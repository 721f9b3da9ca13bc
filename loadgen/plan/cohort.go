package plan

import (
	"cmp"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// These are positions in a Cohort. Storms hold millions of them, so they are numbers and not IDs.
type (
	Student int32
	// A Choice is a teacher or, numbered on from the last teacher, a topic.
	Choice int32
	// A Teacher is a choice that is no topic.
	Teacher = Choice
)

// Nobody stands where a request or an answer names no student or teacher.
const Nobody = -1

// A Cohort is the people that a storm may use.
type Cohort struct {
	Students []string      `json:"students"`
	Teachers []TeacherInfo `json:"teachers"`
	Topics   []TopicInfo   `json:"topics,omitempty"`
	// Majors and Types are the students', by ID. Majors are kept only if a teacher or topic is limited to some.
	Majors map[string]string `json:"majors,omitempty"`
	Types  map[string]string `json:"types,omitempty"`
	// Foreign is set when the cohort is another system's.
	Foreign *Foreign `json:"foreign,omitempty"`
	// Wishes are each student's real preferences, best first; nil invents them.
	// Plans repeat them, so they are not kept.
	Wishes [][]Choice `json:"-"`
}

// A TeacherInfo is a teacher and their seats.
type TeacherInfo struct {
	ID       string   `json:"id"`
	Capacity int      `json:"capacity"`
	Majors   []string `json:"majors,omitempty"`
	Quotas   []Quota  `json:"quotas,omitempty"`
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

// TeacherID returns the ID of a teacher or of a topic's teacher, or "" for Nobody.
func (c *Cohort) TeacherID(t Choice) string {
	if t < 0 {
		return ""
	}
	return c.Teachers[c.TeacherOf(t)].ID
}

// An Index finds people by ID.
type Index struct {
	students map[string]Student
	teachers map[string]Teacher
	topics   map[string]indexedTopic
}

// Index indexes the cohort as it is now.
func (c *Cohort) Index() Index {
	x := Index{make(map[string]Student, len(c.Students)), make(map[string]Teacher, len(c.Teachers)), map[string]indexedTopic{}}
	for i, id := range c.Students {
		x.students[id] = Student(i)
	}
	for i, info := range c.Teachers {
		x.teachers[info.ID] = Teacher(i)
	}
	for i, topic := range c.Topics {
		x.topics[topic.ID] = indexedTopic{c.TopicAt(i), c.TeacherID(topic.Teacher)}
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
	StudentID string
	// A wish has one of the two lists.
	TeacherIDs, TopicIDs []string
}

// SetWishes gives the students real preferences. A student without any asks for nobody.
func (c *Cohort) SetWishes(wishes []Wish) error {
	index := c.Index()
	c.Wishes = make([][]Choice, len(c.Students))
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
		for _, id := range wish.TopicIDs {
			topic, known := index.topics[id]
			if !known {
				return selection.Refusef("student %q chose topic %q, which is not among the cohort's approved ones", wish.StudentID, id)
			}
			c.Wishes[s] = append(c.Wishes[s], topic.choice)
		}
	}
	return nil
}

// Sort orders people by ID, so that a seed draws the same plan however a database lists them.
// Topics name their teachers by position, so they are added afterwards.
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
	restricted := &Cohort{Students: recorded.Students, Majors: c.Majors, Types: c.Types, Foreign: c.Foreign}
	for _, info := range recorded.Teachers {
		t := index.Teacher(info.ID)
		if t == Nobody {
			return nil, selection.Refusef("the history's teacher %q is not in the target; replay it with --env instead", info.ID)
		}
		restricted.Teachers = append(restricted.Teachers, c.Teachers[t])
	}
	for _, recordedTopic := range recorded.Topics {
		topic := c.Topic(index.Choice(recorded.TeacherID(recordedTopic.Teacher), recordedTopic.ID))
		if topic == nil {
			return nil, selection.Refusef("the history's topic %q is not in the target; replay it with --env instead", recordedTopic.ID)
		}
		kept := *topic
		kept.Teacher = recordedTopic.Teacher
		restricted.Topics = append(restricted.Topics, kept)
	}
	return restricted, nil
}
