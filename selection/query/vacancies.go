package query

import (
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/place"
)

// Vacancies is the students without a seat and the seats that a round offers, as a problem without lists.
type Vacancies struct {
	place.Problem
	// Offered and OfferedTopics are the teachers and topics of the Problem, in its order.
	Offered       []selection.Teacher
	OfferedTopics []selection.Topic
	// keys has the key of each major and type, and spelling some row's spelling of each key.
	keys, spelling map[string]string
}

// Vacancies finds who has no seat and which seats are free under each limit.
func (e Enrolled) Vacancies(round selection.Round) Vacancies {
	v := Vacancies{keys: map[string]string{}, spelling: map[string]string{}}
	for _, id := range e.StudentIDs() {
		s, known := e.Students[id]
		if !known || s.Removed || e.Records[id].State.HoldsSeat() {
			continue
		}
		student := place.Student{ID: string(id), Major: v.key(s.Major), Type: v.key(s.Type)}
		switch {
		case s.Grade != nil:
			student.Grade, student.HasGrade = *s.Grade, true
		case s.ClassRank > 0:
			student.Grade, student.HasGrade = -float64(s.ClassRank), true // lower is better
		}
		v.Students = append(v.Students, student)
	}
	index := map[selection.TeacherID]int{}
	for _, id := range slices.Sorted(maps.Keys(e.Teachers)) {
		if t := e.Teachers[id]; !t.Removed {
			supply := place.Teacher{Seats: e.Free(t), Majors: v.keysOf(t.Majors), Held: e.Held.Of(id), Minimum: t.Minimum, Quotas: map[string]int{}}
			for _, quota := range t.Quotas {
				supply.Quotas[v.key(quota.Type)] = e.Held.Free(quota.Limit(id))
			}
			index[id], v.Offered, v.Teachers = len(v.Offered), append(v.Offered, t), append(v.Teachers, supply)
		}
	}
	if !round.ByTopic {
		return v
	}
	v.Topics, v.OfferedTopics = make([]place.Topic, 0, len(e.Topics)), make([]selection.Topic, 0, len(e.Topics))
	for _, id := range slices.Sorted(maps.Keys(e.Topics)) {
		topic := e.Topics[id]
		if teacher, present := index[topic.Teacher]; present && topic.Status == selection.TopicApproved {
			v.OfferedTopics = append(v.OfferedTopics, topic)
			v.Topics = append(v.Topics, place.Topic{
				Teacher: teacher, Seats: e.Held.Free(topic.Limit()), Majors: v.keysOf(topic.Majors), Types: v.keysOf(topic.Types),
			})
		}
	}
	return v
}

// key remembers its results, since a few spellings recur on every row.
func (v Vacancies) key(name string) string {
	key, known := v.keys[name]
	if !known {
		key = selection.MajorKey(name)
		if v.keys[name] = key; v.spelling[key] == "" {
			v.spelling[key] = name
		}
	}
	return key
}

func (v Vacancies) keysOf(names []string) (keys []string) {
	for _, name := range names {
		keys = append(keys, v.key(name))
	}
	return keys
}

// Shortages warns where the free seats cannot suffice, overall or within majors and types.
func (v Vacancies) Shortages() (warnings []selection.Text) {
	const mostWarnings = 20
	shortages := place.Shortages(v.Problem)
	for _, short := range shortages[:min(len(shortages), mostWarnings)] {
		warnings = append(warnings, selection.Textf("seats do not suffice %s: %s without a teacher and %s open to them, %d short",
			v.nameGroup(short), StudentCount(short.Students), SeatCount(short.Seats), short.Students-short.Seats))
	}
	if more := len(shortages) - mostWarnings; more > 0 {
		warnings = append(warnings, selection.Textf("seats do not suffice in %d more groups of majors", more))
	}
	return warnings
}

func (v Vacancies) nameGroup(short place.Shortage) selection.Text {
	majors := v.names(short.Majors, "(no major given)", "%[1]s and others, %[2]d majors in all")
	types := v.names(short.Types, "(no type given)", "%[1]s and others, %[2]d types in all")
	switch {
	case len(short.Majors) > 0 && len(short.Types) > 0:
		return selection.Textf("for %s in %s ## types, majors", types, majors)
	case len(short.Majors) > 0:
		return selection.Textf("in %s ## majors", majors)
	case len(short.Types) > 0:
		return selection.Textf("for %s ## types", types)
	}
	return selection.Textf("overall")
}

func (v Vacancies) names(keys []string, blank, andOthers selection.Phrase) selection.Text {
	const mostNames = 8
	var named []selection.Text
	for _, key := range keys[:min(len(keys), mostNames)] {
		name := selection.Verbatim(v.spelling[key])
		if key == "" {
			name = selection.Textf(blank)
		}
		named = append(named, name)
	}
	if len(keys) > mostNames {
		return selection.Textf(andOthers, selection.Listed(named), len(keys))
	}
	return selection.Listed(named)
}
