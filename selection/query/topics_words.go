package query

import (
	"cmp"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

// TopicStanding words where a topic is in the review.
func TopicStanding(t api.ReviewedTopic) selection.Text {
	switch approved := t.Status == selection.TopicApproved; {
	case approved && t.Waits():
		return selection.Textf("Approved; an edit waits")
	case approved && t.Proposal != nil:
		return selection.Textf("Approved; an edit was declined")
	case approved:
		return selection.Textf("Approved ## a topic")
	case t.Waits() || t.Status == selection.TopicProposed:
		return selection.Textf("Waits for review")
	case t.Proposal != nil || t.Status == selection.TopicDeclined:
		return selection.Textf("Declined ## a topic")
	}
	return selection.Textf("Withdrawn ## a topic")
}

// DraftTerms words a draft's seats, and whom it is open to.
func DraftTerms(d selection.TopicDraft) selection.Text {
	orAll := func(names []string) selection.Text {
		if len(names) == 0 {
			return selection.Textf("all ## majors or types")
		}
		return selection.Verbatim(strings.Join(names, "、"))
	}
	return selection.Textf("Seats: %d · Majors: %s · Types: %s", d.Capacity, orAll(d.Majors), orAll(d.Types))
}

// reviewWords tells a step in a topic's review, or a teacher's ranking. It is zero for any other entry.
func (n *narrator) reviewWords(e selection.Entry) (text selection.Text) {
	title := cmp.Or(e.Facts.Value, &selection.Change[string]{To: n.topics[e.Topic].Title}).To
	teacher, topic := n.teacher(e.Teacher), TopicName{e.Topic, title}.Label()
	switch {
	case e.Action == selection.ProposeTopic:
		return selection.Textf("%s sent the topic %s for review.", teacher, topic)
	case e.Action == selection.RankStudents:
		return selection.Textf("%s saved their ranking of students.", teacher)
	case e.Action == selection.WithdrawTopic && e.Actor == selection.TopicOwner && e.Code == selection.OK:
		return selection.Textf("%s withdrew their topic %s.", teacher, topic)
	case e.Action == selection.WithdrawTopic && e.Actor == selection.TopicOwner:
		return selection.Textf("%s tried to withdraw their topic %s, which students hold.", teacher, topic)
	case e.Action == selection.ApproveTopic:
		return selection.Textf("The office approved the topic %s of %s.", topic, teacher)
	case e.Action == selection.DeclineTopic:
		text = selection.Textf("The office declined the proposal for the topic %s of %s.", topic, teacher)
		if e.Reason != "" {
			text = selection.Textf("%s %s ## two sentences", text, selection.Textf("(%s)", e.Reason))
		}
	}
	return text
}
