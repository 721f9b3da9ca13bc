package selection

import "slices"

// MaxCapacity is the most seats that one limit can have.
const MaxCapacity = 1_000_000

// Seat is what one student takes up: a place with a teacher, perhaps on a topic, as a type of student.
type Seat struct {
	Choice
	Type string
}

// LimitKind says which of a seat's limits is meant.
type LimitKind string

// The kinds of limit.
const (
	TeacherLimit LimitKind = "teacher"
	QuotaLimit   LimitKind = "quota"
	TopicLimit   LimitKind = "topic"
)

// LimitID names a teacher's capacity or, with a Topic or a Type, one of their topics or quotas.
type LimitID struct {
	Teacher TeacherID
	Topic   TopicID
	Type    string // as TypeKey gives it
}

// Kind says which limit is named.
func (id LimitID) Kind() LimitKind {
	switch {
	case id.Topic != "":
		return TopicLimit
	case id.Type != "":
		return QuotaLimit
	}
	return TeacherLimit
}

// Limit is one bound on seats, with its counter.
type Limit struct {
	LimitID
	Capacity int
	// Remain is signed, as it is stored.
	Remain      int
	OpeningHeld int // seats held when the current round was created
}

// Free is the seats that can be given where the records count held. It trusts the lower
// of the counter and that count, so that drift cannot oversubscribe.
func (l Limit) Free(held int) int { return max(min(l.Remain, l.Capacity-held), 0) }

// Quota is a teacher's seats for one type of student. A teacher's quotas are stored as JSON, under these names.
type Quota struct {
	Type        string `json:"type"` // never empty
	Capacity    int    `json:"capacity"`
	Remain      int    `json:"remain"`
	OpeningHeld int    `json:"opening_held,omitempty"`
	CapacitySet bool   `json:"capacity_set,omitempty"` // the office set the capacity as an exception
}

// Limit is the bound on all the teacher's seats.
func (t Teacher) Limit() Limit {
	return Limit{LimitID{Teacher: t.ID}, t.Capacity, t.Remain, t.OpeningHeld}
}

// Limit is the bound on the topic's seats.
func (t Topic) Limit() Limit {
	return Limit{LimitID{Teacher: t.Teacher, Topic: t.ID}, t.Capacity, t.Remain, t.OpeningHeld}
}

// Limit is the bound that the quota puts on its teacher's seats.
func (q Quota) Limit(teacher TeacherID) Limit {
	return Limit{LimitID{Teacher: teacher, Type: TypeKey(q.Type)}, q.Capacity, q.Remain, q.OpeningHeld}
}

// Quota finds the teacher's quota for a type of student. A type without one is bound only by the capacity.
func (t Teacher) Quota(studentType string) (Quota, bool) {
	if i := t.quotaIndex(studentType); i >= 0 {
		return t.Quotas[i], true
	}
	return Quota{}, false
}

func (t Teacher) quotaIndex(studentType string) int {
	i := slices.IndexFunc(t.Quotas, func(q Quota) bool { return q.Type == studentType })
	if i >= 0 || len(t.Quotas) == 0 {
		return i
	}
	key := TypeKey(studentType)
	return slices.IndexFunc(t.Quotas, func(q Quota) bool { return TypeKey(q.Type) == key })
}

// Limits lists all that bind a seat with the teacher, the widest first. topic is nil for a seat without one.
func (t Teacher) Limits(topic *Topic, studentType string) []Limit {
	limits := []Limit{t.Limit()}
	if quota, ok := t.Quota(studentType); ok {
		limits = append(limits, quota.Limit(t.ID))
	}
	if topic != nil {
		limits = append(limits, topic.Limit())
	}
	return limits
}

// FullLimit is the widest limit whose counter leaves no seat for a type of student, or else empty.
func (t Teacher) FullLimit(topic *Topic, studentType string) LimitKind {
	for _, limit := range t.Limits(topic, studentType) {
		if limit.Remain <= 0 {
			return limit.Kind()
		}
	}
	return ""
}

// Tally counts seats under every limit that could bind them.
type Tally map[LimitID]int

// Add counts n more of seat. The zero seat counts nowhere.
func (t Tally) Add(seat Seat, n int) {
	if seat.Teacher == "" {
		return
	}
	t[LimitID{Teacher: seat.Teacher}] += n
	if seat.Topic != "" {
		t[LimitID{Teacher: seat.Teacher, Topic: seat.Topic}] += n
	}
	if key := TypeKey(seat.Type); key != "" {
		t[LimitID{Teacher: seat.Teacher, Type: key}] += n
	}
}

// Of is all the seats counted with a teacher.
func (t Tally) Of(teacher TeacherID) int { return t[LimitID{Teacher: teacher}] }

// Free is the seats that a limit can still give, where t counts those held.
func (t Tally) Free(l Limit) int { return l.Free(t[l.LimitID]) }
