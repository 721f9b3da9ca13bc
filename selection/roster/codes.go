package roster

import (
	"context"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
)

// CodeRequest says who gets a code. Its zero value is everyone who has none.
type CodeRequest struct {
	Role selection.Role
	// Major keeps to its students or, with RoleTeacher, the teachers who take it.
	Major string
	// Reissue names the only people to get one, whether or not they have one.
	Reissue    []string
	ReissueAll bool
}

// AccessCode is one person's code. Only its hash is stored.
type AccessCode struct {
	selection.Actor
	Name, Code string
	replaces   bool // an earlier code
}

// CodePlan counts the codes that a request issues.
type CodePlan struct {
	Students int `json:"students"`
	Teachers int `json:"teachers"`
	Office   int `json:"office"`
	// Replaced is how many of them end an earlier code and its sessions.
	Replaced int         `json:"replaced"`
	Stamp    query.Stamp `json:"-"`
}

// Total is the number of codes.
func (p CodePlan) Total() int { return p.Students + p.Teachers + p.Office }

// PreviewCodes counts what IssueCodes would issue.
func (r *Registrar) PreviewCodes(ctx context.Context, request CodeRequest) (plan CodePlan, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) (err error) {
		plan, _, err = planCodes(snap, request)
		return err
	})
	return plan, err
}

// IssueCodes hands new codes to keep, and commits them only once it has
// returned nil, since that is the only copy. After a lost race for a lock keep
// is called again, and the codes of the last call are the ones that count.
func (r *Registrar) IssueCodes(ctx context.Context, request CodeRequest, previewed query.Stamp, keep func([]AccessCode) error) (plan CodePlan, err error) {
	err = r.store.Update(ctx, func(tx *store.Tx) (err error) {
		var codes []AccessCode
		if plan, codes, err = planCodes(tx.Snapshot, request); err != nil {
			return err
		}
		if err := previewed.Check(plan.Stamp); err != nil {
			return err
		}
		accounts := make([]store.Account, len(codes))
		var notes []*selection.Command
		for i := range codes {
			if codes[i].replaces {
				notes = append(notes, r.noteOn(codes[i].Role, codes[i].ID, selection.ReplaceCode))
			}
			accounts[i].Actor = codes[i].Actor
			codes[i].Code, accounts[i].Credential = auth.NewCode()
		}
		if err := tx.SaveAccounts(accounts); err != nil {
			return err
		}
		if err := tx.PutOnRecord(notes...); err != nil {
			return err
		}
		return keep(codes)
	})
	return plan, err
}

// CodeTable is the file of codes. Programs read it, so it has one language.
func CodeTable(codes []AccessCode) sheet.Output {
	table := sheet.Output{Name: "codes", Columns: []sheet.Column{{Header: "role"}, {Header: "id"}, {Header: "name"}, {Header: "code"}}}
	for _, c := range codes {
		table.Rows = append(table.Rows, []string{string(c.Role), c.ID, c.Name, c.Code})
	}
	return table
}

// planCodes returns those who get a code, with the code still empty.
func planCodes(snap *store.Snapshot, request CodeRequest) (plan CodePlan, people []AccessCode, err error) {
	if people, err = codeHolders(snap, request); err != nil {
		return plan, nil, err
	}
	accounts, err := snap.Accounts()
	if err != nil {
		return plan, nil, err
	}
	hasCode := make(map[selection.Actor]bool, len(accounts))
	for _, account := range accounts {
		hasCode[account.Actor] = true
	}
	if len(request.Reissue) > 0 {
		if people, err = keepNamed(people, request.Reissue); err != nil {
			return plan, nil, err
		}
	} else if !request.ReissueAll {
		people = slices.DeleteFunc(people, func(p AccessCode) bool { return hasCode[p.Actor] })
	}
	counts := map[selection.Role]*int{selection.RoleStudent: &plan.Students, selection.RoleTeacher: &plan.Teachers, selection.RoleOffice: &plan.Office}
	for i, p := range people {
		*counts[p.Role]++
		if hasCode[p.Actor] {
			people[i].replaces = true
			plan.Replaced++
		}
	}
	plan.Stamp, err = query.StampOf(snap.Cohort, request) // the cohort's version covers people and codes
	return plan, people, err
}

// codeHolders lists who may have a code, within the request's role and major.
func codeHolders(snap *store.Snapshot, request CodeRequest) ([]AccessCode, error) {
	role, major := request.Role, selection.MajorKey(request.Major)
	if role != "" && !role.SignsIn() {
		return nil, selection.Refusef("the role must be student, teacher or office, not %q", role)
	}
	teachers, err := snap.Teachers()
	if err != nil {
		return nil, err
	}
	students, err := snap.Students()
	if err != nil {
		return nil, err
	}
	students = slices.DeleteFunc(students, func(s selection.Student) bool {
		return s.Removed || major != "" && selection.MajorKey(s.Major) != major
	})
	if major != "" && len(students) == 0 {
		return nil, selection.Refusef("no student has the major %q: write it as the roster does", request.Major)
	}
	var people []AccessCode
	add := func(actor selection.Actor, name string) {
		if actor.Role == role || role == "" && (major == "" || actor.Role == selection.RoleStudent) {
			people = append(people, AccessCode{Actor: actor, Name: name})
		}
	}
	add(selection.Office, "教务办公室")
	for _, t := range teachers {
		if !t.Removed && (major == "" || t.Takes(request.Major)) {
			add(selection.Actor{Role: selection.RoleTeacher, ID: string(t.ID)}, t.Name)
		}
	}
	for _, s := range students {
		add(selection.Actor{Role: selection.RoleStudent, ID: string(s.ID)}, s.Name)
	}
	return people, nil
}

func keepNamed(people []AccessCode, ids []string) ([]AccessCode, error) {
	matches := make(map[string]int, len(ids))
	for _, id := range ids {
		matches[strings.TrimSpace(id)] = 0
	}
	var named []AccessCode
	for _, p := range people {
		if _, wanted := matches[p.ID]; wanted {
			matches[p.ID]++
			named = append(named, p)
		}
	}
	for _, id := range ids {
		switch n := matches[strings.TrimSpace(id)]; {
		case n == 0:
			return nil, selection.Refusef("nobody has the ID %q in the role and major asked for, and no code was changed", id)
		case n > 1:
			return nil, selection.Refusef("%q is an ID in more than one role: say which with %s", id, selection.NextRole)
		}
	}
	return named, nil
}
