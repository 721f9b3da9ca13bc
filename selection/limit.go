package selection

// LimitKind says which of a seat's limits is meant.
type LimitKind string

// The kinds of limit.
const (
	TeacherLimit LimitKind = "teacher"
)

// LimitID names one limit.
type LimitID struct {
	Kind    LimitKind
	Teacher TeacherID
}

// Limit is one bound on seats, with its counter.
type Limit struct {
	LimitID
	Capacity int
	// Remain is signed, as it is stored.
	Remain      int
	OpeningHeld int // seats held when the current round was created
}

// Limit is the bound on all the teacher's seats.
func (t Teacher) Limit() Limit {
	return Limit{LimitID{Kind: TeacherLimit, Teacher: t.ID}, t.Capacity, t.Remain, t.OpeningHeld}
}

// Free is the seats that can be given where the records count held. It trusts the lower
// of the counter and that count, so that drift cannot oversubscribe.
func (l Limit) Free(held int) int { return max(min(l.Remain, l.Capacity-held), 0) }
