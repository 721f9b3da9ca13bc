package roster

import (
	"context"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
)

// ImportPlan is what importing a roster adds and changes. It never drops anyone.
type ImportPlan struct {
	Rehearsal          bool
	Teachers, Students Tally
	Added              []query.Person
	Changes            []Change
	Notes              []sheet.Problem
	Stamp              query.Stamp
}

// Tally counts the people of one role.
type Tally struct {
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	// Absent are in the cohort and not in the file. They stay.
	Absent int `json:"absent"`
}

// Change is one field of one person, before and after.
type Change struct {
	query.Person
	Field Field  `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

// Field is something that a roster says about a person.
type Field string

var fieldLabels = map[Field]selection.Phrase{
	"name":       "name ## a field of a roster",
	"capacity":   "capacity ## a field of a roster",
	"department": "department ## a field of a roster",
	"areas":      "areas ## a field of a roster",
	"majors":     "majors ## a field of a roster",
	"major":      "major ## a field of a roster",
	"grade":      "grade ## a field of a roster",
	"removed":    "removed ## a field of a roster",
}

// Label names the field for its reader.
func (f Field) Label() selection.Text { return selection.Textf(fieldLabels[f]) }

// PreviewCohort says what CreateCohort would add. It needs no database, so a
// bad file is refused before one is made.
func PreviewCohort(roster Roster, kind selection.Kind) (ImportPlan, error) {
	merge, err := mergeRoster(query.Enrolled{}, roster, false)
	merge.Rehearsal = kind != selection.Live
	return merge.ImportPlan, err
}

// CreateCohort makes a cohort of the roster's people, with no round.
func (r *Registrar) CreateCohort(ctx context.Context, roster Roster, kind selection.Kind, replace bool) (ImportPlan, error) {
	plan, err := PreviewCohort(roster, kind)
	if err != nil {
		return plan, err
	}
	teachers, students := roster.People()
	return plan, r.store.CreateCohort(ctx, kind, replace, func(tx *store.Tx) error {
		if err := AddPeople(tx, teachers, students); err != nil {
			return err
		}
		return tx.PutOnRecord(r.command(selection.CreateCohort), r.importNote(plan))
	})
}

// PreviewImport says what Import would do.
func (r *Registrar) PreviewImport(ctx context.Context, roster Roster, overrideExceptions bool) (plan ImportPlan, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) error {
		merge, err := planImport(snap, roster, overrideExceptions)
		plan = merge.ImportPlan
		return err
	})
	return plan, err
}

// Import adds and updates people, all or nothing. A removal, and a capacity
// that the office set, stand unless overrideExceptions is given.
func (r *Registrar) Import(ctx context.Context, roster Roster, overrideExceptions bool, previewed query.Stamp) (plan ImportPlan, err error) {
	err = r.store.Update(ctx, func(tx *store.Tx) error {
		merge, err := planImport(tx.Snapshot, roster, overrideExceptions)
		if err != nil {
			return err
		}
		if err := previewed.Check(merge.Stamp); err != nil {
			return err
		}
		plan = merge.ImportPlan
		return r.writeMerge(tx, merge)
	})
	return plan, err
}

func planImport(snap *store.Snapshot, roster Roster, overrideExceptions bool) (merge rosterMerge, err error) {
	people, err := query.LoadEnrolled(snap)
	if err != nil {
		return merge, err
	}
	if merge, err = mergeRoster(people, roster, overrideExceptions); err != nil {
		return merge, err
	}
	merge.Rehearsal = snap.Cohort.IsRehearsal()
	merge.Stamp, err = query.StampOf(snap.Cohort, struct {
		Added   []query.Person
		Changes []Change
	}{merge.Added, merge.Changes})
	return merge, err
}

func (r *Registrar) writeMerge(tx *store.Tx, merge rosterMerge) error {
	if err := AddPeople(tx, merge.newTeachers, merge.newStudents); err != nil {
		return err
	}
	if err := tx.UpdateTeachers(merge.changedTeachers); err != nil {
		return err
	}
	if err := tx.UpdateStudents(merge.changedStudents); err != nil {
		return err
	}
	var notes, commands []*selection.Command
	for _, person := range merge.restored {
		notes = append(notes, r.noteOn(person.Role, person.ID, selection.BringBack))
	}
	if err := tx.PutOnRecord(append(notes, r.amendments(merge.Changes)...)...); err != nil {
		return err
	}
	for _, teacher := range merge.resized {
		resize := r.command(selection.ImportCapacity)
		resize.Teacher, resize.Capacity = teacher.ID, teacher.Capacity
		commands = append(commands, resize)
	}
	return tx.Require(append(commands, r.importNote(merge.ImportPlan))...)
}

// importNote is an import's line in the log.
func (r *Registrar) importNote(plan ImportPlan) *selection.Command {
	note := r.command(selection.ImportRoster)
	note.Facts.Imported = &selection.ImportTotals{
		Students: selection.ImportCount{Added: plan.Students.Added, Changed: plan.Students.Changed},
		Teachers: selection.ImportCount{Added: plan.Teachers.Added, Changed: plan.Teachers.Changed},
	}
	return note
}

// AddPeople writes teachers and students who are new to the cohort.
func AddPeople(tx *store.Tx, teachers []selection.Teacher, students []selection.Student) error {
	if err := tx.AddTeachers(teachers); err != nil {
		return err
	}
	return tx.AddStudents(students)
}
