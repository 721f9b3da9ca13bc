package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

var demoCohort = seeds.Spec{Teachers: 12, Students: 60, Capacity: 6, Seed: 7}

// demoTaken is how many of each teacher's seats are taken at the start, so that
// the pages have something to show. The first teacher is the one who signs in.
var demoTaken = []int{3, 6, 1, 5, 0, 2, 4, 0, 6, 1, 2, 3}

type demoSignIn struct {
	Role selection.Role `json:"role"`
	ID   string         `json:"id"`
	Name string         `json:"name"`
	Code string         `json:"code"`
}

// prepare runs before --db is opened, and for a demo points it at a throwaway cohort.
func (o *pagesOptions) prepare(ctx context.Context, a *app) (cleanUp func(), err error) {
	if !o.demo {
		return func() {}, nil
	}
	folder, err := os.MkdirTemp("", "duoselect-demo-")
	if err != nil {
		return nil, selection.Refusef("make a folder for the demo: %w", err)
	}
	// Whatever the environment names is someone's real round.
	a.db, a.redis = filepath.Join(folder, "demo.db"), ""
	s, err := store.Create(ctx, a.db)
	if err == nil {
		o.signIns, err = seedDemo(ctx, s, a.lang)
		err = errors.Join(err, s.Close())
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	return func() { _ = os.RemoveAll(folder) }, nil
}

func seedDemo(ctx context.Context, s *store.Store, lang selection.Lang) (signIns []demoSignIn, err error) {
	teachers, students := seeds.Generate(demoCohort)
	opens, o := time.Now().Truncate(time.Minute), office.New(s, time.Now)
	round := selection.Round{Name: selection.Textf("Round 1").In(lang), Opens: opens, Closes: opens.Add(8 * time.Hour)}
	if _, err := o.CreateRehearsal(ctx, office.Rehearsal{Teachers: teachers, Students: students, Round: round}); err != nil {
		return nil, err
	}
	err = s.Update(ctx, func(tx *store.Tx) error { return tx.Require(demoSelections(teachers, students[1:])...) })
	if err != nil {
		return nil, err
	}
	// Everyone else is left without a code, for the office's page to issue.
	players := roster.CodeRequest{Reissue: []string{string(students[0].ID), string(teachers[0].ID), selection.Office.ID}}
	_, err = o.Registrar().IssueCodes(ctx, players, "", func(codes []roster.AccessCode) error {
		signIns = nil
		for _, code := range slices.Backward(codes) {
			signIns = append(signIns, demoSignIn{code.Role, code.ID, code.Name, code.Code})
		}
		return nil
	})
	return signIns, err
}

func demoSelections(teachers []selection.Teacher, students []selection.Student) (commands []*selection.Command) {
	const stride = 7 // shares no factor with the number of students, and mixes their majors
	for i, taken := range demoTaken {
		for range taken {
			id := students[len(commands)*stride%len(students)].ID
			commands = append(commands, &selection.Command{
				Action: selection.Select, Actor: selection.Actor{Role: selection.RoleStudent, ID: string(id)},
				At: time.Now(), Students: []selection.StudentID{id}, Teacher: teachers[i].ID,
			})
		}
	}
	return commands
}

func (o *pagesOptions) printSignIns(out *render.Printer) {
	if !o.demo {
		return
	}
	out.Linef("This rehearsal is thrown away at Ctrl-C. Sign in with a role, its ID and its access code:")
	for _, s := range o.signIns {
		out.Linef("  %-8s %-11s %s  %s", s.Role, s.ID, s.Code, s.Name)
	}
	student, teacher := o.signIns[0], o.signIns[1]
	out.Linef("Try it: as the student select %s, as the teacher accept %s, then as the office close and publish the round.", teacher.Name, student.Name)
}
