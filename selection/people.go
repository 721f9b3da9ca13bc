// Package selection holds the rules of a selection round. It does no I/O and
// reads no clock: facts and the time come in, decisions come out.
package selection

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// StudentID is a student number, compared byte for byte.
type StudentID string

// TeacherID is a staff number, compared byte for byte.
type TeacherID string

// MaxIDLength is the longest ID that a cohort can hold, in characters.
const MaxIDLength = 64

// ValidID reports whether id can be stored and shown as it is.
func ValidID[ID ~string](id ID) bool {
	text := string(id)
	return text != "" && utf8.ValidString(text) &&
		utf8.RuneCountInString(text) <= MaxIDLength && !strings.ContainsFunc(text, unicode.IsControl)
}

// ValidIDs copies those of ids that can be stored. The others can match no row.
func ValidIDs[ID ~string](ids []ID) []ID {
	return without(ids, func(id ID) bool { return !ValidID(id) })
}

// Role says in what capacity someone acts.
type Role string

// The roles.
const (
	RoleStudent Role = "student"
	RoleTeacher Role = "teacher"
	RoleOffice  Role = "office"
	RoleRepair  Role = "repair"
)

// AccountRoles are the roles that can sign in.
var AccountRoles = []Role{RoleStudent, RoleTeacher, RoleOffice}

// SignsIn reports whether there are accounts of the role.
func (r Role) SignsIn() bool { return slices.Contains(AccountRoles, r) }

// Actor is whoever asks for a decision. A student and a teacher may share an ID.
type Actor struct {
	Role Role
	ID   string
}

// Office is the account that a faculty office has before it names any staff.
var Office = Actor{Role: RoleOffice, ID: "office"}

// Repair is the actor behind the fixes that follow an audit.
var Repair = Actor{Role: RoleRepair, ID: "repair"}

// Student is one row of the student roster.
type Student struct {
	ID        StudentID
	Name      string
	Major     string
	Type      string // such as 学硕 or 专硕; quotas and topics may go by it
	Class     string
	Email     string
	ClassRank int      // from 1, the best; 0 when the roster gave none
	Grade     *float64 // the grade average, nil when the roster gave none
	Removed   bool     // has left; the row stays so that history has a name
}

// Teacher is one row of the teacher roster, with its seats.
type Teacher struct {
	ID         TeacherID
	Name       string
	Department string
	Areas      string
	WroteAreas bool     // the teacher gave them, so an import leaves them
	Majors     []string // none means every major
	Email      string
	Minimum    int     // the students that placement should give them at least
	Quotas     []Quota // shared between copies, so replace it and never write into it
	Capacity   int
	// Remain is signed: clamped to zero, an oversubscribed teacher would hand
	// out a seat at the next withdrawal.
	Remain      int
	Version     int64
	OpeningHeld int  // seats held when the current round was created
	CapacitySet bool // the office set the capacity as an exception
	Removed     bool
}

// Takes reports whether the teacher supervises students of the major.
func (t Teacher) Takes(major string) bool { return admits(t.Majors, major) }

// admits reports whether a list of majors or types has name. An empty list admits all.
func admits(list []string, name string) bool {
	if len(list) == 0 || slices.Contains(list, name) {
		return true
	}
	key := MajorKey(name)
	return slices.ContainsFunc(list, func(listed string) bool { return MajorKey(listed) == key })
}

// TypeKey is MajorKey for a type of student.
func TypeKey(studentType string) string { return MajorKey(studentType) }

// MajorKey is equal for spellings of one major that differ only in case,
// spacing or the width of brackets, as they do between rosters.
func MajorKey(major string) string {
	if strings.TrimLeftFunc(major, IsCommonHan) == "" { // as most are, and a rush asks for many
		return major
	}
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(major)), ""))
}
