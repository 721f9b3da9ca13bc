package selection

import "encoding/json"

// What the office changes about a person, where that can decide a seat or who may ask for one.
// These are only put on record: they move nobody.
const (
	AmendGrade  Action = "grade"
	AmendMajor  Action = "major"
	AmendMajors Action = "majors" // those that a teacher takes
	ReplaceCode Action = "code"   // has no values, since a code is secret
)

// Amends reports whether the action puts a change to a person on record.
func (a Action) Amends() bool {
	return a == AmendGrade || a == AmendMajor || a == AmendMajors || a == ReplaceCode
}

// Amendment is one field of a person, before and after. An empty value was not given.
type Amendment struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Detail is the amendment as the journal keeps it.
func (a Amendment) Detail() string {
	if a == (Amendment{}) {
		return ""
	}
	detail, _ := json.Marshal(a) // strings always encode
	return string(detail)
}

// Amendment reads what Amendment.Detail wrote, and reports whether the entry has that.
func (e *Entry) Amendment() (a Amendment, ok bool) {
	ok = e.Action.Amends() && json.Unmarshal([]byte(e.Detail), &a) == nil
	return a, ok
}
