package web

import "github.com/duoselect/duoselect/selection"

// officeRoutes are open to the office alone, as are officeSteps.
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

	"POST /office/settle":     (*visit).settleStep,
	"POST /office/import":     (*visit).importRoster,
	"POST /office/lists":      (*visit).importLists,
	"POST /office/codes":      (*visit).issueCodes,
	"POST /office/codes/use":  (*visit).useCodes,
	"POST /office/codes/drop": (*visit).dropCodes,
	"POST /office/slips":      (*visit).printSlips,
	"POST /office/staff/add":  (*visit).addStaff,

	"POST /office/mail/codes":  requestMail(selection.Textf("Mail access codes"), mailCodes),
	"POST /office/mail/remind": requestMail(selection.Textf("Send reminders"), mailReminders),
	"POST /office/mail/retry":  requestMail(selection.Textf("Send again"), mailAgain),
}

func officeScreen(name string, heading selection.Text) screen {
	return screen{name, heading, "office.js"}
}
