package query

import (
	"cmp"

	"github.com/duoselect/duoselect/selection"
)

// amendmentWords tells an entry whose action amends.
func (n *narrator) amendmentWords(e selection.Entry) selection.Text {
	who := cmp.Or(n.name(selection.RoleStudent, string(e.Student)), n.teacher(e.Teacher))
	change, hasValues := e.Facts.Value, e.Facts.Value != nil
	var what selection.Text
	blank := selection.Textf("none ## a blank field")
	switch e.Action {
	case selection.AmendGrade:
		what = selection.Textf("grade average")
		hasValues = hasValues && !n.own // no page shows students the grade that the office holds
	case selection.AmendMajor:
		what = selection.Textf("major")
	case selection.Retype:
		what = selection.Textf("type ## of a student")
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
