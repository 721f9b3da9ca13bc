package query

import (
	"context"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
)

// OfferDetails is all that students may read of a teacher and, if it has an ID, of one of their topics.
// Only Quotas has counts that may be shown.
type OfferDetails struct {
	Found   bool
	Teacher selection.Teacher
	Profile selection.Profile
	Quotas  []api.Quota
	Topic   selection.Topic
}

// OfferDetails finds neither a teacher who was removed nor a topic that is not approved.
func (r *Reader) OfferDetails(ctx context.Context, choice selection.Choice) (d OfferDetails, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) error {
		teacher, found, err := snap.Teacher(choice.Teacher)
		if err != nil || !found || teacher.Removed {
			return err
		}
		var topic selection.Topic
		if choice.Topic != "" {
			if topic, _, err = snap.Topic(choice.Topic); err != nil || topic.Choice() != choice || topic.Status != selection.TopicApproved {
				return err
			}
		}
		d = OfferDetails{Found: true, Teacher: teacher, Quotas: quotasOf(teacher, snap.Cohort.Round), Topic: topic}
		d.Profile, err = snap.Profile(teacher.ID)
		return err
	})
	return d, err
}

// Statement is what a student has written to teachers.
func (r *Reader) Statement(ctx context.Context, student selection.StudentID) (statement string, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		statement, err = snap.Statement(student)
		return err
	})
	return statement, err
}
