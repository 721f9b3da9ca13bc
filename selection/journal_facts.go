package selection

// EntryFacts is what only some actions have to put on record. The journal keeps
// it as one JSON object, so a new fact is a new field. Admins query these names
// and old rows keep them, so a name never changes. Fields must be comparable.
type EntryFacts struct {
	Source   Source          `json:"source,omitzero"`   // Place: how the seat was found; PassOver: the last way tried
	Capacity *Change[int]    `json:"capacity,omitzero"` // SetCapacity, ImportCapacity
	Remain   *Change[int]    `json:"remain,omitzero"`   // Recount
	Value    *Change[string] `json:"value,omitzero"`    // an amended field; empty is not given
	Cause    Cause           `json:"cause,omitzero"`
	Why      Why             `json:"why,omitzero"`      // a refusal
	Type     string          `json:"type,omitzero"`     // the quota that was changed or recounted
	Pass     int             `json:"pass,omitzero"`     // Advance: the pass that began
	Unsealed bool            `json:"unsealed,omitzero"` // Assign, Swap, Unassign: no result of the sealed round, so its student is told at once
	Sealed   bool            `json:"sealed,omitzero"`   // Unassign, Evict, Cancel: it tells of an unpublished result, so a cancelled round keeps it back
	Undone   Action          `json:"undone,omitzero"`   // Undo: Confirm or Reject

	Schedule  *Schedule        `json:"schedule,omitzero"`  // CreateRound, EditRound
	Placement *PlacementTotals `json:"placement,omitzero"` // PlaceRound
	Repeat    *RepeatedToken   `json:"repeat,omitzero"`    // KeepAnswer
	Key       string           `json:"key,omitzero"`       // RestoreKey, as table(column)
	Column    string           `json:"column,omitzero"`    // RestoreColumn, as table(column)

	Imported *ImportTotals `json:"imported,omitzero"` // ImportRoster, ImportLists
	Codes    *CodeTotals   `json:"codes,omitzero"`    // IssueCodes
	Mail     *MailTotals   `json:"mail,omitzero"`     // MailCodes, MailReminders, MailRetry
	Staff    *StaffMember  `json:"staff,omitzero"`    // AddStaff, RemoveStaff, LinkStaff
}

// IsZero reports whether there are no facts.
func (f EntryFacts) IsZero() bool { return f == EntryFacts{} }

// Change is a value before and after.
type Change[T comparable] struct {
	From T `json:"from"`
	To   T `json:"to"`
}

// Cause is why the program did something. A person's own words are a reason.
type Cause string

// The causes of a repair's changes to a student.
const (
	CauseOverCapacity  Cause = "over_capacity"
	CauseNoDecision    Cause = "no_decision"
	CauseListKept      Cause = "list_kept"
	CauseDamagedRecord Cause = "damaged_record"
)

// The causes for which a placement passes a student over.
const (
	CauseChoicesFull   Cause = "choices_full"
	CauseIncomplete    Cause = "incomplete_list"
	CauseChoicesBarred Cause = "choices_barred"
	CauseLostEarlier   Cause = "chose_but_lost"
	CauseNeverChose    Cause = "never_chose"
)

// CauseCancelled is why the rejections of a round are lifted.
const CauseCancelled Cause = "cancelled"

// Schedule is a round's settings as a step left them. Its times are
// microseconds since 1970, like all that are stored.
type Schedule struct {
	Mode       Mode  `json:"mode"`
	Opens      int64 `json:"opens"`
	Closes     int64 `json:"closes"`
	MaxChoices int   `json:"max_choices"`

	ByTopic       bool `json:"by_topic,omitzero"`
	MinChoices    int  `json:"min_choices,omitzero"`
	MaxPerTeacher int  `json:"max_per_teacher,omitzero"`
	HideGrades    bool `json:"hide_grades,omitzero"`
}

// PlacementTotals sums up one placement.
type PlacementTotals struct {
	Method      Source `json:"method"`
	Students    int    `json:"students"` // who had no seat before it
	Placed      int    `json:"placed"`
	Filled      int    `json:"filled"` // of those placed
	LotterySeed int64  `json:"lottery_seed"`
}

// RepeatedToken is a token that was decided more than once.
type RepeatedToken struct {
	Token   string    `json:"token"` // in hexadecimal
	Student StudentID `json:"student_id"`
	Times   int64     `json:"times"`
}
