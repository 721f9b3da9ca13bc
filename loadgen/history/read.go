package history

// A Flaw is what is wrong with the answer to a read, whatever the state of the cohort.
type Flaw uint8

// The flaws.
const (
	NoFlaw Flaw = iota
	// Unreadable is a success that is not what the route sends.
	Unreadable
	// SomeoneElse is a `me` of another person.
	SomeoneElse
	// Incomplete is a list that lacks a teacher or a topic, or has one twice.
	Incomplete
)

var flawNames = []string{"", "unreadable", "someone_else", "incomplete"}

func (f Flaw) String() string { return flawNames[f] }

// ParseFlaw returns the flaw with this name.
func ParseFlaw(name string) (Flaw, error) {
	return parse[Flaw](flawNames, name, "unknown flaw %q")
}

// A Listing is the seats that a list showed, for the cohort's teachers or topics in their order.
type Listing struct {
	Capacity []int32 `json:"capacity"`
	Remain   []int32 `json:"remain"`
}

// ListingOf returns the list that a read of teachers or topics was shown, or nil if none was recorded.
func (s *Storm) ListingOf(r *Request) *Listing {
	if r.Version < 1 || r.Version > int64(len(s.Listings)) {
		return nil
	}
	return &s.Listings[r.Version-1]
}
