package seeds

import (
	"reflect"
	"testing"

	"github.com/duoselect/duoselect/selection"
)

func TestEachLimitIsTighterThanItsTeacherAndTogetherTheyAreLooser(t *testing.T) {
	spec := Spec{Teachers: 30, Students: 200, Capacity: 17, Topics: 100, Types: 2}
	teachers, _ := Generate(spec)
	topics := Topics(spec, teachers)
	onTopics, ids := map[selection.TeacherID]int{}, map[selection.TopicID]bool{}
	for _, topic := range topics {
		onTopics[topic.Teacher] += topic.Capacity
		if ids[topic.ID] = true; topic.Capacity >= spec.Capacity || topic.Title == "" {
			t.Errorf("%+v", topic)
		}
	}
	withQuotas := 0
	for _, teacher := range teachers {
		if onTopics[teacher.ID] <= spec.Capacity {
			t.Errorf("%s has %d seats on topics", teacher.ID, onTopics[teacher.ID])
		}
		if len(teacher.Quotas) == 2 && teacher.Quotas[0].Capacity == 11 && teacher.Quotas[1].Capacity == 11 {
			withQuotas++
		}
	}
	if len(topics) != 100 || len(ids) != 100 || withQuotas != 23 {
		t.Errorf("%d topics with %d IDs, and %d teachers with quotas", len(topics), len(ids), withQuotas)
	}
}

func TestTypesChangeNothingElseAboutStudents(t *testing.T) {
	spec := Spec{Teachers: 3, Students: 200, Capacity: 5}
	_, plain := Generate(spec)
	spec.Types = len(Types)
	_, typed := Generate(spec)
	seen := map[string]bool{}
	for i := range typed {
		seen[typed[i].Type], typed[i].Type = true, ""
	}
	if !reflect.DeepEqual(plain, typed) || len(seen) != len(Types) || seen[""] {
		t.Errorf("the students differ, or have the types %v", seen)
	}
}
