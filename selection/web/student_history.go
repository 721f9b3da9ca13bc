package web

import (
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// moment is one line of a student's own history.
type moment struct {
	At      time.Time
	Round   string
	What    selection.Text
	Refusal selection.Text // empty if it was granted
}

// deeds words each decision for the student whom it is about.
// The reasons that the office gave are for its own eyes.
var deeds = map[selection.Role]map[selection.Action]selection.Text{
	selection.RoleStudent: {
		selection.Select:   text("You asked for a seat with {teacher}.", "您选择了 {teacher}。"),
		selection.Withdraw: text("You withdrew from {teacher}.", "您退选了 {teacher}。"),
		selection.Switch:   text("You asked to switch from {from} to {teacher}.", "您从 {from} 改选 {teacher}。"),
		selection.Choose:   text("You filed a list: {list}.", "您提交了志愿：{list}。"),
	},
	selection.RoleTeacher: {
		selection.Confirm: text("{teacher} accepted you.", "{teacher} 接收了您。"),
		selection.Reject:  text("{teacher} declined you.", "{teacher} 未接收您。"),
	},
	selection.RoleOffice: {
		selection.Choose:   text("The office filed your list: {list}.", "教务录入了您的志愿：{list}。"),
		selection.Withdraw: text("The office took {teacher} off your list.", "教务将 {teacher} 从您的志愿中移除。"),
		selection.Assign:   text("The office assigned you to {teacher}.", "教务为您指派了导师 {teacher}。"),
		selection.Place:    text("You were placed with {teacher}.", "您被统一分配给 {teacher}。"),
		selection.Unassign: text("The office took back your seat.", "教务撤销了您的名额。"),
		selection.Advance:  text("The round moved on from your current choice.", "本轮转入您的下一志愿。"),
		selection.Publish:  text("The results were published.", "本轮结果已公布。"),
		selection.Cancel:   text("The round was cancelled.", "本轮已取消。"),
		selection.Reset:    text("The rehearsal began again.", "演练已重新开始。"),
	},
}

func (v *visit) studentHistory() error {
	var moments []moment
	err := v.view(func(tx *store.Tx) error {
		teachers, err := v.directory.load(tx)
		if err != nil {
			return err
		}
		rounds, err := tx.Rounds()
		if err != nil {
			return err
		}
		entries, err := tx.StudentEntries(selection.StudentID(v.reader.ID))
		moments = ownHistory(entries, rounds, teachers)
		return err
	})
	if err != nil {
		return err
	}
	return render(v, screen{"student history", text("My history", "我的记录"), "page.js"}, moments)
}

// ownHistory is the latest entries that their student may see, newest first.
func ownHistory(entries []selection.Entry, rounds []selection.Round, teachers *directory) (moments []moment) {
	const most = 500
	roundOf := make(map[int64]selection.Round, len(rounds))
	for _, round := range rounds {
		roundOf[round.ID] = round
	}
	for _, e := range slices.Backward(entries) {
		if round := roundOf[e.Round]; len(moments) < most && shownToStudent(e, round) {
			m := moment{At: e.At, Round: round.Name, What: deed(e, teachers)}
			if e.Code != selection.OK {
				m.Refusal = e.Code.Message()
			}
			moments = append(moments, m)
		}
	}
	return moments
}

// shownToStudent hides others' failed attempts, and all that was decided in a ranked round that was never published.
func shownToStudent(e selection.Entry, round selection.Round) bool {
	sealed := round.Mode == selection.Ranked && round.Status != selection.Published
	return e.Actor == selection.RoleStudent || e.Code == selection.OK && (!sealed || e.Action == selection.Choose)
}

func deed(e selection.Entry, teachers *directory) selection.Text {
	wording, ok := deeds[e.Actor][e.Action]
	if !ok {
		return text("The office corrected your record.", "教务更正了您的记录。")
	}
	list := make([]string, len(e.Choices))
	for i, teacher := range teachers.each(e.Choices) {
		list[i] = teacher.Name
	}
	names := strings.NewReplacer("{teacher}", teachers.teacher(e.Teacher).Name, "{from}", teachers.teacher(e.From).Name, "{list}", strings.Join(list, " › "))
	return text(names.Replace(wording.EN), names.Replace(wording.ZH))
}
