package selection

import "slices"

// Identity is what the campus's sign-on server says of someone.
type Identity struct {
	// IDs are their student or staff numbers. Someone who has changed course may have several.
	IDs []string
	// Role is RoleStudent or RoleTeacher, or empty if the server did not tell which.
	// RoleTeacher stands for any employee.
	Role Role
}

// Campus finds the accounts that a campus identity may reach.
type Campus struct {
	students, teachers, links Spellings
	staff                     map[string]Actor
}

// NewCampus takes the people on the rosters, and the staff accounts by their linked campus IDs.
func NewCampus(students []StudentID, teachers []TeacherID, staff map[string]Actor) *Campus {
	c := &Campus{students: make(Spellings, len(students)), teachers: Spellings{}, links: Spellings{}, staff: staff}
	for _, id := range students {
		c.students.Add(string(id))
	}
	for _, id := range teachers {
		c.teachers.Add(string(id))
	}
	for id := range staff {
		c.links.Add(id)
	}
	return c
}

// Why an identity reaches no one account.
var (
	ErrOnNoRoster = Refusef("You signed on, but your number is on no roster for this selection. Ask the faculty office to add you.")
	ErrSharedID   = Refusef("You signed on, but your number matches more than one person here. Sign in with your access code, which the faculty office gives out.")
	ErrTwoRoles   = Refusef("You are both a teacher and on the office's staff. Choose how to sign on.")
)

// Account returns the account of who. A student and an employee with one ID may be two
// people, so only the sign-on server's word tells them apart. A teacher and a staff account
// with one ID are one employee, who picks between them with wanted.
func (c *Campus) Account(who Identity, wanted Role) (Actor, error) {
	accounts := c.accounts(who)
	switch {
	case len(accounts) == 0:
		return Actor{}, ErrOnNoRoster
	case len(accounts) == 1:
		return accounts[0], nil
	}
	has := func(role Role) int { return slices.IndexFunc(accounts, func(a Actor) bool { return a.Role == role }) }
	switch {
	case len(accounts) > 2 || has(RoleTeacher) < 0 || has(RoleOffice) < 0:
		return Actor{}, ErrSharedID
	case has(wanted) < 0:
		return Actor{}, ErrTwoRoles
	}
	return accounts[has(wanted)], nil
}

func (c *Campus) accounts(who Identity) (accounts []Actor) {
	add := func(account Actor, found bool) {
		if found && !slices.Contains(accounts, account) {
			accounts = append(accounts, account)
		}
	}
	for _, given := range who.IDs {
		if who.Role != RoleTeacher {
			id, found := c.students.Find(given)
			add(Actor{RoleStudent, id}, found)
		}
		if who.Role != RoleStudent {
			id, found := c.teachers.Find(given)
			add(Actor{RoleTeacher, id}, found)
			id, found = c.links.Find(given)
			add(c.staff[id], found)
		}
	}
	return accounts
}
