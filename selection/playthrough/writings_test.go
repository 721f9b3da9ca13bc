package playthrough

import (
	"cmp"
	"fmt"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/office"
)

var writingSteps = []step{
	{"propose topic", "", weights{3, 2, 4}, func(g *game) move {
		teacher := g.teacher()
		proposal := api.Proposal{TopicDraft: selection.TopicDraft{Title: fmt.Sprint("Idea ", len(g.past)), Capacity: 1 + g.IntN(2)}}
		if g.oneIn(2) {
			proposal.Topic = g.topicOf(teacher)
		}
		return move{text: fmt.Sprintf("by %s: %+v", teacher, proposal), do: func(w *world) result {
			_, err := w.site.ProposeTopic(w.t.Context(), teacher, proposal)
			return w.judge(err)
		}}
	}},
	{"approve topics", "", weights{2, 2, 2}, func(*game) move { return takes(office.ApproveTopics{All: true}) }},
	{"decline topic", "", weights{2, 2, 3}, func(g *game) move {
		topic := g.topic(func(t selection.Topic) bool { return t.Status == selection.TopicProposed })
		return takes(office.DeclineTopics{Topics: []selection.TopicID{topic.ID}, Reason: "too wide"})
	}},
	{"withdraw topic", "", weights{2, 3, 1}, func(g *game) move {
		teacher := g.teacher()
		return takes(pick(g, office.WithdrawTopic{Topic: g.topicOf(teacher), Reason: reason}, office.WithdrawTopic{Topic: g.topicOf(teacher), Owner: teacher}))
	}},
	{"statement", "", weights{1, 1, 1}, func(g *game) move {
		id, text := g.record(anyone).Student, pick(g, "", "I like it.")
		return move{text: fmt.Sprintf("by %s: %q", id, text), byStudent: true, about: id, do: func(w *world) result {
			return w.judge(w.site.SaveStatement(w.t.Context(), id, text))
		}}
	}},
	{"rank students", selection.Ranked, weights{0, 3, 0}, func(g *game) move {
		r := g.record(func(r selection.Record) bool { return len(r.Choices) > 0 })
		teacher, ranking := cmp.Or(pick(g, r.Choices...).Teacher, g.teacher()), api.RankingEdit{Students: []selection.StudentID{r.Student}}
		return move{text: fmt.Sprintf("by %s: %s", teacher, r.Student), secret: true, do: func(w *world) result {
			return w.judge(w.site.SaveRanking(w.t.Context(), teacher, ranking))
		}}
	}},
}
