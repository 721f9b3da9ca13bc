package web

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
)

// officeRoutes are open to the office alone. Each POST previews, or applies a preview.
var officeRoutes = map[string]func(*visit) error{
	"GET /office":               (*visit).overview,
	"GET /office/export":        (*visit).export,
	"GET /office/round":         (*visit).rounds,
	"GET /office/people":        (*visit).people,
	"GET /office/person":        (*visit).person,
	"GET /office/person/topics": (*visit).topicOptions,
	"GET /office/topics":        (*visit).topicReview,
	"GET /office/rosters":       (*visit).rosters,
	"GET /office/template":      (*visit).uploadTemplate,
	"GET /office/staff":         (*visit).staff,
	"GET /office/mail":          (*visit).mail,
	"GET /office/log":           (*visit).officeLog,
	"GET /office/print":         (*visit).printing,
	"GET /office/paper":         (*visit).printResults,
	"GET /office/codes":         (*visit).codes,

	"POST /office/settle": (*visit).settleStep,
	"POST /office/import": (*visit).importRoster,
	"POST /office/lists":  (*visit).importLists,
	"POST /office/codes":  (*visit).issueCodes,

	"POST /office/codes/use":    (*visit).useCodes,
	"POST /office/codes/drop":   (*visit).dropCodes,
	"POST /office/slips":        (*visit).printSlips,
	"POST /office/staff/add":    (*visit).addStaff,
	"POST /office/staff/link":   takeStep(selection.Textf("Change the link"), linkStaff),
	"POST /office/staff/remove": takeStep(selection.Textf("Remove"), removeStaff),
	"POST /office/title":        takeStep(selection.Textf("Change the title"), setTitle),
	"POST /office/notice/on":    takeStep(selection.Textf("Turn the notice on"), plain(office.SetPublicNotice{On: true})),
	"POST /office/notice/off":   takeStep(selection.Textf("Turn the notice off"), plain(office.SetPublicNotice{})),

	"POST /office/topics/approve":  takeStep(selection.Textf("Approve ## a topic"), approveTopics),
	"POST /office/topics/decline":  takeStep(selection.Textf("Decline ## a topic"), declineTopic),
	"POST /office/topics/withdraw": takeStep(selection.Textf("Withdraw ## a topic"), withdrawTopic),

	"POST /office/mail/codes":  requestMail(selection.Textf("Mail access codes"), mailCodes),
	"POST /office/mail/remind": requestMail(selection.Textf("Send reminders"), mailReminders),
	"POST /office/mail/retry":  requestMail(selection.Textf("Send again"), mailAgain),

	"POST /office/round/create":  takeStep(selection.Textf("Create the round"), createRound),
	"POST /office/round/edit":    takeStep(selection.Textf("Change the round"), editRound),
	"POST /office/round/close":   takeStep(selection.Textf("Close the round"), plain(office.CloseRound{})),
	"POST /office/round/advance": takeStep(selection.Textf("Advance"), plain(office.AdvanceRound{})),
	"POST /office/round/place":   takeStep(selection.Textf("Apply the placement"), placeStudents),
	"POST /office/round/publish": takeStep(selection.Textf("Publish"), plain(office.PublishRound{})),
	"POST /office/round/cancel":  takeStep(selection.Textf("Cancel the round"), cancelRound),
	"POST /office/assign":        takeStep(selection.Textf("Assign"), assign),
	"POST /office/unassign":      takeStep(selection.Textf("Take back the seat"), unassign),
	"POST /office/swap":          takeStep(selection.Textf("Swap"), swap),
	"POST /office/allow":         takeStep(selection.Textf("Lift the rejection"), allow),
	"POST /office/restore":       takeStep(selection.Textf("Bring back"), restore),
	"POST /office/capacity":      takeStep(selection.Textf("Change the capacity"), setCapacity),
	"POST /office/remove":        takeStep(selection.Textf("Remove"), remove),
}

func officeScreen(name string, heading selection.Text) screen {
	return screen{name, heading, "office.js"}
}

func (v *visit) export() error {
	name, export := "results-by-student", v.Office.Registrar().ExportStudents
	switch v.query("by") {
	case "teacher":
		name, export = "results-by-teacher", v.Office.Registrar().ExportTeachers
	case "topic":
		name, export = "results-by-topic", v.Office.Registrar().ExportTopics
	}
	table, err := export(v.ctx, v.lang)
	if err != nil {
		return err
	}
	return v.download(name, table)
}
