package roster

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// Fresh is what a first import would store.
type Fresh struct {
	Teachers []selection.Teacher // with their quotas
	Students []selection.Student
	Topics   []selection.Topic
}

// FreshCohort checks a roster as a first import does, for a caller that stores it itself.
func FreshCohort(roster Roster) (Fresh, error) {
	merge, err := mergeRoster(query.Enrolled{}, roster, false)
	_, students := roster.People()
	return Fresh{query.SortedByID(merge.after.Teachers), students, query.SortedByID(merge.after.Topics)}, err
}
