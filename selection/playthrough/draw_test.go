package playthrough

import (
	"cmp"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// pick is the zero value if there is nothing to pick from.
func pick[T any](g *game, from ...T) (picked T) {
	if len(from) > 0 {
		picked = from[g.IntN(len(from))]
	}
	return picked
}

func (g *game) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *game) pickStep() step {
	var bag []step
	for _, s := range steps {
		weight := s.weights.between
		switch g.Round.Phase(g.now) {
		case selection.PhaseOpen:
			weight = s.weights.open
		case selection.PhaseClosed:
			weight = s.weights.closed
		default:
		}
		if s.mode != "" && (s.mode == selection.Ranked) != (g.Round.Mode == selection.Ranked) {
			weight = min(weight, 1)
		}
		if s.name == "confirm" || s.name == "reject" || s.name == "undo" {
			weight = g.answerWeight(weight)
		}
		bag = append(bag, slices.Repeat([]step{s}, weight)...)
	}
	return pick(g, bag...)
}

// answerWeight spares the moves that teachers would waste before a ranked round's deadline.
func (g *game) answerWeight(weight int) int {
	if g.Round.HidesApplicants(g.now) {
		return 1
	}
	return weight
}

// students and teachers are those who can sign in.
func (g *game) students() (ids []selection.StudentID) {
	for _, student := range g.Students {
		if !student.Removed {
			ids = append(ids, student.ID)
		}
	}
	return ids
}

func (g *game) teachers() (ids []selection.TeacherID) {
	for _, teacher := range g.Teachers {
		if !teacher.Removed {
			ids = append(ids, teacher.ID)
		}
	}
	return ids
}

// teacher is now and then one who was removed, as on a page that is out of date.
func (g *game) teacher() selection.TeacherID {
	if present := g.teachers(); len(present) > 0 && !g.oneIn(10) {
		return pick(g, present...)
	}
	return pick(g, g.Teachers...).ID
}

// choiceOf is what a student names to ask for a teacher in this round.
func (g *game) choiceOf(teacher selection.TeacherID) selection.Choice {
	if g.Round.ByTopic {
		return selection.Choice{Teacher: teacher, Topic: cmp.Or(g.topicOf(teacher), "unknown")}
	}
	return selection.Choice{Teacher: teacher}
}

// topicOf is mostly one that is on offer, and empty if the teacher has none.
func (g *game) topicOf(teacher selection.TeacherID) selection.TopicID {
	anyStatus := g.oneIn(10)
	return g.topic(func(t selection.Topic) bool {
		return t.Teacher == teacher && (anyStatus || t.Status == selection.TopicApproved)
	}).ID
}

func (g *game) topic(suits func(selection.Topic) bool) selection.Topic {
	return pick(g, slices.DeleteFunc(slices.Clone(g.Topics), func(t selection.Topic) bool { return !suits(t) })...)
}

func (g *game) studentType() string { return pick(g, "学硕", "专硕") }

func (g *game) choicesOf(teachers []selection.TeacherID) (choices []selection.Choice) {
	for _, teacher := range teachers {
		if g.Round.ByTopic && g.oneIn(5) {
			teacher = teachers[0]
		}
		if choice := g.choiceOf(teacher); !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	return choices
}

// record is mostly that of a student whom the step suits, and otherwise anyone's.
func (g *game) record(suits func(selection.Record) bool) selection.Record {
	present := g.students()
	records := slices.DeleteFunc(slices.Clone(g.Records), func(r selection.Record) bool { return !slices.Contains(present, r.Student) })
	suited := slices.DeleteFunc(slices.Clone(records), func(r selection.Record) bool { return !suits(r) })
	if len(suited) > 0 && !g.oneIn(8) {
		return pick(g, suited...)
	}
	return pick(g, records...)
}

func anyone(selection.Record) bool     { return true }
func seated(r selection.Record) bool   { return r.State.HoldsSeat() }
func unseated(r selection.Record) bool { return !r.State.HoldsSeat() }
func waiting(r selection.Record) bool  { return r.Teacher != "" && r.State != selection.Confirmed }

func rejected(r selection.Record) bool { return len(r.RejectedBy) > 0 }

// list is mostly of teachers whom the student may ask.
func (g *game) list(r selection.Record) (choices []selection.TeacherID) {
	for _, i := range g.Perm(len(g.Teachers)) {
		if teacher := g.Teachers[i]; (!teacher.Removed && r.MayAsk(teacher)) || g.oneIn(15) {
			choices = append(choices, teacher.ID)
		}
	}
	if len(choices) == 0 {
		return []selection.TeacherID{g.teacher()}
	}
	return choices[:min(len(choices), pick(g, 1, 2, 3, 3, 3))]
}

// token is the next move's own.
func (g *game) token() selection.Token {
	n := len(g.past) + 1
	return selection.Token{ID: selection.TokenID{byte(n >> 8), byte(n)}, Expires: g.now.AddDate(0, 0, 1)}
}
