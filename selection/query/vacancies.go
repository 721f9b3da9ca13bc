package query

import (
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/place"
)

// Vacancies is the students without a seat and the teachers, as a problem without lists.
type Vacancies struct {
	place.Problem
	// Offered is the teachers of the Problem, in its order.
	Offered []selection.Teacher
	// spelling gives back a major as some student's row spells it.
	spelling map[string]string
}

// Vacancies finds who has no seat and which seats are free.
func (e Enrolled) Vacancies() Vacancies {
	v := Vacancies{spelling: map[string]string{}}
	for _, id := range slices.Sorted(maps.Keys(e.Teachers)) {
		if t := e.Teachers[id]; !t.Removed {
			supply := place.Teacher{Seats: e.Free(t)}
			for _, major := range t.Majors {
				supply.Majors = append(supply.Majors, selection.MajorKey(major))
			}
			v.Offered, v.Teachers = append(v.Offered, t), append(v.Teachers, supply)
		}
	}
	keys := map[string]string{}
	for _, id := range e.StudentIDs() {
		s, known := e.Students[id]
		if !known || s.Removed || e.Records[id].State.HoldsSeat() {
			continue
		}
		if _, ok := keys[s.Major]; !ok {
			keys[s.Major] = selection.MajorKey(s.Major)
			v.spelling[keys[s.Major]] = s.Major
		}
		student := place.Student{ID: string(id), Major: keys[s.Major], HasGrade: s.Grade != nil}
		if student.HasGrade {
			student.Grade = *s.Grade
		}
		v.Students = append(v.Students, student)
	}
	return v
}

// Seats counts the free seats.
func (v Vacancies) Seats() (free int) {
	for _, t := range v.Teachers {
		free += t.Seats
	}
	return free
}

// Shortages warns where the free seats cannot suffice, overall or within majors.
func (v Vacancies) Shortages() (warnings []selection.Text) {
	const mostWarnings = 20
	shortages := place.Shortages(v.Problem)
	for _, short := range shortages[:min(len(shortages), mostWarnings)] {
		where := selection.Textf("overall")
		if len(short.Majors) > 0 {
			where = selection.Textf("in %s ## majors", v.nameMajors(short.Majors))
		}
		warnings = append(warnings, selection.Textf("seats do not suffice %s: %s without a teacher and %s open to them, %d short", where, StudentCount(short.Students), SeatCount(short.Seats), short.Students-short.Seats))
	}
	if more := len(shortages) - mostWarnings; more > 0 {
		warnings = append(warnings, selection.Textf("seats do not suffice in %d more groups of majors", more))
	}
	return warnings
}

func (v Vacancies) nameMajors(keys []string) selection.Text {
	const mostNames = 8
	var named []selection.Text
	for _, key := range keys[:min(len(keys), mostNames)] {
		name := selection.Verbatim(v.spelling[key])
		if key == "" {
			name = selection.Textf("(no major given)")
		}
		named = append(named, name)
	}
	names := selection.Listed(named)
	if len(keys) > mostNames {
		return selection.Textf("%[1]s and others, %[2]d majors in all", names, len(keys))
	}
	return names
}
