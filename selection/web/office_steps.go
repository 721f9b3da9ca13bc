package web

import (
	"cmp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

func (v *visit) rounds() error {
	cohort, earlier, err := v.Query.EarlierRounds(v.ctx)
	if err != nil {
		return err
	}
	v.cohort = cohort
	return render(v, officeScreen("rounds", selection.Textf("The round")), earlier)
}

// stepForm reads one step from its form. The use case judges what it says.
type stepForm func(*visit) (office.Step, error)

func takeStep(heading selection.Text, read stepForm) func(*visit) error {
	return func(v *visit) error {
		step, err := read(v)
		if err != nil {
			return err
		}
		return previewOrApply(v, officeScreen("step", heading),
			func() (office.Plan, error) { return v.Office.Preview(v.ctx, step) },
			func(stamp query.Stamp) (office.Plan, error) { return v.Office.Do(v.ctx, step, stamp) })
	}
}

// plain is the form of a step that has no fields.
func plain(step office.Step) stepForm {
	return func(*visit) (office.Step, error) { return step, nil }
}

func createRound(v *visit) (office.Step, error) {
	maxChoices, err := number[int](v, "max-choices")
	return office.CreateRound{
		Name: v.field("name"), Mode: selection.Mode(v.field("mode")), MaxChoices: maxChoices,
		Opens: cmp.Or(v.field("opens"), "now"), Closes: v.field("closes"), Zone: v.field("zone"),
	}, err
}

func editRound(v *visit) (office.Step, error) {
	maxChoices, err := number[int](v, "max-choices")
	edit := office.EditRound{Opens: v.field("opens"), Closes: v.field("closes"), MaxChoices: maxChoices}
	if zone := v.field("zone"); zone != v.cohort.Zone {
		edit.Zone = zone
	}
	return edit, err
}

func placeStudents(v *visit) (office.Step, error) {
	seed, err := number[int64](v, "seed")
	return office.PlaceStudents{Method: selection.Source(v.field("method")), Fill: v.ticked("fill"), LotterySeed: seed}, err
}

func cancelRound(v *visit) (office.Step, error) {
	return office.CancelRound{Reason: v.field("reason")}, nil
}

func assign(v *visit) (office.Step, error) {
	return office.Assign{Student: selection.StudentID(v.field("id")), Teacher: selection.TeacherID(v.field("teacher")), Reason: v.field("reason")}, nil
}

func unassign(v *visit) (office.Step, error) {
	return office.Unassign{Student: selection.StudentID(v.field("id")), Reason: v.field("reason")}, nil
}

func setCapacity(v *visit) (office.Step, error) {
	if v.field("capacity") == "" {
		return nil, selection.Refusef("Give the new capacity.")
	}
	capacity, err := number[int](v, "capacity")
	return office.SetCapacity{Teacher: selection.TeacherID(v.field("id")), Capacity: capacity, Reason: v.field("reason")}, err
}

func remove(v *visit) (office.Step, error) {
	return office.Remove{ID: v.field("id"), Role: selection.Role(v.field("role")), Reason: v.field("reason")}, nil
}
