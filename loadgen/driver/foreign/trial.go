package foreign

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/profile"
	"github.com/duoselect/duoselect/selection"
)

// A trial plays one student through a profile.
type trial struct {
	*conn
	call driver.Call
}

// Try plays one student through each step and query: sign in, select, and withdraw
// if the profile can. It empties the system first only if told to reset.
// It returns what happened, with secrets masked, even when it fails.
func (d *Driver) Try(ctx context.Context, reset bool, lang selection.Lang) ([]Entry, error) {
	t := trial{conn: d.conn(0)}
	defer t.Close()
	t.watch = &transcript{lang: lang}
	for _, placeholder := range d.profile.Placeholders(profile.FromEnv) {
		t.watch.hide(d.profile.Env(placeholder.Name))
	}
	err := t.play(ctx, reset)
	return t.watch.masked(), err
}

func (t *trial) play(ctx context.Context, reset bool) error {
	tables, err := t.inspect(ctx)
	if err == nil && reset {
		tables, err = t.confirmAndReset(ctx, tables)
	}
	if err != nil {
		return err
	}
	t.Use(t.cohortOf(tables))
	if err := t.useTeachers(tables); err != nil {
		return err
	}
	t.showTables(tables)
	if err := t.choosePeople(tables); err != nil {
		return err
	}
	if err := t.do(ctx, plan.SignIn); err != nil {
		return err
	}
	if err := t.doAndCount(ctx, plan.Select, 1); err != nil {
		return err
	}
	if len(t.profile.Withdraw) == 0 {
		t.watch.note("the profile has no withdraw, so this selection stays until the next reset")
		return nil
	}
	return t.doAndCount(ctx, plan.Withdraw, 0)
}

func (t *trial) showTables(tables *profile.Tables) {
	seats := 0
	for _, teacher := range tables.Teachers {
		seats += teacher.Capacity
	}
	t.showQuery("teachers", t.profile.TeachersQuery)
	t.watch.note("%d teachers with %d seats in %s, for %d students", len(tables.Teachers), seats, tables.Database, len(t.students))
	if !tables.HasCounter {
		t.watch.note("there is no column held or remain, so no counter is checked")
	}
	t.showQuery("selections", t.profile.SelectionsQuery)
	t.watch.note("seats held: %d", len(tables.Seats))
}

func (t *trial) showQuery(key string, query profile.Statement) {
	t.watch.begin(key, query.Line)
	t.watch.last().Sent = []string{query.Text}
}

// choosePeople picks a student without a seat and a teacher with one free, so that nobody's selection is touched.
func (t *trial) choosePeople(tables *profile.Tables) error {
	seated := map[string]bool{}
	for _, seat := range tables.Seats {
		seated[seat.StudentID] = true
	}
	student := slices.IndexFunc(t.cohort.Students, func(id string) bool { return !seated[id] })
	teacher := slices.IndexFunc(tables.Teachers, func(t profile.Teacher) bool { return t.Held < t.Capacity && t.Remain > 0 })
	if student < 0 || teacher < 0 {
		return selection.Errorf("the check needs a student without a seat and a teacher with a free one; add --reset to empty the system first")
	}
	t.call = driver.Call{Student: plan.Student(student), Teacher: t.cohort.Index().Teacher(tables.Teachers[teacher].ID()), From: plan.Nobody}
	for column, value := range t.students[t.cohort.Students[student]] {
		// A password may be the same as the ID, which is then hidden too.
		if column != "id" {
			t.watch.hide(value)
		}
	}
	return nil
}

func (t *trial) do(ctx context.Context, op plan.Op) error {
	t.call.Op = op
	switch reply := t.Do(ctx, &t.call); {
	case reply.Err != nil:
		return reply.Err
	case reply.Code != history.OK:
		return t.profile.AnswersAt.Errorf("%s should have succeeded, but its reply was read as %s; check the rules and their order", op, reply.Code)
	}
	return ctx.Err()
}

// doAndCount checks that the selections query shows what the action did.
func (t *trial) doAndCount(ctx context.Context, op plan.Op, want int) error {
	if err := t.do(ctx, op); err != nil {
		return err
	}
	audit, err := t.Audit(ctx)
	if err != nil {
		return err
	}
	student, teacher, rows := t.cohort.StudentID(t.call.Student), t.cohort.TeacherID(t.call.Teacher), 0
	for _, record := range audit.Records {
		if record.StudentID == student && record.TeacherID == teacher {
			rows++
		}
	}
	t.showQuery("selections", t.profile.SelectionsQuery)
	t.watch.note("rows for student %s and teacher %s: %d", student, teacher, rows)
	if rows != want {
		return t.profile.SelectionsQuery.Errorf("after %s succeeded, the selections query gives %d rows for student %q and teacher %q, not %d; check that it gives the IDs of the students file and of the teachers query, that database is the target's, and that settle is long enough", op, rows, student, teacher, want)
	}
	return nil
}
