package roster_test

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

// wantRows checks that each row of a table, its cells joined by commas, begins as want does.
func (c imported) wantRows(table sheet.Output, err error) func(want ...string) {
	return func(want ...string) {
		c.t.Helper()
		if c.ok(err); len(table.Rows) != len(want) {
			c.t.Fatalf("want %q, got %q", want, table.Rows)
		}
		for i, row := range table.Rows {
			if got := strings.Join(row, ","); !strings.HasPrefix(got, want[i]) {
				c.t.Errorf("want %s\n got %s", want[i], got)
			}
		}
	}
}

func TestExportsShowEveryoneAndHowTheyFared(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		ctx := c.t.Context()
		_, err := c.Import(ctx, rosterOf("", "id,name\n004,卯\n"), false, "")
		c.ok(err)
		assign := &selection.Command{Action: selection.Assign, Actor: selection.Office, At: time.Now(), Students: []selection.StudentID{"004"}, Teacher: "02"}
		c.decide(storetest.ByStudent(selection.Select, "001", "03"), assign)
		storetest.Apply(c.t, c.store, storetest.ByStudent(selection.Select, "002", "03")) // full

		c.wantRows(c.ExportStudents(ctx, selection.English))(
			"001,子,数学,SELECTED,03,丙,,waiting,rush,,rehearsal,20",
			"002,丑,数学,INIT,,,,chose but lost,,,,",
			"003,寅,法学,INIT,,,,never chose,,,,",
			"004,卯,,CONFIRMED,02,乙,法律系,placed,office,,rehearsal,20")
		c.wantRows(c.ExportTeachers(ctx, selection.English))("01,甲,2,2,0,0,数学系,,", "02,乙,1,0,1,1,法律系,004,卯", "03,丙,1,0,1,0,,001,子")
		c.wantRows(c.ExportOwnList(ctx, "03", selection.Chinese))("001,子,数学,3.5,,待答复")
	})
}

func TestAListOnFileIsNotASeat(t *testing.T) {
	withImported(t, selection.Ranked, func(c imported) {
		ctx := c.t.Context()
		_, err := c.load(choiceHeader+"001,03,01\n002,03,01\n", "", false)
		c.ok(err)
		c.wantRows(c.ExportOwnList(ctx, "01", selection.English))() // lists can still change
		c.passDeadline()
		c.decide(storetest.ByTeacher(selection.Reject, "03", "001"))
		_, err = office.New(c.store, time.Now).Do(ctx, office.AdvanceRound{}, "")
		c.ok(err)
		c.decide(storetest.ByTeacher(selection.Confirm, "01", "001"))
		c.wantRows(c.ExportOwnList(ctx, "01", selection.English))("001,子,数学,3.5,2,confirmed", "002,丑,数学,,2,waiting")
		c.wantRows(c.ExportStudents(ctx, selection.English))(
			"001,子,数学,CONFIRMED,01,甲,数学系,placed,ranked,2,rehearsal,20", "002,丑,数学,SELECTING,,,,waiting,,,,", "003,")
	})
}
