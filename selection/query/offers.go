package query

import (
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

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

	teachers    []offeredTeacher // by ID
	teacherAt   map[selection.TeacherID]int
	departments []string
	counts      []store.TopicCount // of topics.texts, one for one
	topics      topicIndex
	versions    map[selection.StudentID]int64 // nil while a version would give a result away
}

// offeredTeacher has the text that a teacher is found by, as written and as Searchable gives it.
type offeredTeacher struct {
	*selection.Teacher
	text, words string
}

// topicIndex is the part of the offers that is long and seldom changes. The maps hold positions in texts.
type topicIndex struct {
	texts     []*topicText
	byID      map[selection.TopicID]int
	byTeacher map[selection.TeacherID][]int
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

func (a Asker) ineligible(teacher *selection.Teacher, topic *selection.Topic) selection.Cause {
	return selection.Record{Major: a.Major, Type: a.Type}.Ineligible(*teacher, topic)
}

// Offers reads the seats anew, and only those texts that previous, which may be nil, lacks or has in an older revision.
func (r *Reader) Offers(ctx context.Context, previous *Offers) (*Offers, error) {
	o := &Offers{ReadAt: r.now()}
	return o, r.store.View(ctx, func(snap *store.Snapshot) (err error) {
		if o.Cohort = snap.Cohort; previous == nil || previous.Cohort.ID != o.Cohort.ID {
			previous = new(Offers)
		}
		if err := o.readTopics(snap, previous); err != nil {
			return err
		}
		if err := o.readTeachers(snap, previous); err != nil {
			return err
		}
		if !o.Cohort.Round.HidesResults() {
			o.versions, err = snap.MovedRecordVersions()
		}
		return err
	})
}

func (o *Offers) readTopics(snap *store.Snapshot, previous *Offers) (err error) {
	round := o.Cohort.Round
	// Before the first round, students look through the topics if there are any.
	if !round.ByTopic && round.ID != 0 {
		return nil
	}
	if o.counts, err = snap.OfferedTopicCounts(); err != nil {
		return err
	}
	o.ByTopic = round.ByTopic || len(o.counts) > 0
	if slices.EqualFunc(o.counts, previous.counts, sameText) {
		o.topics = previous.topics
		return nil
	}
	texts, err := currentTexts(snap, o.counts, previous.counts, previous.topics.texts, newTopicText)
	if err != nil {
		return err
	}
	o.topics = topicIndex{texts, make(map[selection.TopicID]int, len(texts)), map[selection.TeacherID][]int{}}
	for i, text := range texts {
		o.topics.byID[text.ID], o.topics.byTeacher[text.Teacher] = i, append(o.topics.byTeacher[text.Teacher], i)
	}
	return nil
}

func (o *Offers) readTeachers(snap *store.Snapshot, previous *Offers) error {
	teachers, err := snap.Teachers()
	teachers = withoutRemoved(teachers)
	o.teachers, o.teacherAt = make([]offeredTeacher, len(teachers)), make(map[selection.TeacherID]int, len(teachers))
	departments := map[string]bool{}
	for i, t := range teachers {
		offered := offeredTeacher{Teacher: &teachers[i], text: string(t.ID) + " " + t.Name + " " + t.Department}
		if !o.ByTopic {
			offered.text += " " + t.Areas
		}
		if at, known := previous.teacherAt[t.ID]; known && previous.teachers[at].text == offered.text {
			offered.words = previous.teachers[at].words
		} else {
			offered.words = Searchable(offered.text)
		}
		o.teachers[i], o.teacherAt[t.ID] = offered, i
		if t.Department != "" && (!o.ByTopic || len(o.topics.byTeacher[t.ID]) > 0) {
			departments[t.Department] = true
		}
	}
	o.departments = slices.Collect(maps.Keys(departments))
	collate.New(language.Chinese).SortStrings(o.departments)
	return err
}

// Version is that of a student's record, or 0 if it has never moved or they may not know it.
func (o *Offers) Version(student selection.StudentID) int64 { return o.versions[student] }

// noTopic is the position of the topic of an offer that has none.
const noTopic = -1

// Seats is those of the teacher or topic with an ID.
func (o *Offers) Seats(id string, asker Asker) OfferSeats {
	teacher, topic := selection.TeacherID(id), noTopic
	if at, known := o.topics.byID[selection.TopicID(id)]; known {
		teacher, topic = o.topics.texts[at].Teacher, at
	}
	at, known := o.teacherAt[teacher]
	if !known || o.ByTopic && topic == noTopic {
		return OfferSeats{Barred: selection.CauseUnknown}
	}
	return o.offer(o.teachers[at].Teacher, topic, asker).Seats
}

// Offer is a teacher or one of their topics. Only Seats has counts that may be shown.
type Offer struct {
	Teacher *selection.Teacher
	Topic   *selection.Topic
	Seats   OfferSeats
}

func (o *Offers) offer(teacher *selection.Teacher, topic int, asker Asker) Offer {
	count := func(limit selection.Limit) *LimitSeats {
		return &LimitSeats{max(o.Cohort.Round.RemainShown(limit), 0), limit.Capacity}
	}
	offer := Offer{Teacher: teacher, Seats: OfferSeats{Teacher: count(teacher.Limit())}}
	if quota, ok := teacher.Quota(asker.Type); ok {
		offer.Seats.Quota = count(quota.Limit(teacher.ID))
	}
	if topic != noTopic {
		offer.Topic, offer.Seats.Topic = &o.topics.texts[topic].Topic, count(o.counts[topic].Limit)
	}
	offer.Seats.Barred = asker.ineligible(teacher, offer.Topic)
	return offer
}
