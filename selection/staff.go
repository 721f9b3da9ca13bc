package selection

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// StaffMember is one of the office's named accounts.
type StaffMember struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// CampusID is the only number under which campus sign-on reaches the account. It may be empty.
	CampusID string `json:"campus_id"`
	Removed  bool   `json:"-"` // the row stays so that the log has a name
}

// MaxNameLength is the longest name of a member of staff, or title of a cohort, in characters.
const MaxNameLength = 200

// ValidName reports whether a name or title can be stored, and shown on one line.
func ValidName(name string) bool {
	return name != "" && utf8.ValidString(name) && utf8.RuneCountInString(name) <= MaxNameLength && !strings.ContainsFunc(name, unicode.IsControl)
}

// NewStaffMember checks an ID and a name as they were typed.
func NewStaffMember(id, name string) (StaffMember, error) {
	m := StaffMember{ID: strings.TrimSpace(id), Name: strings.TrimSpace(name)}
	// Without a colon it cannot pass for a system user, and without a space or comma it can stand in a list.
	unfit := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_@", r)
	}
	switch {
	case !ValidID(m.ID) || strings.ContainsFunc(m.ID, unfit):
		return m, Refusef("a staff ID has 1 to %d letters, digits, dots, hyphens, underscores or @ signs", MaxIDLength)
	case !ValidName(m.Name):
		return m, Refusef("give the person's name, as one line of at most %d characters", MaxNameLength)
	}
	return m, nil
}

// Actor is the member's account.
func (m StaffMember) Actor() Actor { return Actor{Role: RoleOffice, ID: m.ID} }

// systemUserPrefix keeps the operating system's users apart from staff IDs.
const systemUserPrefix = "os:"

// SystemUser is the office as one of the operating system's users, who runs a command.
func SystemUser(name string) Actor {
	id := []rune(systemUserPrefix + name)
	return Actor{Role: RoleOffice, ID: string(id[:min(len(id), MaxIDLength)])}
}

// SystemUserName is the name that SystemUser was given, if it made the actor.
func (a Actor) SystemUserName() (name string, ok bool) {
	return strings.CutPrefix(a.ID, systemUserPrefix)
}
