package site

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// What a teacher writes takes no seat, and so no token: sending it twice leaves the same.

// edit runs beside decisions, under the teacher's own lock.
func (s *Site) edit(ctx context.Context, id selection.TeacherID, change func(*store.Tx, selection.Teacher) error) error {
	return s.Store.UpdateShared(ctx, func(tx *store.Tx) error {
		teacher, err := tx.LockTeacher(id)
		if err != nil {
			return err
		}
		return change(tx, teacher)
	})
}

func teachersNote(teacher selection.TeacherID, action selection.Action) *selection.Command {
	return &selection.Command{Action: action, Actor: selection.Actor{Role: selection.RoleTeacher, ID: string(teacher)}, At: time.Now(), Teacher: teacher}
}

// SaveProfile changes the parts of a teacher's profile that edit gives.
func (s *Site) SaveProfile(ctx context.Context, id selection.TeacherID, edit api.ProfileEdit) error {
	return s.edit(ctx, id, func(tx *store.Tx, teacher selection.Teacher) error {
		old, err := tx.Profile(id)
		if err != nil {
			return err
		}
		areas, profile, err := selection.CheckProfile(*cmp.Or(edit.Areas, &teacher.Areas),
			selection.Profile{Introduction: *cmp.Or(edit.Introduction, &old.Introduction), Link: *cmp.Or(edit.Link, &old.Link)})
		if err == nil && edit.Areas != nil && *edit.Areas != teacher.Areas {
			err = tx.SetOwnAreas(id, areas)
		}
		if err != nil {
			return err
		}
		return tx.SetProfile(id, profile)
	})
}

// ProposeTopic sends a new topic, or a change to one, for review. A draft that says
// what its approved topic says takes back the change that waits.
func (s *Site) ProposeTopic(ctx context.Context, teacher selection.TeacherID, proposal api.Proposal) (saved api.ReviewedTopic, err error) {
	if proposal.TopicDraft, err = proposal.Check(); err != nil {
		return saved, err
	}
	err = s.edit(ctx, teacher, func(tx *store.Tx, _ selection.Teacher) error {
		id, err := propose(tx, teacher, proposal)
		if err != nil {
			return err
		}
		own, err := query.LoadReviewedTopics(tx.Snapshot, teacher)
		saved = query.Keyed(own, func(t api.ReviewedTopic) selection.TopicID { return t.ID })[id]
		return err
	})
	return saved, err
}

func propose(tx *store.Tx, teacher selection.TeacherID, p api.Proposal) (id selection.TopicID, err error) {
	own, err := query.LoadReviewedTopics(tx.Snapshot, teacher)
	if err != nil {
		return "", err
	}
	waits := func(t api.ReviewedTopic) bool { return t.Waits() && t.Proposal.Equal(p.TopicDraft) }
	offered := func(t api.ReviewedTopic) bool { return t.Status == selection.TopicApproved && t.Equal(p.TopicDraft) }
	// A new topic that is sent again, after a lost reply, is found by what it says.
	i := slices.IndexFunc(own, func(t api.ReviewedTopic) bool { return t.ID == p.Topic || (p.Topic == "" && (waits(t) || offered(t))) })
	switch {
	case i < 0 && p.Topic != "":
		return "", office.NoOwnTopic(p.Topic)
	case i < 0:
		id, err = addProposedTopic(tx, teacher, p.Capacity)
	case p.Topic == "" || waits(own[i]):
		return own[i].ID, nil
	case offered(own[i]):
		return p.Topic, tx.DeleteProposals(p.Topic)
	case p.Capacity < own[i].Held():
		return "", selection.Refusef("The capacity of %s cannot be %d: students hold %d of its seats.", query.TopicName{ID: p.Topic, Title: own[i].Title}.Label(), p.Capacity, own[i].Held())
	default:
		id, err = p.Topic, reopenReview(tx, p.Topic)
	}
	if err == nil {
		err = tx.SaveProposal(selection.Proposal{Topic: id, TopicDraft: p.TopicDraft})
	}
	if err != nil {
		return "", err
	}
	note := teachersNote(teacher, selection.ProposeTopic)
	note.Topic, note.Facts.Value = id, &selection.Change[string]{To: p.Title}
	return id, tx.PutOnRecord(note)
}

func addProposedTopic(tx *store.Tx, teacher selection.TeacherID, capacity int) (selection.TopicID, error) {
	own, err := tx.TopicsOf(teacher)
	if err != nil {
		return "", err
	} else if len(own) >= selection.MaxTopicsPerTeacher {
		return "", selection.Refusef("You have %d topics, counting withdrawn ones, and can add no more. Edit one of them, or ask the office.", len(own))
	}
	for n := len(own) + 1; ; n++ {
		id := selection.ProposedTopicID(teacher, n)
		if _, taken, err := tx.Topic(id); err != nil {
			return "", err
		} else if !taken {
			return id, tx.AddTopics([]selection.Topic{{ID: id, Teacher: teacher, Status: selection.TopicProposed, Capacity: capacity}})
		}
	}
}

func reopenReview(tx *store.Tx, id selection.TopicID) error {
	topic, _, err := tx.Topic(id)
	if err != nil || topic.Status != selection.TopicDeclined {
		return err
	}
	topic.Status = selection.TopicProposed
	return tx.UpdateTopics([]selection.Topic{topic})
}

// WithdrawTopic takes a teacher's own topic off the list, unless a student holds it.
func (s *Site) WithdrawTopic(ctx context.Context, teacher selection.TeacherID, topic selection.TopicID) error {
	_, err := s.Office.As(selection.TopicOwner).Do(ctx, office.WithdrawTopic{Topic: topic, Owner: teacher}, "")
	return err
}

// SaveRanking replaces a teacher's order of the students who listed them.
func (s *Site) SaveRanking(ctx context.Context, teacher selection.TeacherID, edit api.RankingEdit) error {
	// The lists are read before the teacher's lock is taken, since that takes a while and they can no longer change.
	candidates, err := s.Query.Ranking(ctx, teacher)
	if err != nil {
		return err
	}
	listed := map[selection.StudentID]bool{}
	for _, candidate := range candidates.Students {
		listed[candidate.ID] = true
	}
	return s.edit(ctx, teacher, func(tx *store.Tx, _ selection.Teacher) error {
		round := tx.Cohort.Round
		if edit.Round != "" && edit.Round != round.Name {
			return selection.Refusef("The ranking was not saved: another round has begun.")
		} else if err := round.CheckRanking(edit.Students, listed, time.Now()); err != nil {
			return err
		}
		if old, err := tx.RankingOf(teacher); err != nil || slices.Equal(old, edit.Students) {
			return err
		}
		if err := tx.SaveRankings(store.Rankings{teacher: edit.Students}); err != nil {
			return err
		}
		return tx.PutOnRecord(teachersNote(teacher, selection.RankStudents))
	})
}
