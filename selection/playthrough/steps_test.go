package playthrough

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

// A step is one kind of thing that someone can do. A refusal is as legal as a success.
type step struct {
	name    string
	mode    selection.Mode // if set, it is rare in other modes; Rush stands for Apply too
	weights weights
	draw    func(*game) move
}

// weights say how often a step is drawn in an open round, in a closed one, and at other times.
type weights struct{ open, closed, between int }

// A move is a step with its details drawn. It is played in several worlds, so do draws nothing.
type move struct {
	text      string
	do        func(*world) result
	byStudent bool
	// secret moves decide results, which students must not notice while a round is sealed.
	secret bool
	about  selection.StudentID // whose seat an exception changes, or who asks
	// excepts has all whom an exception concerns, and removes a student who leaves.
	excepts []selection.StudentID
	removes selection.StudentID
	// resizes is set where a secret move changes capacities, which are public.
	resizes bool
}

var roundSteps = []step{
	{"select", selection.Rush, weights{50, 2, 1}, func(g *game) move {
		return g.asks(g.record(unseated), on(selection.Select, g.choiceOf(g.teacher())))
	}},
	{"select with backups", selection.Rush, weights{16, 0, 0}, func(g *game) move {
		r := g.record(unseated)
		wishes := g.choicesOf(g.list(r))
		cmd := on(selection.Select, wishes[0])
		cmd.Backups = wishes[1:]
		return g.asks(r, cmd)
	}},
	{"switch", selection.Rush, weights{16, 1, 1}, func(g *game) move {
		r := g.record(waiting)
		cmd, from := on(selection.Switch, g.choiceOf(g.teacher())), cmp.Or(r.Choice(), g.choiceOf(g.teacher()))
		cmd.From, cmd.FromTopic = from.Teacher, from.Topic
		return g.asks(r, cmd)
	}},
	{"withdraw", "", weights{6, 2, 1}, func(g *game) move {
		r := g.record(waiting)
		return g.asks(r, on(selection.Withdraw, cmp.Or(pick(g, r.Choices...), r.Choice(), g.choiceOf(g.teacher()))))
	}},
	{"choices", selection.Ranked, weights{80, 2, 1}, func(g *game) move {
		r := g.record(unseated)
		return g.asks(r, selection.Command{Action: selection.Choose, Choices: g.choicesOf(g.list(r))})
	}},
	{"resend", "", weights{2, 2, 1}, (*game).resend},

	{"confirm", "", weights{12, 20, 1}, func(g *game) move { return g.answers(selection.Confirm) }},
	{"reject", "", weights{12, 20, 1}, func(g *game) move { return g.answers(selection.Reject) }},
	{"undo", "", weights{12, 14, 1}, func(g *game) move {
		r := g.record(func(r selection.Record) bool { return rejected(r) || r.State == selection.Confirmed })
		cmd := storetest.ByTeacher(selection.Undo, cmp.Or(pick(g, r.RejectedBy...).Teacher, r.Teacher, g.teacher()), r.Student)
		cmd.Token = g.token()
		return move{text: fmt.Sprint("by ", cmd.Teacher, ": ", r.Student), secret: true, about: r.Student, do: func(w *world) result { return w.decide(*cmd) }}
	}},

	{"round create", "", weights{1, 1, 70}, func(g *game) move {
		round := office.CreateRound{
			Name: fmt.Sprint("round ", g.Round.ID+1), Mode: pick(g, selection.Rush, selection.Apply, selection.Ranked, selection.Ranked, selection.Ranked),
			By: pick(g, "teacher", "topic"), HideGrades: g.oneIn(2),
			Opens: g.in(pick(g, 0, 0, 2*time.Second)), Closes: g.in(time.Hour),
		}
		if round.Mode == selection.Ranked {
			round.MinChoices = pick(g, 0, 0, 2)
		}
		if round.Mode == selection.Ranked && round.By == "topic" {
			round.MaxPerTeacher = pick(g, 0, 1, 2)
		}
		return takes(round)
	}},
	{"round edit", "", weights{2, 3, 1}, func(g *game) move {
		return takes(pick(g, office.EditRound{Closes: g.in(time.Hour)}, office.EditRound{Closes: g.in(time.Hour)},
			office.EditRound{Closes: g.in(-3 * time.Second)}, office.EditRound{Opens: g.in(3 * time.Second)}, office.EditRound{MaxChoices: 2 + g.IntN(3)}))
	}},
	{"deadline passes", "", weights{5, 0, 0}, func(g *game) move {
		g.now = g.Round.Closes
		return move{do: func(*world) result { return result{done: true} }}
	}},
	{"round close", "", weights{5, 1, 1}, func(*game) move { return takes(office.CloseRound{}) }},
	{"round advance", selection.Ranked, weights{1, 10, 1}, func(*game) move { return takes(office.AdvanceRound{}) }},
	{"place", "", weights{1, 5, 1}, func(g *game) move {
		method := pick(g, selection.FromStable, selection.FromOptimal)
		return secretly(office.PlaceStudents{Method: method, Fill: g.oneIn(3), LotterySeed: 1 + g.Int64N(99)}, "")
	}},
	{"round publish", "", weights{1, 4, 1}, func(*game) move { return takes(office.PublishRound{}) }},
	{"round cancel", "", weights{1, 4, 1}, func(*game) move { return takes(office.CancelRound{Reason: "wrong date"}) }},
	{"rehearsal reset", "", weights{0, 1, 3}, func(g *game) move {
		mode, by := pick(g, selection.Rush, selection.Apply, selection.Ranked), pick(g, "teacher", "topic")
		return move{text: string(mode) + " by " + by, do: func(w *world) result {
			return w.judge(w.office.ResetRehearsal(w.t.Context(), selection.Round{Mode: mode, Opens: w.now, Closes: w.now.Add(time.Hour)}, by))
		}}
	}},
}

