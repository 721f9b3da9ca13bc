package query

import (
	"context"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
)

// ReviewedTopics lists by ID one teacher's topics or, for an empty ID, those of all who were not removed.
func (r *Reader) ReviewedTopics(ctx context.Context, teacher selection.TeacherID) (topics []api.ReviewedTopic, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		if teacher != "" {
			who, _, err := FindPerson(snap, selection.RoleTeacher, string(teacher))
			if teacher = selection.TeacherID(who.ID); err != nil {
				return err
			}
		}
		topics, err = LoadReviewedTopics(snap, teacher)
		return err
	})
	return topics, err
}

// LoadReviewedTopics is ReviewedTopics in a snapshot.
func LoadReviewedTopics(snap *store.Snapshot, teacher selection.TeacherID) ([]api.ReviewedTopic, error) {
	topics, teachers, err := topicsWithTeachers(snap, teacher)
	if err != nil {
		return nil, err
	}
	proposals, err := snap.Proposals(teacher)
	return reviewedTopics(topics, teachers, proposals), err
}

// LoadUnderReview is LoadReviewedTopics for the topics with some IDs or, without any, for all that wait.
// stored has them as the database does.
func LoadUnderReview(snap *store.Snapshot, ids []selection.TopicID) (reviewed []api.ReviewedTopic, stored map[selection.TopicID]selection.Topic, err error) {
	proposals, err := snap.Proposals("")
	if err != nil {
		return nil, nil, err
	}
	if len(ids) == 0 {
		for id, proposal := range proposals {
			if !proposal.Declined {
				ids = append(ids, id)
			}
		}
	}
	if stored, err = snap.TopicsByID(selection.ValidIDs(ids)); err != nil {
		return nil, nil, err
	}
	teachers, err := snap.Teachers()
	return reviewedTopics(SortedByID(stored), teachers, proposals), stored, err
}

func reviewedTopics(topics []selection.Topic, teachers []selection.Teacher, proposals map[selection.TopicID]selection.Proposal) []api.ReviewedTopic {
	present := Keyed(withoutRemoved(teachers), func(t selection.Teacher) selection.TeacherID { return t.ID })
	reviewed := make([]api.ReviewedTopic, 0, len(topics))
	for _, topic := range topics {
		owner, ok := present[topic.Teacher]
		t := api.ReviewedTopic{Topic: topicOf(topic), TeacherName: owner.Name, Status: topic.Status}
		if proposal, proposed := proposals[topic.ID]; proposed {
			if t.Proposal = &proposal; topic.Title == "" {
				t.TopicDraft, t.Remain = proposal.TopicDraft, proposal.Capacity
			}
		}
		// A proposal that was withdrawn before any approval leaves no text, and nothing to show.
		if ok && (t.Title != "" || t.Status == selection.TopicApproved) {
			reviewed = append(reviewed, t)
		}
	}
	return reviewed
}

func topicsWithTeachers(snap *store.Snapshot, only selection.TeacherID) (topics []selection.Topic, teachers []selection.Teacher, err error) {
	if only == "" {
		if topics, err = snap.Topics(); err == nil {
			teachers, err = snap.Teachers()
		}
		return topics, teachers, err
	}
	teacher, _, err := snap.Teacher(only)
	if err == nil {
		topics, err = snap.TopicsOf(only)
	}
	return topics, []selection.Teacher{teacher}, err
}

// StudentValues lists the majors and the types that students have.
func (r *Reader) StudentValues(ctx context.Context) (majors, types []string, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		majors, types, err = snap.StudentValues()
		return err
	})
	return majors, types, err
}
