package roster

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// fewHolders is how many people a preview and the log name, before they only count them.
const fewHolders = 10

// planCodes returns those who get a code, with the code still empty.
func planCodes(snap *store.Snapshot, request CodeRequest) (plan CodePlan, people []AccessCode, err error) {
	if people, err = codeHolders(snap, request); err != nil {
		return plan, nil, err
	}
	if people, err = request.choose(people, snap.Cohort); err != nil {
		return plan, nil, err
	}
	staff, err := query.LoadStaff(snap)
	if err != nil {
		return plan, nil, err
	}
	plan.CodeTotals = countCodes(people)
	plan.OfficeLacksCode = len(staff) == 0 && plan.Office == 0
	if len(request.Reissue) > 0 || len(people) <= fewHolders {
		for i := range people {
			plan.People = append(plan.People, people[i].person())
		}
	}
	plan.Stamp, err = stampOfCodes(snap.Cohort, people)
	return plan, people, err
}

// stampOfCodes changes with who gets a code, and with the codes that they have.
func stampOfCodes(cohort selection.Cohort, people []AccessCode) (query.Stamp, error) {
	type holder struct {
		selection.Actor
		Issue int64
	}
	holders := make([]holder, len(people))
	for i := range people {
		holders[i] = holder{people[i].Actor, people[i].replaces.Issue()}
	}
	return query.StampOf(cohort, holders)
}

func countCodes(codes []AccessCode) (totals selection.CodeTotals) {
	counts := map[selection.Role]*int{selection.RoleStudent: &totals.Students, selection.RoleTeacher: &totals.Teachers, selection.RoleOffice: &totals.Office}
	for i := range codes {
		*counts[codes[i].Role]++
		if codes[i].replaces != (auth.Credential{}) {
			totals.Replaced++
		}
		if len(codes) <= fewHolders {
			totals.Holders = append(totals.Holders, codes[i].person().Label())
		}
	}
	return totals
}

// choose keeps those who get a code. A file of students' codes is handed out, so the office's
// go into one of their own. Only a rehearsal's file has the shared account's too, for storms.
func (request CodeRequest) choose(people []AccessCode, cohort selection.Cohort) ([]AccessCode, error) {
	if len(request.Reissue) > 0 {
		return request.chooseNamed(people, cohort)
	}
	return slices.DeleteFunc(people, func(p AccessCode) bool {
		apart := p.Role == selection.RoleOffice && request.Role == "" && (p.Actor != selection.Office || !cohort.IsRehearsal())
		return apart || p.Actor == request.Except || p.replaces != (auth.Credential{}) && !request.ReissueAll
	}), nil
}

func (request CodeRequest) chooseNamed(people []AccessCode, cohort selection.Cohort) ([]AccessCode, error) {
	named, err := keepNamed(people, request.Reissue)
	switch totals := countCodes(named); {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(named, func(p AccessCode) bool { return p.Actor == request.Except }):
		return nil, selection.Refusef("you cannot replace the code that you are signed in with: sign in with another staff account, and replace it from there. %s makes one", selection.NextAddStaff)
	case totals.Office > 0 && totals.Office < totals.Total() && !cohort.IsRehearsal():
		return nil, selection.Refusef("the office's codes never share a file with those of students or teachers: ask for them apart. No code was changed")
	}
	return named, nil
}

// codeHolders lists who may have a code, within the request's role and major, each with their present credential.
func codeHolders(snap *store.Snapshot, request CodeRequest) ([]AccessCode, error) {
	if request.Role != "" && !request.Role.SignsIn() {
		return nil, selection.Refusef("the role must be student, teacher or office, not %q", request.Role)
	}
	people, err := request.rosterWithin(snap)
	if err != nil {
		return nil, err
	}
	accounts, err := snap.Accounts()
	byActor := query.Keyed(accounts, func(a store.Account) selection.Actor { return a.Actor })
	for i := range people {
		people[i].replaces = byActor[people[i].Actor].Credential
	}
	return people, err
}

func (request CodeRequest) rosterWithin(snap *store.Snapshot) ([]AccessCode, error) {
	role, major := request.Role, selection.MajorKey(request.Major)
	staff, err := query.OfficeAccounts(snap)
	if err != nil {
		return nil, err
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
	for _, member := range staff {
		add(member.Actor(), member.Name)
	}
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
	known, matches := selection.Spellings{}, make(map[string]int, len(ids))
	for _, p := range people {
		known.Add(p.ID)
	}
	stored := func(typed string) string {
		id, _ := known.Find(typed)
		return id
	}
	for _, id := range ids {
		matches[stored(id)] = 0
	}
	var named []AccessCode
	for _, p := range people {
		if _, wanted := matches[p.ID]; wanted {
			matches[p.ID]++
			named = append(named, p)
		}
	}
	for _, id := range ids {
		switch n := matches[stored(id)]; {
		case n == 0:
			return nil, selection.Refusef("nobody has the ID %q in the role and major asked for, and no code was changed", id)
		case n > 1:
			return nil, selection.Refusef("%q is an ID in more than one role: say which with %s", id, selection.NextRole)
		}
	}
	return named, nil
}
