package selection

import "strings"

// StaffMember is one of the office's named accounts.
type StaffMember struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// CampusID is the only number under which campus sign-on reaches the account. It may be empty.
	CampusID string `json:"campus_id"`
	Removed  bool   `json:"-"` // the row stays so that the log has a name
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
