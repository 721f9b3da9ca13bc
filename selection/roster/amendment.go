package roster

import "github.com/duoselect/duoselect/selection"

// amendedFields are the fields of a roster that can decide a seat. A capacity has its own command.
var amendedFields = map[Field]selection.Action{
	"grade": selection.AmendGrade, "class_rank": selection.AmendGrade, "major": selection.AmendMajor, "majors": selection.AmendMajors,
}

// noteOn begins a command that puts something about one person on record.
func (r *Registrar) noteOn(role selection.Role, id string, action selection.Action) *selection.Command {
	note := r.command(action)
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
func (r *Registrar) amendments(changes []Change) (notes []*selection.Command) {
	for _, change := range changes {
		if action, ok := amendedFields[change.Field]; ok && change.Role != RoleTopic {
			note := r.noteOn(change.Role, change.ID, action)
			note.Facts.Value = &selection.Change[string]{From: change.From, To: change.To}
			notes = append(notes, note)
		}
	}
	return notes
}
