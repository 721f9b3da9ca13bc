package web

import (
	"cmp"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

func (v *visit) rounds() error {
	rounds, err := v.Query.Rounds(v.ctx)
	if err != nil {
		return err
	}
	v.cohort = rounds.Cohort
	return render(v, officeScreen("rounds", selection.Textf("The round")), rounds)
}

// stepForm reads one step from its form. The use case judges what it says.
type stepForm func(*visit) (office.Step, error)

// stepRoute previews a step of the office, or applies its preview.
type stepRoute struct {
	button selection.Text // which agrees to the preview
	read   stepForm
}

// officeSteps are the steps by the paths that their forms post to.
var officeSteps = map[string]stepRoute{
	"/office/round/create":  {selection.Textf("Create the round"), createRound},
	"/office/round/edit":    {selection.Textf("Change the round"), editRound},
	"/office/round/close":   {selection.Textf("Close the round"), plain(office.CloseRound{})},
	"/office/round/advance": {selection.Textf("Advance"), plain(office.AdvanceRound{})},
	"/office/round/place":   {selection.Textf("Apply the placement"), placeStudents},
	"/office/round/publish": {selection.Textf("Publish"), plain(office.PublishRound{})},
	"/office/round/cancel":  {selection.Textf("Cancel the round"), cancelRound},

	"/office/assign":   {selection.Textf("Assign"), assign},
	"/office/unassign": {selection.Textf("Take back the seat"), unassign},
	"/office/swap":     {selection.Textf("Swap"), swap},
	"/office/allow":    {selection.Textf("Lift the rejection"), allow},
	"/office/restore":  {selection.Textf("Bring back"), restore},
	"/office/capacity": {selection.Textf("Change the capacity"), setCapacity},
	"/office/remove":   {selection.Textf("Remove"), remove},

	"/office/topics/approve":  {selection.Textf("Approve ## a topic"), approveTopics},
	"/office/topics/decline":  {selection.Textf("Decline ## a topic"), declineTopic},
	"/office/topics/withdraw": {selection.Textf("Withdraw ## a topic"), withdrawTopic},

	"/office/staff/link":   {selection.Textf("Change the link"), linkStaff},
	"/office/staff/remove": {selection.Textf("Remove"), removeStaff},
	"/office/title":        {selection.Textf("Change the title"), setTitle},
	"/office/notice/on":    {selection.Textf("Turn the notice on"), plain(office.SetPublicNotice{On: true})},
	"/office/notice/off":   {selection.Textf("Turn the notice off"), plain(office.SetPublicNotice{})},
}

func (r stepRoute) serve(v *visit) error {
	step, err := r.read(v)
	if err != nil {
		return err
	}
	return previewOrApply(v, officeScreen("step", r.button),
		func() (office.Plan, error) { return v.Office.Preview(v.ctx, step) },
		func(stamp query.Stamp) (office.Plan, error) { return v.Office.Do(v.ctx, step, stamp) })
}

// plain is the form of a step that has no fields.
func plain(step office.Step) stepForm {
	return func(*visit) (office.Step, error) { return step, nil }
}

// listRules are the numbers of a ranked round's form. Each is zero if its field is empty.
type listRules struct{ most, least, perTeacher int }

func (v *visit) listRules() (rules listRules, err error) {
	if rules.most, err = number[int](v, "max-choices"); err != nil {
		return rules, err
	}
	if rules.least, err = number[int](v, "min-choices"); err != nil {
		return rules, err
	}
	rules.perTeacher, err = number[int](v, "max-per-teacher")
	return rules, err
}

func createRound(v *visit) (office.Step, error) {
	rules, err := v.listRules()
	return office.CreateRound{
		Name: v.field("name"), Mode: selection.Mode(v.field("mode")), By: v.field("by"), HideGrades: v.ticked("hide-grades"),
		MaxChoices: rules.most, MinChoices: rules.least, MaxPerTeacher: rules.perTeacher,
		Opens: cmp.Or(v.field("opens"), "now"), Closes: v.field("closes"), Zone: v.field("zone"),
	}, err
}

func editRound(v *visit) (office.Step, error) {
	rules, err := v.listRules()
	edit := office.EditRound{Opens: v.field("opens"), Closes: v.field("closes"), MaxChoices: rules.most}
	if zone := v.field("zone"); zone != v.cohort.Zone {
		edit.Zone = zone
	}
	if v.field("min-choices") != "" {
		edit.MinChoices = &rules.least
	}
	if v.field("max-per-teacher") != "" {
		edit.MaxPerTeacher = &rules.perTeacher
	}
	if grades := v.field("grades"); grades != "" {
		edit.HideGrades = new(grades == "hidden")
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
	return office.Assign{
		Student: selection.StudentID(v.field("id")), Teacher: selection.TeacherID(v.field("teacher")),
		Topic: selection.TopicID(v.field("topic")), AddSeat: v.ticked("add-seat"), Reason: v.field("reason"),
	}, nil
}

func unassign(v *visit) (office.Step, error) {
	return office.Unassign{Student: selection.StudentID(v.field("id")), Bar: v.ticked("bar"), Reason: v.field("reason")}, nil
}

func swap(v *visit) (office.Step, error) {
	return office.Swap{Student: selection.StudentID(v.field("id")), Other: selection.StudentID(v.field("other")), Reason: v.field("reason")}, nil
}

func allow(v *visit) (office.Step, error) {
	return office.Allow{Student: selection.StudentID(v.field("id")), Teacher: selection.TeacherID(v.field("teacher")), Reason: v.field("reason")}, nil
}

func restore(v *visit) (office.Step, error) {
	return office.Restore{ID: v.field("id"), Role: selection.Role(v.field("role")), Reason: v.field("reason")}, nil
}

func setCapacity(v *visit) (_ office.Step, err error) {
	if v.field("capacity") == "" {
		return nil, selection.Refusef("Give the new capacity.")
	}
	step := office.SetCapacity{Teacher: selection.TeacherID(v.field("id")), Topic: selection.TopicID(v.field("topic")), Reason: v.field("reason")}
	switch kind, name, _ := strings.Cut(v.field("limit"), ":"); kind {
	case "topic":
		step.Topic = selection.TopicID(name)
	case "type":
		step.Type = name
	}
	step.Capacity, err = number[int](v, "capacity")
	return step, err
}

func remove(v *visit) (office.Step, error) {
	return office.Remove{ID: v.field("id"), Role: selection.Role(v.field("role")), Reason: v.field("reason")}, nil
}
