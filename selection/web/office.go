package web

import "github.com/duoselect/duoselect/selection"

// officeRoutes are open to the office alone. Each POST previews, or applies a preview.
var officeRoutes = map[string]func(*visit) error{
	"GET /office":          (*visit).people,
	"GET /office/people":   (*visit).people,
	"GET /office/export":   (*visit).export,
	"GET /office/rosters":  (*visit).rosters,
	"GET /office/template": (*visit).uploadTemplate,
	"POST /office/import":  (*visit).importRoster,
	"POST /office/lists":   (*visit).importLists,
	"GET /office/codes":    (*visit).codes,
	"POST /office/codes":   (*visit).issueCodes,
}

func officeScreen(name string, heading selection.Text) screen {
	return screen{name, heading, "office.js"}
}
