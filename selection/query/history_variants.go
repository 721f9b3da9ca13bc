package query

import "github.com/duoselect/duoselect/selection"

// applyWordings replace those of a rush in an apply round, where asking takes no seat.
var applyWordings = map[deed]wording{
	{selection.RoleStudent, selection.Select}: {
		selection.Textf("{student} applied to {teacher}."),
		selection.Textf("{student} tried to apply to {teacher}."),
	},
	{selection.RoleOffice, selection.Withdraw}: {
		done: selection.Textf("The application of {student} to {teacher} ended, since that choice was taken out of the round."),
	},
	{selection.RoleOffice, selection.Cancel}: {
		done: selection.Textf("The round was cancelled, which undid the seat or application of {student}."),
	},
}

// topicWordings and quotaWordings replace those about a teacher's own capacity.
var topicWordings = map[deed]wording{
	{selection.RoleOffice, selection.SetCapacity}: {
		selection.Textf("The office changed the capacity of the topic {topic} of {teacher}."),
		selection.Textf("The office tried to lower the capacity of the topic {topic} of {teacher}."),
	},
	{selection.RoleOffice, selection.ImportCapacity}: {done: selection.Textf("A roster changed the capacity of the topic {topic} of {teacher}.")},
	{selection.RoleRepair, selection.Recount}:        {done: selection.Textf("A repair recounted the seats of the topic {topic} of {teacher}.")},
}

var quotaWordings = map[deed]wording{
	{selection.RoleOffice, selection.SetCapacity}: {
		selection.Textf("The office changed the quota of {teacher} for {type}."),
		selection.Textf("The office tried to lower the quota of {teacher} for {type}."),
	},
	{selection.RoleOffice, selection.ImportCapacity}: {done: selection.Textf("A roster changed the quota of {teacher} for {type}.")},
	{selection.RoleRepair, selection.Recount}:        {done: selection.Textf("A repair recounted the quota of {teacher} for {type}.")},
}

// wordingOf picks the wording of an entry, whose action alone may not tell what happened.
func (n *narrator) wordingOf(e *selection.Entry) (w wording, known bool) {
	key, applying := deed{e.Actor.Role, e.Action}, n.rounds[e.Round].Mode == selection.Apply
	if text := doneOtherwise(e, applying); !text.IsZero() {
		return wording{done: text}, true
	}
	for _, variant := range []struct {
		applies  bool
		wordings map[deed]wording
	}{{e.Topic != "", topicWordings}, {e.Facts.Type != "", quotaWordings}, {applying, applyWordings}, {true, wordings}} {
		if w, known = variant.wordings[key]; known && variant.applies {
			return w, true
		}
	}
	return wording{}, false
}

// doneOtherwise is zero unless a success had another effect than its action's usual one.
func doneOtherwise(e *selection.Entry, applying bool) selection.Text {
	switch lapsed := e.Action == selection.Publish && e.After.State == selection.Init; {
	case e.Code != selection.OK:
	case lapsed && applying:
		return selection.Textf("The round was published, which ended the application of {student}: {teacher} had not answered it.")
	case lapsed:
		return selection.Textf("The round was published with no seat for {student}: no teacher on the list accepted them, and no placement seated them.")
	case e.Facts.Undone == selection.Reject:
		return selection.Textf("{teacher} took back their rejection of {student}.")
	case e.Action == selection.Advance && e.Teacher == "":
		return selection.Textf("The office began the next pass for {student}.")
	case e.Action == selection.Withdraw && e.Actor.Role == selection.RoleOffice && e.Topic != "" && !applying:
		return selection.Textf("A topic of {teacher} was taken out of the round, and came off the list of {student}.")
	}
	return selection.Text{}
}
