package selection

import "slices"

// TopicID names a thesis topic, compared byte for byte.
type TopicID string

// Choice is what a student asks for, lists or is barred from: a teacher and,
// in a round by topic, one of that teacher's topics.
type Choice struct {
	Teacher TeacherID `json:"teacher_id,omitempty"`
	Topic   TopicID   `json:"topic_id,omitempty"`
}

// IsZero reports whether nothing is chosen.
func (c Choice) IsZero() bool { return c == Choice{} }

// String is the ID by which a student names the choice.
func (c Choice) String() string {
	if c.Topic != "" {
		return string(c.Topic)
	}
	return string(c.Teacher)
}

// Covers reports whether other is c or, where c is a teacher alone, one of their topics.
func (c Choice) Covers(other Choice) bool {
	return c.Teacher == other.Teacher && (c.Topic == "" || c.Topic == other.Topic)
}

// ChoicesOf is a list of teachers without topics.
func ChoicesOf(teachers ...TeacherID) []Choice {
	choices := slices.Grow([]Choice(nil), len(teachers))
	for _, id := range teachers {
		choices = append(choices, Choice{Teacher: id})
	}
	return choices
}

// TeachersOf is the teacher of each choice, in order.
func TeachersOf(choices []Choice) []TeacherID {
	teachers := slices.Grow([]TeacherID(nil), len(choices))
	for _, choice := range choices {
		teachers = append(teachers, choice.Teacher)
	}
	return teachers
}

// TopicsOf is the topics that choices name, in order.
func TopicsOf(choices []Choice) (topics []TopicID) {
	for _, choice := range choices {
		if choice.Topic != "" {
			topics = append(topics, choice.Topic)
		}
	}
	return topics
}

// without copies a list, less what drop picks. An empty list is nil, as it is when read.
func without[List ~[]T, T any](list List, drop func(T) bool) List {
	if list = slices.DeleteFunc(slices.Clone(list), drop); len(list) == 0 {
		return nil
	}
	return list
}
