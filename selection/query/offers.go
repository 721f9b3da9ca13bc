package query

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Offers is what students can choose, teachers or topics, with the seats that they may know of.
// One reading serves every open page.
type Offers struct {
	Cohort  selection.Cohort
	ByTopic bool
	// ReadAt is no later than anything here was true.
	ReadAt time.Time

	teachers    map[selection.TeacherID]*selection.Teacher
	topicLimits map[selection.TopicID]selection.Limit
	versions    map[selection.StudentID]int64 // nil while a version would give a result away
	texts       *offerTexts
}

// LimitSeats is a limit's free seats, and all its seats.
type LimitSeats [2]int

// OfferSeats is the limits that bind one student's seat on an offer, or why they may not ask for it.
type OfferSeats struct {
	Teacher *LimitSeats     `json:"teacher,omitempty"`
	Quota   *LimitSeats     `json:"quota,omitempty"`
	Topic   *LimitSeats     `json:"topic,omitempty"`
	Barred  selection.Cause `json:"barred,omitempty"`
}

// Available reports whether the student could be given a seat.
func (s OfferSeats) Available() bool {
	free := func(count *LimitSeats) bool { return count == nil || count[0] > 0 }
	return s.Barred == "" && free(s.Teacher) && free(s.Quota) && free(s.Topic)
}

// Asker is what decides which offers and seats are open to a student.
type Asker struct {
	Major string `json:"major"`
	Type  string `json:"type"`
}

// Offers reads the seats anew. It keeps the texts of previous, which may be nil, while they are recent.
func (r *Reader) Offers(ctx context.Context, previous *Offers) (*Offers, error) {
	o := &Offers{ReadAt: r.now()}
	return o, r.store.View(ctx, func(snap *store.Snapshot) error {
		o.Cohort = snap.Cohort
		teachers, err := o.readSeats(snap)
		if err != nil {
			return err
		}
		if previous != nil && previous.texts.stillDescribe(o) {
			o.texts = previous.texts
			return nil
		}
		o.texts, err = readOfferTexts(snap, o, teachers)
		return err
	})
}

func (o *Offers) readSeats(snap *store.Snapshot) (teachers []selection.Teacher, err error) {
	if teachers, err = snap.Teachers(); err != nil {
		return nil, err
	}
	teachers = withoutRemoved(teachers)
	o.teachers = make(map[selection.TeacherID]*selection.Teacher, len(teachers))
	for i := range teachers {
		o.teachers[teachers[i].ID] = &teachers[i]
	}
	round := o.Cohort.Round
	// Before the first round, students look through the topics if there are any.
	if round.ByTopic || round.ID == 0 {
		if o.topicLimits, err = snap.ApprovedTopicLimits(); err != nil {
			return nil, err
		}
		o.ByTopic = round.ByTopic || len(o.topicLimits) > 0
	}
	if !round.HidesResults() {
		o.versions, err = snap.RecordVersions()
	}
	return teachers, err
}

// Version is that of a student's record, or 0 while they may not know it.
func (o *Offers) Version(student selection.StudentID) int64 { return o.versions[student] }

// Seats is those of the teacher or topic with an ID.
func (o *Offers) Seats(id string, asker Asker) OfferSeats {
	i, ok := o.texts.position[id]
	if !ok {
		return OfferSeats{Barred: selection.CauseUnknown}
	}
	return o.seatsOf(&o.texts.offers[i], asker)
}

func (o *Offers) seatsOf(offer *offerText, asker Asker) OfferSeats {
	count := func(limit selection.Limit) *LimitSeats {
		return &LimitSeats{max(o.Cohort.Round.RemainShown(limit), 0), limit.Capacity}
	}
	teacher := o.teachers[offer.teacher]
	seats := OfferSeats{Teacher: count(teacher.Limit()), Barred: selection.Record{Major: asker.Major, Type: asker.Type}.Ineligible(*teacher, offer.topic)}
	if quota, ok := teacher.Quota(asker.Type); ok {
		seats.Quota = count(quota.Limit(teacher.ID))
	}
	if offer.topic != nil {
		seats.Topic = count(o.topicLimits[offer.topic.ID])
	}
	return seats
}
