package office

import (
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/place"
)

// vacancies is the students without a seat and the teachers, as a problem without lists.
type vacancies struct {
	place.Problem
	teachers []selection.Teacher
	// spelling gives back a major as some student's row spells it.
	spelling map[string]string
}

func (e enrolled) vacancies() vacancies {
	v := vacancies{spelling: map[string]string{}}
	for _, id := range slices.Sorted(maps.Keys(e.teachers)) {
		if t := e.teachers[id]; !t.Removed {
			supply := place.Teacher{Seats: e.free(t)}
			for _, major := range t.Majors {
				supply.Majors = append(supply.Majors, selection.MajorKey(major))
			}
			v.teachers, v.Teachers = append(v.teachers, t), append(v.Teachers, supply)
		}
	}
	keys := map[string]string{}
	for _, id := range e.studentIDs() {
		s, known := e.students[id]
		if !known || s.Removed || e.records[id].State.HoldsSeat() {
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

func (v vacancies) seats() (free int) {
	for _, t := range v.Teachers {
		free += t.Seats
	}
	return free
}

// shortages warns where the free seats cannot suffice, overall or within majors.
func (v vacancies) shortages() (warnings []selection.Text) {
	const mostWarnings = 20
	shortages := place.Shortages(v.Problem)
	for _, short := range shortages[:min(len(shortages), mostWarnings)] {
		where := selection.Textf("overall")
		if len(short.Majors) > 0 {
			where = selection.Textf("in %s ## majors", v.nameMajors(short.Majors))
		}
		warnings = append(warnings, selection.Textf("seats do not suffice %s: %s without a teacher and %s open to them, %d short", where, studentCount(short.Students), seatCount(short.Seats), short.Students-short.Seats))
	}
	if more := len(shortages) - mostWarnings; more > 0 {
		warnings = append(warnings, selection.Textf("seats do not suffice in %d more groups of majors", more))
	}
	return warnings
}

func (v vacancies) nameMajors(keys []string) selection.Text {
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
