package roster

import (
	"context"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
)

// CodeRequest says who gets a code. Its zero value is every student and teacher who has none.
type CodeRequest struct {
	Role selection.Role
	// Major keeps to its students or, with RoleTeacher, the teachers who take it.
	Major string
	// Reissue names the only people to get one, whether or not they have one.
	Reissue    []string
	ReissueAll bool
	// Except keeps their code, so that nobody can lock themselves out.
	Except selection.Actor
}

// AccessCode is one person's code. Only its hash is stored.
type AccessCode struct {
	selection.Actor
	Name, Code string
	// credential checks Code, and replaces checked the earlier code. It is zero if there was none.
	credential, replaces auth.Credential
}

func (c *AccessCode) person() query.Person { return query.Person{Role: c.Role, ID: c.ID, Name: c.Name} }

// CodePlan counts the codes that a request issues.
type CodePlan struct {
	selection.CodeTotals
	// People are those whom the request names, or all who get a code if they are few.
	People []query.Person `json:"-"`
	// OfficeLacksCode is set if nobody could sign in as the office afterwards.
	OfficeLacksCode bool        `json:"office_lacks_code"`
	Stamp           query.Stamp `json:"-"`
}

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
		if plan, codes, err = drawCodes(tx.Snapshot, request, previewed); err != nil {
			return err
		}
		if err := r.saveCodes(tx, codes); err != nil {
			return err
		}
		return keep(codes)
	})
	return plan, err
}

// drawCodes makes the codes of a request, and stores nothing.
func drawCodes(snap *store.Snapshot, request CodeRequest, previewed query.Stamp) (CodePlan, []AccessCode, error) {
	plan, codes, err := planCodes(snap, request)
	if err != nil {
		return plan, nil, err
	}
	for i := range codes {
		codes[i].Code, codes[i].credential = auth.NewCode()
	}
	return plan, codes, previewed.Check(plan.Stamp)
}

// saveCodes makes codes their holders' own, and puts that on record.
func (r *Registrar) saveCodes(tx *store.Tx, codes []AccessCode) error {
	if len(codes) == 0 {
		return nil
	}
	accounts := make([]store.Account, len(codes))
	var notes []*selection.Command
	for i, code := range codes {
		if code.replaces != (auth.Credential{}) && code.Role != selection.RoleOffice {
			notes = append(notes, r.noteOn(code.Role, code.ID, selection.ReplaceCode))
		}
		accounts[i] = store.Account{Actor: code.Actor, Credential: code.credential}
	}
	if err := tx.SaveAccounts(accounts); err != nil {
		return err
	}
	step := r.command(selection.IssueCodes)
	step.Facts.Codes = new(countCodes(codes))
	return tx.PutOnRecord(append(notes, step)...)
}

// CodeTable is the file of codes. Programs read it, so it has one language.
func CodeTable(codes []AccessCode) sheet.Output {
	table := sheet.Output{Name: "codes", Columns: []sheet.Column{{Header: "role"}, {Header: "id"}, {Header: "name"}, {Header: "code"}}}
	for _, c := range codes {
		table.Rows = append(table.Rows, []string{string(c.Role), c.ID, c.Name, c.Code})
	}
	return table
}
