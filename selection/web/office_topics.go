package web

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

type topicReviewPage struct {
	topicWords
	Waiting, All listing[api.ReviewedTopic]
}

func (v *visit) topicReview() error {
	type topic = api.ReviewedTopic
	all, err := v.Query.ReviewedTopics(v.ctx, "")
	if err != nil {
		return err
	}
	waiting := slices.DeleteFunc(slices.Clone(all), func(t topic) bool { return !t.Waits() })
	columns := func(draft func(topic) selection.TopicDraft) []column[topic] {
		return []column[topic]{
			text(selection.Textf("Topic ID"), func(t topic) string { return string(t.ID) }),
			text(selection.Textf("Staff number"), func(t topic) string { return string(t.Teacher) }),
			text(selection.Textf("Teacher"), func(t topic) string { return t.TeacherName }),
			text(selection.Textf("Title ## of a topic"), func(t topic) string { return draft(t).Title }),
			text(selection.Textf("Description ## of a topic"), func(t topic) string { return draft(t).Description }),
			count(selection.Textf("Seats ## of a topic"), func(t topic) int { return draft(t).Capacity }),
			text(selection.Textf("Review ## of a topic"), func(t topic) string { return query.TopicStanding(t).In(v.lang) }),
		}
	}
	return render(v, officeScreen("topic review", selection.Textf("Topics ## a page")), topicReviewPage{
		Waiting: listOf(v, "proposals", waiting, columns(func(t topic) selection.TopicDraft { return t.Proposal.TopicDraft })...),
		All:     listOf(v, "topics", all, columns(func(t topic) selection.TopicDraft { return t.TopicDraft })...),
	})
}

func approveTopics(v *visit) (office.Step, error) {
	if v.ticked("all") {
		return office.ApproveTopics{All: true}, nil
	}
	return office.ApproveTopics{Topics: []selection.TopicID{selection.TopicID(v.field("topic"))}}, nil
}

func declineTopic(v *visit) (office.Step, error) {
	return office.DeclineTopics{Topics: []selection.TopicID{selection.TopicID(v.field("topic"))}, Reason: v.field("reason")}, nil
}

func withdrawTopic(v *visit) (office.Step, error) {
	return office.WithdrawTopic{Topic: selection.TopicID(v.field("topic")), Reason: v.field("reason")}, nil
}
