package selection

import (
	"errors"
	"strings"
	"testing"
)

func TestACampusIdentityReachesOnlyItsOwnAccount(t *testing.T) {
	wang, li, zhao := Actor{RoleOffice, "wang"}, Actor{RoleOffice, "li"}, Actor{RoleOffice, "zhao"}
	campus := NewCampus([]StudentID{"S1", "S2", "007", "0042"}, []TeacherID{"T1", "T2", "007"}, map[string]Actor{"W9": wang, "T2": li, "S2": zhao})
	for _, c := range []struct {
		ids          string
		role, wanted Role
		want         Actor
		refusal      error
	}{
		{ids: "S1", want: Actor{RoleStudent, "S1"}},
		{ids: "ｓ１", want: Actor{RoleStudent, "S1"}},
		{ids: "OLD,S1,s1", want: Actor{RoleStudent, "S1"}},
		{ids: "S1", wanted: RoleOffice, want: Actor{RoleStudent, "S1"}},
		{ids: "T1", wanted: RoleOffice, want: Actor{RoleTeacher, "T1"}},
		{ids: "42", refusal: ErrOnNoRoster},
		{ids: "S1", role: RoleTeacher, refusal: ErrOnNoRoster},
		{ids: "T1", role: RoleStudent, refusal: ErrOnNoRoster},
		{ids: "S1,0042", refusal: ErrSharedID},
		{ids: "007", wanted: RoleTeacher, refusal: ErrSharedID},
		{ids: "007", role: RoleStudent, wanted: RoleTeacher, want: Actor{RoleStudent, "007"}},
		{ids: "007", role: RoleTeacher, want: Actor{RoleTeacher, "007"}},
		{ids: "W9", want: wang},
		{ids: "W9", role: RoleStudent, refusal: ErrOnNoRoster},
		{ids: "wang", refusal: ErrOnNoRoster},
		{ids: "office", wanted: RoleOffice, refusal: ErrOnNoRoster},
		{ids: "S2", wanted: RoleOffice, refusal: ErrSharedID},
		{ids: "S2", role: RoleTeacher, want: zhao},
		{ids: "T2", refusal: ErrTwoRoles},
		{ids: "T2", wanted: RoleOffice, want: li},
		{ids: "T2", wanted: RoleTeacher, want: Actor{RoleTeacher, "T2"}},
	} {
		got, err := campus.Account(Identity{IDs: strings.Split(c.ids, ","), Role: c.role}, c.wanted)
		if got != c.want || !errors.Is(err, c.refusal) {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}
