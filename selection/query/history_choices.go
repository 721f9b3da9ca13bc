package query

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// keepBackUnapproved hides from a student whose a topic is, where they guessed the ID of one under review.
func (n *narrator) keepBackUnapproved(e *selection.Entry) {
	if n.underReview(e.Topic) {
		e.Teacher = ""
	}
	if n.underReview(e.FromTopic) {
		e.From = ""
	}
}

func (n *narrator) underReview(id selection.TopicID) bool {
	status := n.topics[id].Status
	return n.own && (status == selection.TopicProposed || status == selection.TopicDeclined)
}

func (n *narrator) topic(id selection.TopicID) string {
	if n.underReview(id) {
		return string(id)
	}
	return Person{ID: string(id), Name: n.topics[id].Title}.Label()
}

// teacherOf names a choice's teacher, or the topic that was asked for if it has none.
func (n *narrator) teacherOf(choice selection.Choice) string {
	if choice.Teacher == "" {
		return string(choice.Topic)
	}
	return n.teacher(choice.Teacher)
}

// choice names what a student chose: the topic, if there is one.
func (n *narrator) choice(choice selection.Choice) string {
	if choice.Topic != "" {
		return n.topic(choice.Topic)
	}
	return n.teacher(choice.Teacher)
}

func (n *narrator) choices(choices []selection.Choice) selection.Text {
	names := make([]selection.Text, len(choices))
	for i, choice := range choices {
		names[i] = selection.Verbatim(n.choice(choice))
	}
	return selection.Listed(names)
}

// topicSequel names the topic of an entry about a student, unless that may be a result that was never published.
func (n *narrator) topicSequel(e *selection.Entry) []selection.Text {
	silent := []selection.Action{selection.Cancel, selection.Reset, selection.RemoveStudent}
	switch {
	case e.Topic == "" || e.Teacher == "" || e.Student == "" || slices.Contains(silent, e.Action):
		return nil
	case e.Action == selection.Switch:
		return []selection.Text{selection.Textf("Topic: from %s to %s.", n.topic(e.FromTopic), n.topic(e.Topic))}
	}
	return []selection.Text{selection.Textf("Topic: %s.", n.topic(e.Topic))}
}

// refusalSequel says why an entry was refused.
func (n *narrator) refusalSequel(e *selection.Entry) []selection.Text {
	why := e.Facts.Why.Message(e.Code)
	if e.Facts.Why.Limit != "" {
		why = allTaken(e.Facts.Why)
	}
	sentences := []selection.Text{selection.Textf("Refused: %s", why)}
	if len(e.WereFull) > 0 {
		sentences = append(sentences, selection.Textf("No backup had a seat left either: %s.", n.choices(e.WereFull)))
	}
	return sentences
}

// allTaken words the limit that was full, with its size then.
func allTaken(why selection.Why) selection.Text {
	var taken selection.Text
	switch why.Most {
	case 0:
		taken = selection.Textf("there were none")
	case 1:
		taken = selection.Textf("the one seat was taken")
	default:
		taken = selection.Textf("all %d seats were taken", why.Most)
	}
	switch why.Limit {
	case selection.TopicLimit:
		return selection.Textf("This topic has no seat left: %s.", taken)
	case selection.QuotaLimit:
		return selection.Textf("This teacher has no seat left for %s students: %s.", why.Type, taken)
	default:
		return selection.Textf("This teacher has no seat left: %s.", taken)
	}
}

// undoSequel says where an undo left its student.
func undoSequel(e *selection.Entry) selection.Text {
	switch withTeacher := e.After.Choice() == e.Choice(); {
	case withTeacher && e.After.State == selection.Selected:
		return selection.Textf("The student holds the seat, unconfirmed.")
	case withTeacher:
		return selection.Textf("The student waits for this teacher's answer again.")
	}
	return selection.Textf("The student is no longer barred from this choice.")
}

// passSequel says whom a student with a list waits with after an entry.
func (n *narrator) passSequel(e *selection.Entry) []selection.Text {
	var text selection.Text
	switch waits, next := e.After.Teacher != "", n.choice(e.After.Choice()); {
	case e.Facts.Pass > 0 && waits:
		text = selection.Textf("In pass %d the choice was %s.", e.Facts.Pass, next)
	case e.Facts.Pass > 0 && (len(n.list) == 0 || e.Facts.Pass <= len(n.list)):
		text = selection.Textf("The list had no open choice for pass %d.", e.Facts.Pass)
	case e.Action == selection.Unassign && waits && (!n.own || n.rounds[e.Round].Status == selection.Published):
		text = selection.Textf("The list stays on file, and its choice in this pass is %s.", next)
	case e.Action != selection.Reject && e.Action != selection.Advance:
		return nil
	case waits: // format 1 sent a student on at once
		text = selection.Textf("The next choice was %s.", next)
	case e.Action == selection.Advance:
		text = selection.Textf("No choice was left on the list.")
	default:
		text = selection.Textf("Any later choice waits for its pass.")
	}
	return []selection.Text{text}
}
