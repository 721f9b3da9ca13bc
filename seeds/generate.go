// Package seeds invents the people and topics of a rehearsal.
package seeds

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// Spec is the size of an invented cohort. The same Spec gives the same people.
type Spec struct {
	Teachers, Students int
	Capacity           int
	// Topics is how many there are in all, and Types how many of the package's Types the students have.
	Topics, Types int
	Seed          int64
}

// stream is separate for each thing that is invented, so that more students do not mean other teachers.
func (s Spec) stream(n uint64) *rand.Rand { return rand.New(rand.NewPCG(uint64(s.Seed), n)) }

// Generate invents teachers, who each take every major, and students.
func Generate(spec Spec) ([]selection.Teacher, []selection.Student) {
	teachers, students := inventTeachers(spec.stream(1), spec), inventStudents(spec.stream(2), spec.Students)
	inventTypes(spec, teachers, students)
	return teachers, students
}

func inventTeachers(random *rand.Rand, spec Spec) []selection.Teacher {
	const firstHired, hiringYears = 1996, 28
	teachers := make([]selection.Teacher, spec.Teachers)
	for i := range teachers {
		department := pick(random, departments)
		areas := make([]string, 1+random.IntN(3))
		for n, index := range random.Perm(len(department.areas))[:len(areas)] {
			areas[n] = department.areas[index]
		}
		teachers[i] = selection.Teacher{
			ID:         selection.TeacherID(fmt.Sprintf("%d%04d", firstHired+i*hiringYears/len(teachers), i+1)),
			Name:       inventName(random, teacherNames),
			Department: department.name,
			Areas:      strings.Join(areas, "、"),
			Capacity:   spec.Capacity,
			Remain:     spec.Capacity,
		}
	}
	return teachers
}

// inventStudents numbers students as registries do: year, major, serial.
func inventStudents(random *rand.Rand, count int) []selection.Student {
	const enrolled = 2023
	sizes := make([]int, len(majors))
	for range count {
		sizes[favourFirst(random, len(majors))]++
	}
	students := make([]selection.Student, 0, count)
	for major, size := range sizes {
		for serial := range size {
			grade := math.Round(100*min(max(3.1+0.42*random.NormFloat64(), 1.5), 4)) / 100
			students = append(students, selection.Student{
				ID:    selection.StudentID(fmt.Sprintf("%d%02d%04d", enrolled, major+1, serial+1)),
				Name:  inventName(random, studentNames),
				Major: majors[major],
				Grade: &grade,
			})
		}
	}
	return students
}

// inventName takes both characters of a given name from one style.
func inventName(random *rand.Rand, styles []nameStyle) string {
	surname, style := surnames[favourFirst(random, len(surnames))], pick(random, styles)
	last := pick(random, style.last)
	if first := pick(random, style.first); first != last && random.IntN(5) > 0 {
		return surname + string(first) + string(last)
	}
	return surname + string(last)
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// favourFirst draws an index below n, the low ones more often.
func favourFirst(random *rand.Rand, n int) int {
	return int(float64(n) * math.Pow(random.Float64(), 1.8))
}
