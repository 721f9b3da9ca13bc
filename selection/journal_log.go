package selection

import "slices"

// Notes on the office's own affairs. They are about no student or teacher, so only the log shows them.
const (
	CreateCohort   Action = "create-cohort"
	ImportRoster   Action = "import-roster"
	ImportLists    Action = "import-lists"
	IssueCodes     Action = "issue-codes"
	SwitchStrategy Action = "strategy"
	AddStaff       Action = "add-staff"
	RemoveStaff    Action = "remove-staff"
	LinkStaff      Action = "link-staff"
	SetTitle       Action = "title"
	OpenNotice     Action = "open-notice"
	CloseNotice    Action = "close-notice"
	MailCodes      Action = "mail-codes"
	MailReminders  Action = "remind"
	MailRetry      Action = "mail-retry"
	RestoreColumn  Action = "restore-column" // a repair put back a value that was edited by hand
)

var logNotes = []Action{
	CreateCohort, ImportRoster, ImportLists, IssueCodes, SwitchStrategy,
	AddStaff, RemoveStaff, LinkStaff, SetTitle, OpenNotice, CloseNotice,
	MailCodes, MailReminders, MailRetry, RestoreColumn,
}

// sweeps has, for a step that writes a row for each student whom it moves, the action of those rows.
var sweeps = map[Action]Action{
	AdvanceRound: Advance, PlaceRound: Place, PublishRound: Publish, CancelRound: Cancel, RemoveTeacher: Withdraw,
}

// Sweep is the action of the rows that a step writes beside its own, at the same time. It may be empty.
func (a Action) Sweep() Action { return sweeps[a] }

// FoldedActions are those of the office's rows that belong to a larger step. The log shows
// only that step, and each person's history shows their row.
func FoldedActions() []Action {
	return slices.Concat(amendments, []Action{Advance, Place, PassOver, Publish, Cancel, Withdraw, Choose, Reset, SitOut, Lift, Retype, ImportCapacity, BringBack})
}

// ImportTotals sums up what an import did to the people, or the lists, of each role.
type ImportTotals struct {
	Students ImportCount `json:"students"`
	Teachers ImportCount `json:"teachers"`
	Topics   ImportCount `json:"topics,omitzero"`
	Quotas   ImportCount `json:"quotas,omitzero"`
}

// ImportCount is one role's part in an import.
type ImportCount struct {
	Added   int `json:"added"`
	Changed int `json:"changed"`
}

// CodeTotals counts the access codes that one step issued.
type CodeTotals struct {
	Students int `json:"students"`
	Teachers int `json:"teachers"`
	Office   int `json:"office"`
	// Replaced is how many of them end an earlier code and its sessions.
	Replaced int `json:"replaced"`
	// Holders names the people, if they are few.
	Holders []string `json:"holders,omitempty"`
}

// Total is the number of codes.
func (t CodeTotals) Total() int { return t.Students + t.Teachers + t.Office }
