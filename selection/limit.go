package selection

// Limit is one bound on seats, with its counter.
type Limit struct {
	Capacity int
	// Remain is signed, as it is stored.
	Remain int
}

// Free is the seats that can be given where the records count held. It trusts the lower
// of the counter and that count, so that drift cannot oversubscribe.
func (l Limit) Free(held int) int { return max(min(l.Remain, l.Capacity-held), 0) }

// Limit is the bound on all the teacher's seats.
func (t Teacher) Limit() Limit { return Limit{Capacity: t.Capacity, Remain: t.Remain} }
