package query

import (
	"cmp"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// logWords tells a note on the office's own affairs. It is zero for any other entry.
func logWords(e selection.Entry) selection.Text {
	switch facts := e.Facts; {
	case e.Action == selection.CreateCohort:
		return selection.Textf("The office created the cohort.")
	case e.Action == selection.RestoreColumn && facts.Value != nil:
		column := strings.TrimSpace(facts.Column + " " + cmp.Or(string(e.Topic), string(e.Student), string(e.Teacher)))
		return selection.Textf("A repair put back %s as it is on record: %q → %q.", column, facts.Value.From, facts.Value.To)
	case e.Action == selection.OpenNotice:
		return selection.Textf("The office turned the public notice on.")
	case e.Action == selection.CloseNotice:
		return selection.Textf("The office turned the public notice off.")
	case e.Action == selection.SetTitle && facts.Value != nil:
		return selection.Textf("The office changed the title from %q to %q.", facts.Value.From, facts.Value.To)
	case e.Action == selection.SwitchStrategy && facts.Value != nil:
		return selection.Textf("The servers' strategy was switched from %s to %s.", facts.Value.From, facts.Value.To)
	case facts.Imported != nil:
		return importWords(e.Action, *facts.Imported)
	case facts.Codes != nil:
		return codeWords(*facts.Codes)
	case facts.Mail != nil:
		return mailWords(e.Action, *facts.Mail)
	case facts.Staff != nil:
		return staffWords(e.Action, *facts.Staff)
	}
	return selection.Text{}
}

func importWords(action selection.Action, t selection.ImportTotals) selection.Text {
	counts := []any{t.Students.Added, t.Students.Changed, t.Teachers.Added, t.Teachers.Changed}
	if action == selection.ImportLists {
		return selection.Textf("The office imported lists. Students' choices: %d new, %d replaced. Teachers' rankings: %d new, %d replaced.", counts...)
	}
	text := selection.Textf("The office imported rosters. Students: %d new, %d changed. Teachers: %d new, %d changed.", counts...)
	if t.Topics == (selection.ImportCount{}) && t.Quotas == (selection.ImportCount{}) {
		return text
	}
	return selection.Textf("%s %s ## two sentences", text, selection.Textf("Topics: %d new, %d changed. Quotas: %d new, %d changed.", t.Topics.Added, t.Topics.Changed, t.Quotas.Added, t.Quotas.Changed))
}

func codeWords(t selection.CodeTotals) selection.Text {
	text := selection.Textf("The office issued access codes: students %d, teachers %d, office %d.", t.Students, t.Teachers, t.Office)
	if len(t.Holders) > 0 {
		text = selection.Textf("The office issued access codes to %s.", strings.Join(t.Holders, ", "))
	}
	if t.Replaced == 0 {
		return text
	}
	return selection.Textf("%s %s ## two sentences", text, selection.Textf("Earlier codes that no longer work: %d.", t.Replaced))
}

func mailWords(action selection.Action, t selection.MailTotals) selection.Text {
	switch action {
	case selection.MailCodes:
		return selection.Textf("The office had access codes mailed: students %d, teachers %d, replacing %d.", t.Students, t.Teachers, t.Replaced)
	case selection.MailReminders:
		return selection.Textf("The office had reminders mailed: students %d, teachers %d.", t.Students, t.Teachers)
	default:
		return selection.Textf("The office had failed mail sent again: students %d, teachers %d.", t.Students, t.Teachers)
	}
}

func staffWords(action selection.Action, m selection.StaffMember) selection.Text {
	switch who := StaffPerson(m).Label(); {
	case action == selection.RemoveStaff:
		return selection.Textf("The office removed the staff account of %s.", who)
	case action == selection.AddStaff && m.CampusID == "":
		return selection.Textf("The office added a staff account for %s.", who)
	case action == selection.AddStaff:
		return selection.Textf("The office added a staff account for %s, linked to the campus ID %s.", who, m.CampusID)
	case m.CampusID == "":
		return selection.Textf("The office unlinked the campus ID of %s.", who)
	default:
		return selection.Textf("The office linked %s to the campus ID %s.", who, m.CampusID)
	}
}
