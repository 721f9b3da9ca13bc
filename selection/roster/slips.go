package roster

import (
	"context"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
)

// Slips is the codes of a file that can be handed out.
type Slips struct {
	Cohort selection.Cohort
	Codes  []Slip
	// Stale counts the file's codes that sign nobody in.
	Stale int
}

// Slip is one person's code, with where to hand it out.
type Slip struct {
	query.Person
	Code string
	// Group is a student's class, or failing that their major, or a teacher's department.
	Group string
}

// Slips checks a file of codes against the accounts, since only the file has them. It leaves
// out the office's, and those that do not work.
func (r *Registrar) Slips(ctx context.Context, file sheet.File) (slips Slips, err error) {
	codes, err := ReadCodes(file)
	if err != nil {
		return slips, err
	}
	err = r.store.View(ctx, func(snap *store.Snapshot) (err error) {
		slips, err = slipsOf(snap, codes)
		return err
	})
	if err == nil && len(slips.Codes) == 0 {
		err = selection.Refusef("no student's or teacher's code in this file works: they were replaced, were never put to use, or belong to another cohort")
	}
	return slips, err
}

func slipsOf(snap *store.Snapshot, codes []AccessCode) (Slips, error) {
	slips := Slips{Cohort: snap.Cohort}
	teachers, err := snap.Teachers()
	if err != nil {
		return slips, err
	}
	students, err := snap.Students()
	if err != nil {
		return slips, err
	}
	teacherOf := query.Keyed(teachers, func(t selection.Teacher) string { return string(t.ID) })
	studentOf := query.Keyed(students, func(s selection.Student) string { return string(s.ID) })
	accounts, err := snap.Accounts()
	accountOf := query.Keyed(accounts, func(a store.Account) selection.Actor { return a.Actor })
	for _, code := range codes {
		switch {
		case code.Role == selection.RoleOffice:
		case !accountOf[code.Actor].Credential.Matches(code.Code):
			slips.Stale++
		case code.Role == selection.RoleTeacher:
			teacher := teacherOf[code.ID]
			slips.Codes = append(slips.Codes, Slip{query.TeacherPerson(teacher), code.Code, teacher.Department})
		default:
			student := studentOf[code.ID]
			slips.Codes = append(slips.Codes, Slip{query.StudentPerson(student), code.Code, query.ClassOf(student)})
		}
	}
	return slips, err
}
