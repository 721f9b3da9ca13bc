package office

import (
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// ApproveTopics shows students what teachers have proposed for some topics, or for all that wait.
type ApproveTopics struct {
	Topics []selection.TopicID
	All    bool
}

func (step ApproveTopics) plan(d *draft) error {
	reviewed, stored, err := d.underReview(step.Topics, step.All)
	if err != nil {
		return err
	}
	var adopted []selection.Topic
	var ids []selection.TopicID
	for _, t := range reviewed {
		topic, proposed := stored[t.ID], t.Proposal.TopicDraft
		if proposed.Capacity < t.Held() {
			return selection.Refusef("the topic %s is to have %d seats, but students hold %d: decline the edit, or unassign someone first", topicLabel(t), proposed.Capacity, t.Held())
		}
		if t.Held() > 0 {
			d.warn("the topic %s is held by %s, who chose it as it was", topicLabel(t), query.StudentCount(t.Held()))
		}
		adopted, ids = append(adopted, topic.Adopt(proposed)), append(ids, t.ID)
		d.noteReview(selection.ApproveTopic, t, "")
		if proposed.Capacity != topic.Capacity {
			resize := d.command(selection.SetCapacity, "")
			resize.Teacher, resize.Topic, resize.Capacity = t.Teacher, t.ID, proposed.Capacity
		}
	}
	d.writes = append(d.writes,
		func(tx *store.Tx) error { return tx.UpdateTopics(adopted) },
		func(tx *store.Tx) error { return tx.DeleteProposals(ids...) })
	if d.round.Running() && !d.round.ByTopic {
		d.warn("this round is by teacher, so students can choose topics only in a later one")
	}
	d.Question = selection.Textf("Approve %s?", topicsNamed(reviewed))
	d.Done = selection.Textf("Approved %s.", topicsNamed(reviewed))
	return nil
}

// DeclineTopics sends proposals back to their teachers, who read the reason. An approved topic stays as it was.
type DeclineTopics struct {
	Topics []selection.TopicID
	Reason string
}

func (step DeclineTopics) plan(d *draft) (err error) {
	reason := strings.TrimSpace(step.Reason)
	if reason != "" {
		if reason, err = selection.CheckReason(reason); err != nil {
			return err
		}
	}
	reviewed, stored, err := d.underReview(step.Topics, false)
	if err != nil {
		return err
	}
	var declined []selection.Topic
	for _, t := range reviewed {
		if t.Proposal.Declined {
			return selection.Refusef("the proposal for the topic %s was declined already", topicLabel(t))
		}
		proposal := selection.Proposal{Topic: t.ID, TopicDraft: t.Proposal.TopicDraft, Declined: true, Reason: reason}
		d.writes = append(d.writes, func(tx *store.Tx) error { return tx.SaveProposal(proposal) })
		if topic := stored[t.ID]; topic.Status == selection.TopicProposed {
			topic.Status = selection.TopicDeclined
			declined = append(declined, topic)
		}
		d.noteReview(selection.DeclineTopic, t, reason)
	}
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.UpdateTopics(declined) })
	d.Question = selection.Textf("Decline what was proposed for %s?", topicsNamed(reviewed))
	d.Done = selection.Textf("Declined what was proposed for %s.", topicsNamed(reviewed))
	return nil
}

// underReview finds the named topics, which must each have a proposal, or else all that wait.
func (d *draft) underReview(ids []selection.TopicID, all bool) (found []api.ReviewedTopic, stored map[selection.TopicID]selection.Topic, err error) {
	if all == (len(ids) > 0) {
		return nil, nil, selection.Refusef("name at least one topic, or else approve all that wait; see %s", selection.NextListTopics)
	}
	if ids, err = d.storedTopicIDs(ids); err != nil {
		return nil, nil, err
	}
	if found, stored, err = query.LoadUnderReview(d.snap, ids); err != nil {
		return nil, nil, err
	}
	if all && len(found) == 0 {
		return nil, nil, selection.Refusef("no topic waits for review")
	}
	byID := query.Keyed(found, func(t api.ReviewedTopic) selection.TopicID { return t.ID })
	for _, id := range ids {
		if t, known := byID[id]; !known {
			return nil, nil, noTopic(id)
		} else if t.Proposal == nil {
			return nil, nil, selection.Refusef("nothing waits for review in the topic %s (%s)", topicLabel(t), query.TopicStanding(t))
		}
	}
	return found, stored, nil
}

// noteReview shows a proposal in full, and puts the answer to it on record.
func (d *draft) noteReview(action selection.Action, t api.ReviewedTopic, reason string) {
	p := *t.Proposal
	d.Proposals = append(d.Proposals, p)
	d.detail("%s, by %s. %s", query.TopicName{ID: t.ID, Title: p.Title}.Label(), query.Person{ID: string(t.Teacher), Name: t.TeacherName}.Label(), query.DraftTerms(p.TopicDraft))
	if p.Description != "" {
		d.detail("%s", p.Description)
	}
	note := d.command(action, reason)
	note.Teacher, note.Topic, note.Facts.Value = t.Teacher, t.ID, &selection.Change[string]{To: p.Title}
}

func topicLabel(t api.ReviewedTopic) string { return query.TopicName{ID: t.ID, Title: t.Title}.Label() }

func topicsNamed(topics []api.ReviewedTopic) selection.Text {
	if len(topics) == 1 {
		return selection.Textf("the topic %s", query.TopicName{ID: topics[0].ID, Title: topics[0].Proposal.Title}.Label())
	}
	return selection.Textf("these %d topics", len(topics))
}
