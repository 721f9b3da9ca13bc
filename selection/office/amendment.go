package office

import (
	"cmp"

	"github.com/duoselect/duoselect/selection"
)

// amendedFields are the fields of a roster that can decide a seat. A capacity has its own command.
var amendedFields = map[Field]selection.Action{
	"grade": selection.AmendGrade, "major": selection.AmendMajor, "majors": selection.AmendMajors,
}

// noteOn begins a command that puts something about one person on record.
func (o *Office) noteOn(role selection.Role, id string, action selection.Action, detail string) *selection.Command {
	note := o.command(action)
	note.Reason = detail
	switch role {
	case selection.RoleStudent:
		note.Students = []selection.StudentID{selection.StudentID(id)}
	case selection.RoleTeacher:
		note.Teacher = selection.TeacherID(id)
	default:
	}
	return note
}

// amendments puts an import's changes on record.
func (o *Office) amendments(changes []Change) (notes []*selection.Command) {
	for _, change := range changes {
		if action, ok := amendedFields[change.Field]; ok {
			notes = append(notes, o.noteOn(change.Role, change.ID, action, selection.Amendment{From: change.From, To: change.To}.Detail()))
		}
	}
	return notes
}

// amendmentWords tells an entry whose action amends.
func (n *narrator) amendmentWords(e selection.Entry) selection.Text {
	who := cmp.Or(n.name(selection.RoleStudent, string(e.Student)), n.teacher(e.Teacher))
	change, hasValues := e.Amendment()
	var what selection.Text
	blank := selection.Textf("none ## a blank field")
	switch e.Action {
	case selection.AmendGrade:
		what = selection.Textf("grade average")
		hasValues = hasValues && !n.own // no page shows students the grade that the office holds
	case selection.AmendMajor:
		what = selection.Textf("major")
	case selection.AmendMajors:
		what, blank = selection.Textf("majors"), selection.Textf("any")
	default:
		return selection.Textf("The office replaced the access code of %s, which ended the old one and its sessions.", who)
	}
	if !hasValues {
		return selection.Textf("A roster changed the %[2]s of %[1]s.", who, what)
	}
	value := func(text string) selection.Text {
		if text == "" {
			return blank
		}
		return selection.Verbatim(text)
	}
	return selection.Textf("A roster changed the %[2]s of %[1]s: %[3]s → %[4]s.",
		who, what, value(change.From), value(change.To))
}
