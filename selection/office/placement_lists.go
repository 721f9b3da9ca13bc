package office

import (
	"maps"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/place"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

// rankings is those on file, overlaid with those given.
func (p PlaceStudents) rankings(d *draft, people query.Enrolled) (store.Rankings, error) {
	given := len(p.Rankings.Rankings) > 0 || len(p.Rankings.Problems) > 0
	if p.Method != selection.FromStable {
		if given {
			return nil, selection.Refusef("teachers' rankings play no part in the optimal method: leave them out, or use stable")
		}
		return nil, nil
	}
	rankings, err := d.snap.Rankings()
	if err != nil || !given {
		return rankings, err
	}
	if d.round.Mode != selection.Ranked {
		return nil, selection.Refusef("only a ranked round has lists for teachers' rankings to decide: leave them out")
	}
	changed, notes, err := roster.MergeRankings(people, rankings, p.Rankings)
	for _, note := range notes {
		d.warn("%s", note)
	}
	maps.Copy(rankings, changed)
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.SaveRankings(changed) })
	return rankings, err
}

// listOf is a student's list. An application that is still open counts as a list of one.
func listOf(record selection.Record) []selection.Choice {
	if len(record.Choices) == 0 && record.Teacher != "" {
		return []selection.Choice{record.Choice()}
	}
	return record.Choices
}

// addLists gives each student their whole list, less what the rules bar. A choice that was only
// struck by a pass counts again.
func addLists(v query.Vacancies, people query.Enrolled, round selection.Round, rankings store.Rankings) {
	type pair struct {
		teacher selection.TeacherID
		student selection.StudentID
	}
	standing := map[pair]int{}
	for teacher, students := range rankings {
		for i, student := range students {
			standing[pair{teacher, student}] = i + 1
		}
	}
	offers, covered := indexOffers(v)
	for s := range v.Students {
		student := &v.Students[s]
		record := people.Records[selection.StudentID(student.ID)]
		student.Incomplete = round.Incomplete(record)
		for i, choice := range listOf(record) {
			offer, ok := offers[choice]
			var topic *selection.Topic
			if ok && round.ByTopic {
				topic = &v.OfferedTopics[offer.Topic]
			}
			if ok && record.Ineligible(v.Offered[offer.Teacher], topic) == "" {
				offer.Rank, offer.Standing = i+1, standing[pair{choice.Teacher, record.Student}]
				student.Choices = append(student.Choices, offer)
			}
		}
		for _, rejection := range record.RejectedBy {
			student.Barred = append(student.Barred, covered[rejection.Choice]...)
		}
	}
}

// indexOffers finds each choice in the problem, and all in it that a rejection of a choice covers.
func indexOffers(v query.Vacancies) (offers map[selection.Choice]place.Choice, covered map[selection.Choice][]int) {
	offers, covered = map[selection.Choice]place.Choice{}, map[selection.Choice][]int{}
	for t, teacher := range v.Offered {
		if choice := (selection.Choice{Teacher: teacher.ID}); v.Topics == nil {
			offers[choice], covered[choice] = place.Choice{Teacher: t}, []int{t}
		}
	}
	for i, topic := range v.OfferedTopics {
		choice, teacher := topic.Choice(), selection.Choice{Teacher: topic.Teacher}
		offers[choice] = place.Choice{Teacher: v.Topics[i].Teacher, Topic: i}
		covered[choice], covered[teacher] = []int{i}, append(covered[teacher], i)
	}
	return offers, covered
}

func whyLeft(record selection.Record, student place.Student, chose bool) selection.Cause {
	switch {
	case len(student.Choices) > 0 && student.Incomplete:
		return selection.CauseIncomplete
	case len(student.Choices) > 0:
		return selection.CauseChoicesFull
	case len(listOf(record)) > 0:
		return selection.CauseChoicesBarred
	case query.OutcomeOf(record, chose) == query.NeverChose:
		return selection.CauseNeverChose
	}
	return selection.CauseLostEarlier
}
