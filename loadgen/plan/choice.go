package plan

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// A TopicInfo is an approved topic and its seats.
type TopicInfo struct {
	ID       string   `json:"id"`
	Teacher  Teacher  `json:"teacher"`
	Capacity int      `json:"capacity"`
	Majors   []string `json:"majors,omitempty"`
	Types    []string `json:"types,omitempty"`
}

// A Quota is a teacher's seats for one type of student.
type Quota struct {
	Type     string `json:"type"`
	Capacity int    `json:"capacity"`
}

// TopicAt is the choice of Topics[i].
func (c *Cohort) TopicAt(i int) Choice { return Choice(len(c.Teachers) + i) }

// Topic returns the topic that is chosen, or nil for a teacher or Nobody.
func (c *Cohort) Topic(choice Choice) *TopicInfo {
	if i := int(choice) - len(c.Teachers); i >= 0 && len(c.Topics) > 0 {
		return &c.Topics[i]
	}
	return nil
}

// TopicID returns the ID of the topic that is chosen, or "".
func (c *Cohort) TopicID(choice Choice) string {
	if topic := c.Topic(choice); topic != nil {
		return topic.ID
	}
	return ""
}

// TeacherOf returns the teacher who is chosen, or whose topic is.
func (c *Cohort) TeacherOf(choice Choice) Teacher {
	if topic := c.Topic(choice); topic != nil {
		return topic.Teacher
	}
	return choice
}

// ChoiceID is the ID by which a student names the choice.
func (c *Cohort) ChoiceID(choice Choice) string {
	if topic := c.Topic(choice); topic != nil {
		return topic.ID
	}
	return c.TeacherID(choice)
}

// Choice returns the teacher or, given a topic's ID, that topic of theirs. Otherwise it is Nobody.
func (x Index) Choice(teacherID, topicID string) Choice {
	if topicID == "" {
		return x.Teacher(teacherID)
	}
	if topic, ok := x.topics[topicID]; ok && topic.teacherID == teacherID {
		return topic.choice
	}
	return Nobody
}

type indexedTopic struct {
	choice    Choice
	teacherID string
}

// Eligible reports whether the choice is open to the student's major and type.
func (c *Cohort) Eligible(s Student, choice Choice) bool {
	open := func(list []string, byStudent map[string]string) bool {
		return len(list) == 0 || indexOfName(list, byStudent[c.Students[s]], func(name string) string { return name }) >= 0
	}
	topic := c.Topic(choice)
	return open(c.Teachers[c.TeacherOf(choice)].Majors, c.Majors) &&
		(topic == nil || open(topic.Majors, c.Majors) && open(topic.Types, c.Types))
}

// QuotaFor returns the position of the teacher's quota for the student's type, or -1.
func (c *Cohort) QuotaFor(s Student, t Teacher) int {
	if len(c.Teachers[t].Quotas) == 0 {
		return -1
	}
	return indexOfName(c.Teachers[t].Quotas, c.Types[c.Students[s]], func(q Quota) string { return q.Type })
}

// indexOfName finds a major or type, however it is spelt.
func indexOfName[T any](list []T, name string, nameOf func(T) string) int {
	if i := slices.IndexFunc(list, func(item T) bool { return nameOf(item) == name }); i >= 0 {
		return i
	}
	key := selection.MajorKey(name)
	return slices.IndexFunc(list, func(item T) bool { return selection.MajorKey(nameOf(item)) == key })
}

// Validate refuses a cohort, read from a file, whose topics have no teacher.
func (c *Cohort) Validate() error {
	for _, topic := range c.Topics {
		if topic.Teacher < 0 || int(topic.Teacher) >= len(c.Teachers) {
			return selection.Refusef("topic %q has no teacher in the cohort", topic.ID)
		}
	}
	return nil
}
