package web

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

type staffPage struct {
	Members []selection.StaffMember
	// TitleFixed is set where the server's own title hides the cohort's.
	TitleFixed bool
}

func (v *visit) staff() error {
	members, err := v.Query.Staff(v.ctx)
	if err != nil {
		return err
	}
	return render(v, officeScreen("staff", selection.Textf("Staff")), staffPage{members, v.Title != ""})
}

// addedStaff is the plan of a new account and, once that is made, its only sign-in.
type addedStaff struct {
	office.Plan
	SignIn office.SignIn
}

func (v *visit) addStaff() error {
	step := office.AddStaff{ID: v.field("id"), Name: v.field("name"), CampusID: v.field("campus-id")}
	return previewOrApply(v, officeScreen("add staff", selection.Textf("Add a colleague")),
		func() (added addedStaff, err error) {
			added.Plan, err = v.Office.Preview(v.ctx, step)
			return added, err
		},
		func(stamp query.Stamp) (added addedStaff, err error) {
			added.Plan, added.SignIn, err = v.Office.AddStaff(v.ctx, step, stamp)
			return added, err
		})
}

func removeStaff(v *visit) (office.Step, error) { return office.RemoveStaff{ID: v.field("id")}, nil }

func linkStaff(v *visit) (office.Step, error) {
	return office.LinkStaff{ID: v.field("id"), CampusID: v.field("campus-id")}, nil
}

func setTitle(v *visit) (office.Step, error) { return office.SetTitle{Title: v.field("title")}, nil }
