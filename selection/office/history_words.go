package office

import (
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// narrator puts journal entries into plain words.
type narrator struct {
	clock  Clock
	own    bool // the reader is the student
	rounds map[int64]selection.Round
	names  map[selection.Actor]string
	// list is the last one that the entries so far have shown filed.
	list []selection.TeacherID
}

func newNarrator(tx *store.Tx, now time.Time, own bool) (*narrator, error) {
	clock, err := NewClock(now, tx.Cohort.Zone)
	if err != nil {
		return nil, err
	}
	rounds, err := tx.Rounds()
	return &narrator{clock: clock, own: own, rounds: keyed(rounds, func(r selection.Round) int64 { return r.ID })}, err
}

func (n *narrator) narrate(tx *store.Tx, entries []selection.Entry) (events []Event, err error) {
	var students []selection.StudentID
	var teachers []selection.TeacherID
	for _, e := range entries {
		students = append(students, e.Student)
		teachers = append(append(teachers, e.Teacher, e.From, e.After.Teacher), e.Choices...)
	}
	if n.names, err = tx.Names(students, teachers); err != nil {
		return nil, err
	}
	for _, e := range entries {
		event := Event{n.clock.Local(e.At), n.rounds[e.Round].Name, e.Actor, e.Action, e.Student, e.Teacher, e.Code, n.words(e)}
		if e.Action == selection.Cancel || e.Action == selection.Reset {
			event.Teacher = "" // it may be a result that was never published
		}
		events = append(events, event)
	}
	return events, nil
}

type deed struct {
	actor  selection.Role
	action selection.Action
}

// wording tells a deed as done and, where it can be refused, as attempted.
type wording struct{ done, tried selection.Text }

func phrase(en, zh string) selection.Text { return selection.Text{EN: en, ZH: zh} }

var wordings = map[deed]wording{
	{selection.RoleStudent, selection.Select}: {
		phrase("{student} took a seat with {teacher}.", "{student} 选中了 {teacher}。"),
		phrase("{student} asked for a seat with {teacher}.", "{student} 申请选择 {teacher}。"),
	},
	{selection.RoleStudent, selection.Withdraw}: {
		phrase("{student} withdrew from {teacher}.", "{student} 退选了 {teacher}。"),
		phrase("{student} asked to withdraw from {teacher}.", "{student} 申请退选 {teacher}。"),
	},
	{selection.RoleStudent, selection.Switch}: {
		phrase("{student} switched from {from} to {teacher}.", "{student} 从 {from} 改选了 {teacher}。"),
		phrase("{student} asked to switch from {from} to {teacher}.", "{student} 申请从 {from} 改选 {teacher}。"),
	},
	{selection.RoleStudent, selection.Choose}: {
		phrase("{student} filed a list: {list}.", "{student} 提交了志愿：{list}。"),
		phrase("{student} tried to file a list: {list}.", "{student} 尝试提交志愿：{list}。"),
	},
	{selection.RoleTeacher, selection.Confirm}: {
		phrase("{teacher} accepted {student}.", "{teacher} 接收了 {student}。"),
		phrase("{teacher} tried to accept {student}.", "{teacher} 尝试接收 {student}。"),
	},
	{selection.RoleTeacher, selection.Reject}: {
		phrase("{teacher} declined {student}.", "{teacher} 婉拒了 {student}。"),
		phrase("{teacher} tried to decline {student}.", "{teacher} 尝试婉拒 {student}。"),
	},
	{selection.RoleOffice, selection.Assign}: {
		phrase("The office assigned {student} to {teacher}.", "教务将 {student} 指派给 {teacher}。"),
		phrase("The office tried to assign {student} to {teacher}.", "教务尝试将 {student} 指派给 {teacher}。"),
	},
	{selection.RoleOffice, selection.Unassign}: {
		phrase("The office took back the seat of {student} with {teacher}.", "教务撤销了 {student} 在 {teacher} 名下的名额。"),
		phrase("The office tried to take back a seat from {student}.", "教务尝试撤销 {student} 的名额。"),
	},
	{selection.RoleOffice, selection.SetCapacity}: {
		phrase("The office changed the capacity of {teacher}.", "教务调整了 {teacher} 的名额。"),
		phrase("The office tried to lower the capacity of {teacher}.", "教务尝试调低 {teacher} 的名额。"),
	},
	{selection.RoleOffice, selection.RemoveTeacher}: {
		phrase("The office removed {teacher} from the cohort.", "教务将 {teacher} 从本届移除。"),
		phrase("The office tried to remove {teacher} from the cohort.", "教务尝试将 {teacher} 从本届移除。"),
	},
	{selection.RoleOffice, selection.RemoveStudent}:  {done: phrase("The office removed {student} from the cohort.", "教务将 {student} 从本届移除。")},
	{selection.RoleOffice, selection.ImportCapacity}: {done: phrase("A roster changed the capacity of {teacher}.", "导入名单时更新了 {teacher} 的名额。")},
	{selection.RoleOffice, selection.Choose}:         {done: phrase("The office filed a list for {student}: {list}.", "教务为 {student} 录入了志愿：{list}。")},
	{selection.RoleOffice, selection.Withdraw}:       {done: phrase("{teacher} left the cohort and came off the list of {student}.", "{teacher} 已退出本届，从 {student} 的志愿中删去。")},
	{selection.RoleOffice, selection.Place}:          {done: phrase("{student} was placed with {teacher}.", "{student} 被统一分配给 {teacher}。")},
	{selection.RoleOffice, selection.Advance}:        {done: phrase("{teacher} had not accepted {student} when the office began the next pass.", "教务转入下一志愿时，{teacher} 尚未接收 {student}。")},
	{selection.RoleOffice, selection.Publish}:        {done: phrase("The round was published, which confirmed {student} with {teacher}.", "本轮公布，{student} 确认由 {teacher} 指导。")},
	{selection.RoleOffice, selection.Cancel}:         {done: phrase("The round was cancelled, which undid the seat or list of {student}.", "本轮取消，{student} 在本轮的名额或志愿作废。")},
	{selection.RoleOffice, selection.Reset}:          {done: phrase("The rehearsal began again for {student}.", "演练重新开始，{student} 的记录已清空。")},
	{selection.RoleOffice, selection.Accept}:         {done: phrase("The office checked the record of {student}, and kept it as it was.", "教务核查了 {student} 的记录，并认可其现状。")},
	{selection.RoleOffice, selection.Bar}:            {done: phrase("The office put on record that {teacher} declines {student}.", "教务记录了 {teacher} 对 {student} 的婉拒。")},
	{selection.RoleOffice, selection.Allow}:          {done: phrase("The office let {student} ask {teacher} again.", "教务允许 {student} 再次申请 {teacher}。")},
	{selection.RoleRepair, selection.Accept}:         {done: phrase("A repair undid what was decided on the damaged record of {student}.", "修复时撤销了依据 {student} 的错误记录做出的决定。")},
	{selection.RoleRepair, selection.Bar}:            {done: phrase("A repair restored the rejection of {student} by {teacher}.", "修复时恢复了 {teacher} 对 {student} 的婉拒。")},
	{selection.RoleRepair, selection.Allow}:          {done: phrase("A repair removed a rejection of {student} that {teacher} never gave.", "修复时删除了 {teacher} 并未对 {student} 做出的婉拒。")},
	{selection.RoleRepair, selection.Recount}:        {done: phrase("A repair recounted the seats of {teacher}.", "修复时重新清点了 {teacher} 的名额。")},
	{selection.RoleRepair, selection.Evict}:          {done: phrase("A repair took back the seat of {student} with {teacher}.", "修复时收回了 {student} 在 {teacher} 名下的名额。")},
	{selection.RoleRepair, selection.Restore}:        {done: phrase("A repair restored the record of {student}.", "修复时恢复了 {student} 的记录。")},
}

var publishedWithoutSeat = phrase("The round was published with no seat for {student}: no teacher on the list accepted them, and no placement seated them.",
	"本轮公布，{student} 未获录取：志愿导师均未接收，也未经统一分配获得名额。")

var placedHow = map[selection.Source]selection.Text{
	selection.FromStable:  phrase("The method was stable placement.", "方法为稳定匹配。"),
	selection.FromOptimal: phrase("The method was optimal placement.", "方法为整体最优。"),
	selection.FromFill:    phrase("No choice of theirs had a seat for them, so they got one that was left.", "因没有可录取的志愿，调剂到空余名额。"),
}

func (n *narrator) words(e selection.Entry) selection.Text {
	if e.Action.Amends() {
		return n.amendmentWords(e)
	}
	wording, known := wordings[deed{e.Actor, e.Action}]
	text := wording.done
	switch {
	case !known:
		text = selection.Textf("%s: %s {student} {teacher}.", "%s：%s {student} {teacher}。", e.Actor, e.Action)
	case e.Code != selection.OK && wording.tried.EN != "":
		text = wording.tried
	case e.Action == selection.Publish && e.After.State == selection.Init:
		text = publishedWithoutSeat
	}
	list := make([]string, len(e.Choices))
	for i, id := range e.Choices {
		list[i] = n.teacher(id)
	}
	names := strings.NewReplacer("{student}", n.name(selection.RoleStudent, string(e.Student)),
		"{teacher}", n.teacher(e.Teacher), "{from}", n.teacher(e.From), "{list}", strings.Join(list, " > "))
	text = phrase(names.Replace(text.EN), names.Replace(text.ZH))
	for _, more := range n.sequel(e) {
		text = selection.Textf("%s %s", "%s%s", text, more)
	}
	return text
}

// sequel is what followed from an entry, and why it was made.
func (n *narrator) sequel(e selection.Entry) (sentences []selection.Text) {
	say := func(en, zh string, args ...any) { sentences = append(sentences, selection.Textf(en, zh, args...)) }
	struck := e.After.State == selection.Selecting && (e.Action == selection.Reject || e.Action == selection.Advance)
	switch {
	case e.Code != selection.OK:
		say("Refused: %s", "未成功：%s", e.Code.Message())
	case e.Action == selection.Choose:
		n.list = e.Choices
	case struck && e.After.Teacher == "":
		say("No choice was left on the list.", "志愿已用完。")
	case struck:
		say("The next choice was %s.", "下一志愿为 %s。", n.teacher(e.After.Teacher))
	case e.Action == selection.Assign && e.From != "" && !n.own: // that seat may never have been published
		say("The seat with %s was given back.", "原在 %s 名下的名额退回。", n.teacher(e.From))
	case e.Action == selection.Place:
		say("%s", "%s", placedHow[selection.Source(e.Detail)])
		if rank := slices.Index(n.list, e.Teacher) + 1; rank > 1 && selection.Source(e.Detail) != selection.FromFill {
			say("That was choice %d; those before it went to other students or were not open to them.", "这是第 %d 志愿；更靠前的志愿已录取其他学生，或不招收该生。", rank)
		}
		return sentences
	}
	if e.Detail != "" && (!n.own || e.Actor == selection.RoleRepair) {
		say("(%s)", "（%s）", e.Detail)
	}
	return sentences
}

func (n *narrator) teacher(id selection.TeacherID) string {
	return n.name(selection.RoleTeacher, string(id))
}

func (n *narrator) name(role selection.Role, id string) string {
	return Person{ID: id, Name: n.names[selection.Actor{Role: role, ID: id}]}.Label()
}
