package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// A flaw is what is wrong with one student's rows.
type flaw struct {
	kind                  Kind
	what, expected, found selection.Text
}

var (
	theRecord = selection.Textf("record")
	theType   = selection.Textf("type ## of a student")
	onRoster  = selection.Textf("on the roster")
	none      = selection.Textf("none")
)

// CheckStudent gives at most one finding, the one nearest the cause: a record
// that points at nobody also differs from the journal, and one fix mends both.
func (c Census) CheckStudent(id selection.StudentID) (Finding, bool) {
	f := c.flawOf(id)
	if f == nil {
		return Finding{}, false
	}
	student := c.Student(id)
	return Finding{
		Kind: f.kind, Subject: student.String(), What: f.what, Expected: f.expected, Found: f.found,
		Students: []Student{student}, Teachers: c.TeachersOf(slices.Concat(c.Rows[id], c.journalled(id))...),
	}, true
}

func (c Census) flawOf(id selection.StudentID) *flaw {
	if f := c.flawOfRows(id); f != nil {
		return f
	}
	return c.flawOfChain(id)
}

func (c Census) flawOfRows(id selection.StudentID) *flaw {
	rows, student, journal := c.Rows[id], c.StudentByID[id], c.Replay.Of(id)
	switch {
	case len(rows) > 1:
		return &flaw{Duplicate, selection.Textf("records"), verbatim(1),
			selection.Textf("%d (%s)", len(rows), Describe(rows...))}
	case student == nil && len(rows) == 0:
		return &flaw{Orphan, selection.Textf("student with %s in the journal", Describe(journal)), onRoster, none}
	case student == nil:
		return &flaw{Orphan, selection.Textf("student of the record %s", Describe(rows...)), onRoster, none}
	case len(rows) == 0 && student.Removed:
		return nil
	case len(rows) == 0:
		return &flaw{MissingRecord, theRecord, verbatim(Describe(journal)), none}
	case c.Garbled[id]:
		return &flaw{Contradiction, selection.Textf("choices or rejected_by"),
			selection.Textf("a JSON list"), selection.Textf("other text")}
	case student.Removed && rows[0].State != selection.Init:
		return &flaw{Orphan, selection.Textf("record of a student who has left"),
			verbatim(selection.Init), verbatim(Describe(rows...))}
	case student.Type != rows[0].Type:
		return &flaw{Contradiction, theType, selection.Textf("%s, on the roster and in the record", typeText(journal.Type)),
			selection.Textf("%s on the roster, and %s in the record", typeText(student.Type), typeText(rows[0].Type))}
	}
	if f := c.flawWithin(rows[0]); f != nil {
		return f
	}
	return c.flawAgainstJournal(rows[0])
}

// flawWithin checks one record against itself, the teachers and the round.
func (c Census) flawWithin(r selection.Record) *flaw {
	if f := c.flawOfStanding(r); f != nil || r.State != selection.Selecting {
		return f
	}
	if c.roundRuns(selection.Apply) {
		return flawOfApplication(r)
	}
	return c.flawOfList(r)
}

func flawOfApplication(r selection.Record) *flaw {
	if r.Teacher == "" || len(r.Choices) > 0 {
		return contradiction(r, "an application to one teacher")
	}
	return nil
}

// flawOfStanding looks only at the state, the teacher and the topic.
func (c Census) flawOfStanding(r selection.Record) *flaw {
	switch {
	case r.State != selection.Init && r.State != selection.Selecting && !holdsSeat(r):
		return contradiction(r, "a known state")
	case r.State == selection.Init && r.Teacher != "":
		return contradiction(r, "no teacher in INIT")
	case holdsSeat(r) && r.Teacher == "":
		return contradiction(r, "a teacher for the seat")
	case r.Teacher != "" && !c.hasTeacher(r.Teacher):
		return &flaw{Orphan, selection.Textf("teacher %s", r.Teacher), onRoster, none}
	case r.Teacher == "" && r.Topic != "":
		return contradiction(r, "no topic without a teacher")
	case r.Topic != "" && !c.exists(r.Choice()):
		return &flaw{Orphan, selection.Textf("topic %s ## in a record", r.Topic), selection.Textf("a topic of %s", r.Teacher), none}
	case r.Topic != "" && !c.onOffer(r.Choice()):
		return &flaw{Orphan, selection.Textf("topic %s ## in a record", r.Topic), selection.Textf("an approved topic"), selection.Textf("one that is not on offer")}
	case r.State == selection.Selecting && !c.roundRuns(selection.Ranked) && !c.roundRuns(selection.Apply):
		return contradiction(r, "SELECTING only in a ranked or apply round")
	}
	return nil
}

func (c Census) flawOfList(r selection.Record) *flaw {
	switch {
	case len(r.Choices) == 0 || repeats(r.Choices):
		return contradiction(r, "a list of different teachers")
	case r.Teacher != "" && !slices.Contains(r.Choices, r.Choice()):
		return contradiction(r, "a teacher from the list")
	case slices.Index(r.Choices, r.Choice()) >= c.pass() && !c.Round.SentAhead:
		return &flaw{Contradiction, theRecord, selection.Textf("no choice beyond pass %d", c.pass()), verbatim(Describe(r))}
	}
	// A removed teacher or a withdrawn topic may stay on a list, as a choice that is already struck.
	if i := slices.IndexFunc(r.Choices, func(choice selection.Choice) bool { return !c.exists(choice) }); i >= 0 {
		if r.Choices[i].Topic != "" {
			return &flaw{Orphan, selection.Textf("choice %d, topic %s of %s", i+1, r.Choices[i], r.Choices[i].Teacher), onRoster, none}
		}
		return &flaw{Orphan, selection.Textf("choice %d, teacher %s", i+1, r.Choices[i]), onRoster, none}
	}
	return nil
}

func contradiction(r selection.Record, phrase selection.Phrase) *flaw {
	return &flaw{Contradiction, theRecord, selection.Textf(phrase), verbatim(Describe(r))}
}

func repeats(choices []selection.Choice) bool {
	for i, choice := range choices {
		if slices.Contains(choices[:i], choice) {
			return true
		}
	}
	return false
}

// Describe spells records in the database's own words, such as "SELECTED T012".
func Describe(records ...selection.Record) string {
	const most = 4
	var parts []string
	for _, r := range records[:min(len(records), most)] {
		text := strings.TrimSpace(string(r.State) + " " + string(r.Teacher) + " " + string(r.Topic))
		if r.State == selection.Selecting && len(r.Choices) > 0 {
			text += fmt.Sprint(" ", r.Choices)
		}
		parts = append(parts, text)
	}
	if len(records) > most {
		parts = append(parts, "…")
	}
	return strings.Join(parts, "; ")
}

// withRemedy names the repair whose plan mends the student.
func (c Census) withRemedy(f Finding, id selection.StudentID) Finding {
	f.Fix = RepairFix
	switch {
	case c.Replay == nil:
		return f // which repair it takes depends on the journal
	case c.beyondRepair(id):
		f.Fix = acceptFix(id)
		return f
	case f.Kind == JournalMismatch:
		f.Otherwise = acceptFix(id)
	}
	m := c.MendOf(id)
	switch full := c.Limits.Overfilled(&m.Target, m.Rows); {
	case !m.Relist.IsZero():
		f.Fix, f.Otherwise = EvictFix, m.Relist
	case m.Takes != "" || m.Undoes:
		f.Fix = EvictFix
	case len(full) > 0:
		f.Fix, f.Otherwise = EvictFix, roomFix(full)
	}
	return f
}
