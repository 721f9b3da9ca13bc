package seeds

import (
	"reflect"
	"regexp"
	"testing"
)

func TestGenerateDependsOnlyOnItsSpec(t *testing.T) {
	spec := Spec{Teachers: 30, Students: 200, Capacity: 7, Seed: 5}
	teachers, students := Generate(spec)
	sameTeachers, sameStudents := Generate(spec)
	spec.Seed++
	otherTeachers, otherStudents := Generate(spec)
	if !reflect.DeepEqual(teachers, sameTeachers) || !reflect.DeepEqual(students, sameStudents) {
		t.Error("one seed gave two cohorts")
	}
	if reflect.DeepEqual(teachers, otherTeachers) || reflect.DeepEqual(students, otherStudents) {
		t.Error("two seeds gave one cohort")
	}
}

func TestInventedPeopleAreDistinctAndPlausible(t *testing.T) {
	teachers, students := Generate(Spec{Teachers: 12_000, Students: 100_000, Capacity: 9})
	name, ids := regexp.MustCompile(`^\p{Han}{2,4}$`), map[string]bool{}
	for _, teacher := range teachers {
		ids[string(teacher.ID)] = true
		if !name.MatchString(teacher.Name) || teacher.Capacity != 9 || teacher.Areas == "" || teacher.Majors != nil {
			t.Fatalf("%+v", teacher)
		}
	}
	for _, student := range students {
		ids[string(student.ID)] = true
		if !name.MatchString(student.Name) || student.Major == "" || *student.Grade < 1 || *student.Grade > 4 {
			t.Fatalf("%+v", student)
		}
	}
	if len(ids) != 112_000 {
		t.Errorf("%d distinct IDs", len(ids))
	}
}

func BenchmarkGenerate(b *testing.B) {
	for b.Loop() {
		Generate(Spec{Teachers: 6000, Students: 100_000, Capacity: 17})
	}
}
