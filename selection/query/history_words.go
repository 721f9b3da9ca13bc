package query

import (
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// narrator puts journal entries into plain words.
type narrator struct {
	clock  Clock
	own    bool // the reader is the student
	rounds map[int64]selection.Round
	names  map[selection.Actor]string
	topics map[selection.TopicID]selection.Topic
	// list is the last one that the entries so far have shown filed.
	list []selection.Choice
}

func newNarrator(snap *store.Snapshot, now time.Time, own bool) (*narrator, error) {
	clock, err := NewClock(now, snap.Cohort.Zone)
	if err != nil {
		return nil, err
	}
	rounds, err := snap.Rounds()
	return &narrator{clock: clock, own: own, rounds: Keyed(rounds, func(r selection.Round) int64 { return r.ID })}, err
}

func (n *narrator) narrate(snap *store.Snapshot, entries []selection.Entry) (events []Event, err error) {
	var students []selection.StudentID
	var choices []selection.Choice
	for _, e := range entries {
		students = append(students, e.Student)
		choices = append(append(append(choices, e.Choice(), e.Left(), e.After.Choice()), e.Choices...), e.WereFull...)
	}
	if n.names, err = snap.Names(students, selection.TeachersOf(choices)); err != nil {
		return nil, err
	}
	if n.topics, err = snap.TopicsByID(selection.TopicsOf(choices)); err != nil {
		return nil, err
	}
	for _, e := range entries {
		n.keepBackUnapproved(&e)
		event := Event{n.clock.Local(e.At), n.rounds[e.Round].Name, e.Actor.Role, e.Action, e.Student, e.Teacher, e.Topic, e.Code, n.words(e)}
		if e.Action == selection.Cancel || e.Action == selection.Reset {
			event.Teacher, event.Topic = "", "" // it may be a result that was never published
		}
		events = append(events, event)
	}
	return events, nil
}

type deed struct {
	actor  selection.Role
	action selection.Action
}

// wording tells a deed as done and, where it can be refused, as attempted.
type wording struct{ done, tried selection.Text }

var wordings = map[deed]wording{
	{selection.RoleStudent, selection.Select}: {
		selection.Textf("{student} took a seat with {teacher}."),
		selection.Textf("{student} asked for a seat with {teacher}."),
	},
	{selection.RoleStudent, selection.Withdraw}: {
		selection.Textf("{student} withdrew from {teacher}."),
		selection.Textf("{student} asked to withdraw from {teacher}."),
	},
	{selection.RoleStudent, selection.Switch}: {
		selection.Textf("{student} switched from {from} to {teacher}."),
		selection.Textf("{student} asked to switch from {from} to {teacher}."),
	},
	{selection.RoleStudent, selection.Choose}: {
		selection.Textf("{student} filed a list: {list}."),
		selection.Textf("{student} tried to file a list: {list}."),
	},
	{selection.RoleTeacher, selection.Confirm}: {
		selection.Textf("{teacher} accepted {student}."),
		selection.Textf("{teacher} tried to accept {student}."),
	},
	{selection.RoleTeacher, selection.Reject}: {
		selection.Textf("{teacher} declined {student}."),
		selection.Textf("{teacher} tried to decline {student}."),
	},
	{selection.RoleTeacher, selection.Undo}: {
		selection.Textf("{teacher} took back their acceptance of {student}."),
		selection.Textf("{teacher} tried to take back an answer to {student}."),
	},
	{selection.RoleOffice, selection.Swap}: {
		selection.Textf("The office swapped the seats of two students, which gave {student} one with {teacher}."),
		selection.Textf("The office tried to swap the seat of {student} with another student's."),
	},
	{selection.RoleOffice, selection.WithdrawTopic}: {
		selection.Textf("The office withdrew the topic {topic} of {teacher}."),
		selection.Textf("The office tried to withdraw the topic {topic} of {teacher}."),
	},
	{selection.RoleOffice, selection.RemoveQuota}: {done: selection.Textf("The office removed the quota of {teacher} for {type}.")},
	{selection.RoleOffice, selection.SitOut}:      {done: selection.Textf("The choice of {student} with {teacher} was taken out of the round, so they wait for the next pass.")},
	{selection.RoleOffice, selection.Lift}:        {done: selection.Textf("The rejection of {student} by {teacher} was lifted.")},
	{selection.RoleOffice, selection.Assign}: {
		selection.Textf("The office assigned {student} to {teacher}."),
		selection.Textf("The office tried to assign {student} to {teacher}."),
	},
	{selection.RoleOffice, selection.Unassign}: {
		selection.Textf("The office took back the seat of {student} with {teacher}."),
		selection.Textf("The office tried to take back a seat from {student}."),
	},
	{selection.RoleOffice, selection.SetCapacity}: {
		selection.Textf("The office changed the capacity of {teacher}."),
		selection.Textf("The office tried to lower the capacity of {teacher}."),
	},
	{selection.RoleOffice, selection.RemoveTeacher}: {
		selection.Textf("The office removed {teacher} from the cohort."),
		selection.Textf("The office tried to remove {teacher} from the cohort."),
	},
	{selection.RoleOffice, selection.RemoveStudent}:  {done: selection.Textf("The office removed {student} from the cohort.")},
	{selection.RoleOffice, selection.ImportCapacity}: {done: selection.Textf("A roster changed the capacity of {teacher}.")},
	{selection.RoleOffice, selection.Choose}:         {done: selection.Textf("The office filed a list for {student}: {list}.")},
	{selection.RoleOffice, selection.Withdraw}:       {done: selection.Textf("{teacher} left the cohort and came off the list of {student}.")},
	{selection.RoleOffice, selection.Place}:          {done: selection.Textf("{student} was placed with {teacher}.")},
	{selection.RoleOffice, selection.Advance}:        {done: selection.Textf("{teacher} had not accepted {student} when the office began the next pass.")},
	{selection.RoleOffice, selection.PassOver}:       {done: selection.Textf("A placement gave {student} no seat.")},
	{selection.RoleOffice, selection.Publish}:        {done: selection.Textf("The round was published, which confirmed {student} with {teacher}.")},
	{selection.RoleOffice, selection.Cancel}:         {done: selection.Textf("The round was cancelled, which undid the seat or list of {student}.")},
	{selection.RoleOffice, selection.Reset}:          {done: selection.Textf("The rehearsal began again for {student}.")},
	{selection.RoleOffice, selection.Accept}:         {done: selection.Textf("The office checked the record of {student}, and kept it as it was.")},
	{selection.RoleOffice, selection.Bar}:            {done: selection.Textf("The office put on record that {teacher} declines {student}.")},
	{selection.RoleOffice, selection.Allow}:          {done: selection.Textf("The office let {student} ask {teacher} again.")},
	{selection.RoleOffice, selection.BringBack}:      {done: selection.Textf("A roster brought {student}{teacher} back into the cohort.")},
	{selection.RoleOffice, selection.Reinstate}:      {done: selection.Textf("The office brought {student}{teacher} back into the cohort.")},
	{selection.RoleRepair, selection.KeepAnswer}:     {done: selection.Textf("A repair settled a request that was decided more than once.")},
	{selection.RoleRepair, selection.RestoreKey}:     {done: selection.Textf("A repair mended the database.")},
	{selection.RoleRepair, selection.Accept}:         {done: selection.Textf("A repair undid what was decided on the damaged record of {student}.")},
	{selection.RoleRepair, selection.Bar}:            {done: selection.Textf("A repair restored the rejection of {student} by {teacher}.")},
	{selection.RoleRepair, selection.Lift}:           {done: selection.Textf("A repair removed a rejection of {student} that {teacher} never gave.")},
	{selection.RoleRepair, selection.Recount}:        {done: selection.Textf("A repair recounted the seats of {teacher}.")},
	{selection.RoleRepair, selection.Evict}:          {done: selection.Textf("A repair took back the seat of {student} with {teacher}.")},
	{selection.RoleRepair, selection.Restore}:        {done: selection.Textf("A repair restored the record of {student}.")},
}

var placedHow = map[selection.Source]selection.Text{
	selection.FromStable:  selection.Textf("The method was stable placement."),
	selection.FromOptimal: selection.Textf("The method was optimal placement."),
	selection.FromFill:    selection.Textf("No choice of theirs had a seat for them, so they got one that was left."),
}

func (n *narrator) words(e selection.Entry) selection.Text {
	if e.Action.Amends() || e.Action == selection.Retype {
		return n.amendmentWords(e)
	}
	if text := logWords(e); !text.IsZero() {
		return text
	}
	if text := n.reviewWords(e); !text.IsZero() {
		return text
	}
	wording, known := n.wordingOf(&e)
	text := wording.done
	switch {
	case !known:
		text = selection.Textf("%s: %s {student} {teacher}.", e.Actor.Role, e.Action)
	case e.Code != selection.OK && !wording.tried.IsZero():
		text = wording.tried
	}
	list := make([]string, len(e.Choices))
	for i, choice := range e.Choices {
		list[i] = n.choice(choice)
	}
	names := strings.NewReplacer("{student}", n.name(selection.RoleStudent, string(e.Student)),
		"{teacher}", n.teacherOf(e.Choice()), "{from}", n.teacherOf(e.Left()), "{list}", strings.Join(list, " > "),
		"{topic}", n.topic(e.Topic), "{type}", e.Facts.Type)
	unnamed := text
	text = selection.Worded(func(lang selection.Lang) string { return names.Replace(unnamed.In(lang)) })
	if phrase, ok := roundNotes[e.Action]; ok {
		text = selection.Textf(phrase, n.rounds[e.Round].Name)
	}
	for _, more := range n.sequel(e) {
		text = selection.Textf("%s %s ## two sentences", text, more)
	}
	return text
}

// sequel is what followed from an entry, and why it was made.
func (n *narrator) sequel(e selection.Entry) (sentences []selection.Text) {
	say := func(phrase selection.Phrase, args ...any) {
		sentences = append(sentences, selection.Textf(phrase, args...))
	}
	sentences = n.topicSequel(&e)
	switch {
	case e.Code != selection.OK:
		sentences = append(sentences, n.refusalSequel(&e)...)
	case e.Action == selection.Choose:
		n.list = e.Choices
	case len(e.WereFull) > 0:
		say("Earlier wishes had no seat left: %s.", n.choices(e.WereFull))
	case e.Action == selection.Undo:
		sentences = append(sentences, undoSequel(&e))
	case (e.Action == selection.Assign || e.Action == selection.Swap) && e.From != "" && !n.own: // that seat may never have been published
		say("The seat with %s was given back.", n.teacher(e.From))
	case e.Action == selection.PassOver:
		say("Why: %s.", selection.LeftBecause(e.Facts.Cause, e.Facts.Source == selection.FromFill))
		return sentences
	case e.Action == selection.Place:
		say("%s", placedHow[e.Facts.Source])
		if rank := slices.Index(n.list, e.Choice()) + 1; rank > 1 && e.Facts.Source != selection.FromFill {
			say("That was choice %d; those before it went to other students or were not open to them.", rank)
		}
		return sentences
	case e.After.State == selection.Selecting && n.rounds[e.Round].Mode == selection.Ranked:
		sentences = append(sentences, n.passSequel(&e)...)
	}
	sentences = append(sentences, n.roundSequel(e.Facts)...)
	if remark := e.Remark(); !remark.IsZero() && (!n.own || e.Actor.Role == selection.RoleRepair) {
		say("(%s)", remark)
	}
	return sentences
}

func (n *narrator) teacher(id selection.TeacherID) string {
	return n.name(selection.RoleTeacher, string(id))
}

func (n *narrator) name(role selection.Role, id string) string {
	return Person{ID: id, Name: n.names[selection.Actor{Role: role, ID: id}]}.Label()
}