var steps = slices.Concat(roundSteps, exceptionSteps, importSteps, writingSteps)

func stepNames() (names []string) {
	for _, s := range steps {
		names = append(names, s.name)
	}
	return names
}

func (g *game) in(wait time.Duration) string { return g.now.Add(wait).Format(time.RFC3339) }

func on(action selection.Action, choice selection.Choice) selection.Command {
	return selection.Command{Action: action, Teacher: choice.Teacher, Topic: choice.Topic}
}

// asks is a student's request, which now and then guesses at their version.
func (g *game) asks(r selection.Record, cmd selection.Command) move {
	cmd.Actor, cmd.Students = selection.Actor{Role: selection.RoleStudent, ID: string(r.Student)}, []selection.StudentID{r.Student}
	if cmd.Token = g.token(); g.oneIn(4) {
		cmd.Versions = []int64{r.Version - g.Int64N(2)}
	}
	text := fmt.Sprint("by ", r.Student, ": ", cmd.Left(), " ", cmd.Choice(), cmd.Choices, cmd.Backups)
	return move{text: text, byStudent: true, about: r.Student, do: func(w *world) result { return w.decide(cmd) }}
}

// resend is an earlier request, with its token, of a student who can still sign in.
func (g *game) resend() move {
	earlier := slices.DeleteFunc(slices.Clone(g.past), func(t turn) bool { return !t.byStudent || !slices.Contains(g.students(), t.about) })
	if len(earlier) == 0 {
		return noMove
	}
	return pick(g, earlier...).move
}

// answers is a teacher's decision on one student, or on all who wait with them.
func (g *game) answers(action selection.Action) move {
	r := g.record(waiting)
	cmd := storetest.ByTeacher(action, cmp.Or(r.Teacher, g.teacher()), r.Student)
	if cmd.Token = g.token(); g.oneIn(4) {
		for _, other := range g.Records {
			if other.Student != r.Student && other.Teacher == cmd.Teacher && waiting(other) {
				cmd.Students = append(cmd.Students, other.Student)
			}
		}
	}
	return move{text: fmt.Sprint("by ", cmd.Teacher, ": ", cmd.Students), secret: true, do: func(w *world) result { return w.decide(*cmd) }}
}

// takes is the office's step as a page takes it, with the stamp of its preview.
func takes(s office.Step) move {
	return move{text: fmt.Sprintf("%+v", s), do: func(w *world) result {
		preview, _ := w.office.Preview(w.t.Context(), s) // Do refuses the same, and journals that
		_, err := w.office.Do(w.t.Context(), s, preview.Stamp)
		return w.judge(err)
	}}
}

func secretly(s office.Step, about selection.StudentID) move {
	m := takes(s)
	m.secret, m.about = true, about
	return m
}

// noMove is a step that has nothing to act on.
var noMove = move{do: func(*world) result { return result{} }}
