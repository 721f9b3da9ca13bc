package playthrough

import (
	"cmp"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
)

const reason = "agreed"

var exceptionSteps = []step{
	{"assign", "", weights{4, 4, 2}, func(g *game) move { return g.assign(g.teacher(), false) }},
	{"assign --add-seat", "", weights{2, 2, 1}, func(g *game) move { return g.assign(cmp.Or(g.record(seated).Teacher, g.teacher()), true) }},
	{"unassign", "", weights{6, 5, 20}, func(g *game) move {
		id := g.record(seated).Student
		return excepts(office.Unassign{Student: id, Reason: reason}, id)
	}},
	{"unassign --bar", "", weights{2, 2, 2}, func(g *game) move {
		id := g.record(seated).Student
		return excepts(office.Unassign{Student: id, Bar: true, Reason: reason}, id)
	}},
	{"allow", "", weights{2, 3, 2}, func(g *game) move {
		r := g.record(rejected)
		return excepts(office.Allow{Student: r.Student, Teacher: cmp.Or(pick(g, r.RejectedBy...).Teacher, g.teacher()), Reason: reason}, r.Student)
	}},
	{"swap", "", weights{2, 3, 2}, (*game).swap},
	{"capacity", "", weights{2, 2, 2}, func(g *game) move {
		return takes(office.SetCapacity{Teacher: g.teacher(), Capacity: g.IntN(4), Reason: reason})
	}},
	{"capacity --topic", "", weights{1, 1, 1}, func(g *game) move {
		teacher := g.teacher()
		return takes(office.SetCapacity{Teacher: teacher, Topic: g.topicOf(teacher), Capacity: g.IntN(3), Reason: reason})
	}},
	{"capacity --type", "", weights{1, 1, 1}, func(g *game) move {
		return takes(office.SetCapacity{Teacher: g.teacher(), Type: g.studentType(), Capacity: g.IntN(3), Reason: reason})
	}},
	{"remove teacher", "", weights{2, 3, 1}, func(g *game) move { return takes(office.Remove{ID: string(g.teacher()), Reason: "left"}) }},
	{"remove student", "", weights{1, 1, 1}, func(g *game) move {
		if len(g.students()) == 1 {
			return g.importStudent() // someone must be left to play
		}
		id := g.record(anyone).Student
		m := takes(office.Remove{ID: string(id), Reason: "left"})
		m.removes = id
		return m
	}},
	{"restore teacher", "", weights{2, 2, 2}, func(g *game) move {
		i := slices.IndexFunc(g.Teachers, func(t selection.Teacher) bool { return t.Removed })
		return takes(office.Restore{ID: string(g.Teachers[max(i, 0)].ID), Reason: "back"})
	}},
	{"restore student", "", weights{1, 2, 2}, func(g *game) move {
		i := slices.IndexFunc(g.Students, func(s selection.Student) bool { return s.Removed })
		return takes(office.Restore{ID: string(g.Students[max(i, 0)].ID), Reason: "back"})
	}},
}

func excepts(s office.Step, students ...selection.StudentID) move {
	m := secretly(s, students[0])
	m.excepts = students
	return m
}

func (g *game) assign(teacher selection.TeacherID, addSeat bool) move {
	step := office.Assign{Student: g.record(anyone).Student, Teacher: teacher, AddSeat: addSeat, Reason: reason}
	if g.Round.ByTopic != g.oneIn(6) {
		step.Topic = g.topicOf(teacher)
	}
	m := excepts(step, step.Student)
	m.resizes = addSeat
	return m
}

// swap leaves out, while a round is sealed, a pair of whom only one knows of their seat.
// The office would then be telling that one a result on purpose.
func (g *game) swap() move {
	one := g.record(seated)
	other := g.record(func(r selection.Record) bool { return seated(r) && r.Choice() != one.Choice() })
	knows := func(r selection.Record) bool { return seated(r.ShownToStudent(g.Round, g.now)) }
	isNew := func(r selection.Record) bool { return g.seatedBefore[r.Student] == "" && !knows(r) }
	if g.sealed() && (!knows(one) || !knows(other)) && (!isNew(one) || !isNew(other)) {
		return noMove
	}
	return excepts(office.Swap{Student: one.Student, Other: other.Student, Reason: reason}, one.Student, other.Student)
}
