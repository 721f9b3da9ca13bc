package seeds

import (
	"fmt"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// Topics and quotas add up to more than their teacher's seats while each is
// fewer, so that any of the three limits can be the one that a student meets.
const (
	topicsPercent = 130
	quotasPercent = 120
)

const (
	withoutQuotasEvery = 4 // teachers
	oneTypeEvery       = 7 // topics
)

// Types are the types of student that can be invented, the commonest first.
var Types = []string{"专硕", "学硕", "留学生"}

var titleForms = []string{"%s系统的设计与实现", "%s关键技术研究", "%s方法的比较与改进", "%s实验平台的开发", "%s在智慧校园中的应用"}

// share is one of n equal parts of a percentage of capacity, rounded up.
func share(capacity, percent, n int) int {
	return min(capacity, (capacity*percent+100*n-1)/(100*n))
}

func inventTypes(spec Spec, teachers []selection.Teacher, students []selection.Student) {
	if spec.Types == 0 {
		return
	}
	random := spec.stream(3)
	for i := range students {
		students[i].Type = Types[favourFirst(random, spec.Types)]
	}
	seats := share(spec.Capacity, quotasPercent, spec.Types)
	for i := range teachers {
		if (i+1)%withoutQuotasEvery == 0 {
			continue
		}
		for _, name := range Types[:spec.Types] {
			teachers[i].Quotas = append(teachers[i].Quotas, selection.Quota{Type: name, Capacity: seats, Remain: seats})
		}
	}
}

// Topics invents approved topics, shared evenly among the teachers whom Generate gave for spec.
func Topics(spec Spec, teachers []selection.Teacher) []selection.Topic {
	random := spec.stream(4)
	topics := make([]selection.Topic, 0, spec.Topics)
	for i, teacher := range teachers {
		areas, firstForm := strings.Split(teacher.Areas, "、"), random.IntN(len(titleForms))
		own := (spec.Topics + len(teachers) - 1 - i) / len(teachers)
		for n := range own {
			seats := share(teacher.Capacity, topicsPercent, own)
			topic := selection.Topic{
				ID: selection.TopicID(fmt.Sprintf("P%04d", len(topics)+1)), Teacher: teacher.ID,
				Title:  fmt.Sprintf(titleForms[(firstForm+n)%len(titleForms)], pick(random, areas)),
				Status: selection.TopicApproved, Capacity: seats, Remain: seats,
			}
			if spec.Types > 1 && (len(topics)+1)%oneTypeEvery == 0 {
				topic.Types = []string{pick(random, Types[:spec.Types])}
			}
			topics = append(topics, topic)
		}
	}
	return topics
}
