package playthrough

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/testenv/must"
)

// These read through the functions that the API and the pages use.

// seenByAll is what every student can read.
func (w *world) seenByAll() string {
	teachers, err := w.reader.Teachers(w.t.Context())
	must.Succeed(w.t, err)
	topics, err := w.reader.Topics(w.t.Context(), query.TopicList{})
	must.Succeed(w.t, err)
	round := topics.Cohort.Round
	return w.asJSON(round.Phase(w.now), round.Pass(), round.PassSince(), teachers.Whole.Teachers, teachers.Seats.Remain, topics.Topics)
}

// seenBy is what one student can read of themselves.
func (w *world) seenBy(id selection.StudentID) string {
	me, err := w.reader.Me(w.t.Context(), selection.Actor{Role: selection.RoleStudent, ID: string(id)})
	must.Succeed(w.t, err)
	standing := w.standing(id)
	return w.asJSON(me.Shown(standing.Cohort.Round, w.now)) + w.story(standing)
}

// story is all that a student's pages tell them.
func (w *world) story(s query.StudentStanding) string {
	var story strings.Builder
	history := w.ownHistory(s.Student.ID)
	fmt.Fprintln(&story, s.Record.State, s.Record.Choice(), s.Record.Choices, s.Record.RejectedBy.Choices(), s.Chose, s.News.String())
	fmt.Fprintln(&story, history.Outcome, history.Standing.String())
	for _, event := range history.Events {
		fmt.Fprintln(&story, w.asJSON(event), event.What.String())
	}
	return story.String()
}

func (w *world) asJSON(values ...any) string {
	text, err := json.Marshal(values)
	must.Succeed(w.t, err)
	return string(text)
}

func (w *world) standing(id selection.StudentID) query.StudentStanding {
	standing, err := w.reader.StudentStanding(w.t.Context(), id)
	must.Succeed(w.t, err)
	return standing
}

func (w *world) ownHistory(id selection.StudentID) query.History {
	history, err := w.reader.OwnHistory(w.t.Context(), id, 1)
	must.Succeed(w.t, err)
	return history
}

func (g *game) wantNothingLearnt() {
	switch {
	case g.twin == nil:
	case g.sealed():
		g.wantAlike("everyone", g.real.seenByAll(), g.twin.seenByAll())
		for _, id := range g.students() {
			g.wantAlike(id, g.real.seenBy(id), g.twin.seenBy(id))
		}
	case g.Round.Status == selection.Cancelled:
		g.wantCancelledResultsKeptBack()
		fallthrough
	default:
		g.twin = nil
	}
}

func (g *game) wantAlike(reader selection.StudentID, seen, blind string) {
	if seen != blind {
		g.t.Fatalf("%s reads\n%s\nand without results would read\n%s", reader, seen, blind)
	}
}

// wantCancelledResultsKeptBack checks that a round that ends unpublished keeps its results.
// The office's exceptions outlive it, so their students are told of those, and of nothing else.
func (g *game) wantCancelledResultsKeptBack() {
	for _, id := range g.students() {
		standing := g.real.standing(id)
		if !g.excepted[id] {
			g.wantAlike(id, g.real.story(standing), g.twin.story(g.twin.standing(id)))
		} else if fault := g.faultInStory(standing); fault != "" {
			g.t.Fatalf("after a cancelled round, student %s %s:\n%s", id, fault, g.real.story(standing))
		}
	}
}

func (g *game) faultInStory(s query.StudentStanding) string {
	results := []selection.Action{selection.Confirm, selection.Reject, selection.Undo, selection.Lift, selection.Advance, selection.SitOut, selection.Place}
	// seat is the teacher whom the student has been told that they have.
	seat := g.seatedBefore[s.Student.ID]
	left := seat
	for _, event := range g.real.ownHistory(s.Student.ID).Events {
		switch {
		case event.Round != g.Round.Name || event.Code != selection.OK || event.At.Before(g.forked):
		case slices.Contains(results, event.Action):
			return "reads a result"
		case event.Action == selection.Assign || event.Action == selection.Swap:
			left, seat = seat, event.Teacher
		case event.Action == selection.Unassign && event.Teacher != seat:
			return "reads of a seat that was never published"
		case event.Action == selection.Unassign:
			seat = ""
		}
	}
	if left == "" && strings.Contains(s.News.String(), "moved you from") {
		return "is told of a seat that was never published"
	}
	if seat != s.Record.Seat() && !g.wasRemoved[s.Student.ID] {
		return "is not told what became of their seat"
	}
	return ""
}
