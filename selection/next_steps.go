package selection

import (
	"fmt"
	"net/url"
)

// The steps that messages name. A label is that of the step's form on the office's pages.
var (
	NextCreateRound  = NextStep{Command: "duoselect round create", Label: "Create a round", Page: "/office/round#create"}
	NextCreateRanked = NextStep{Command: "duoselect round create NAME --mode ranked", Placeholder: "NAME", Label: "Create a round", Page: "/office/round#create"}
	NextOpenNow      = NextStep{Command: "duoselect round edit --opens now", Label: "Open to students now", Preview: "/office/round/edit?opens=now"}
	NextMaxChoices   = NextStep{Command: "duoselect round edit --max-choices N", Label: "Most choices on a list", Page: "/office/round#edit"}
	NextClose        = NextStep{Command: "duoselect round close", Label: "Close to students now", Preview: "/office/round/close"}
	NextPlace        = NextStep{Command: "duoselect place", Label: "Place those without a seat", Page: "/office/round#place"}
	NextPlaceAndFill = NextStep{Command: "place --fill", Label: "Place and fill", Preview: "/office/round/place?method=stable&fill=on"}
	NextPublish      = NextStep{Command: "duoselect round publish", Label: "Publish the results", Preview: "/office/round/publish"}
	NextAssign       = NextStep{Command: "assign", Label: "Assign a teacher", Page: "/office/people"}
	NextUnassign     = NextStep{Command: "unassign", Label: "Take back the seat", Page: "/office/people"}
	NextAllow        = NextStep{Command: "allow", Label: "Lift a rejection"}
	NextCodes        = NextStep{Command: "duoselect codes --out FILE", Label: "Access codes", Page: "/office/codes"}
	NextAddStaff     = NextStep{Command: "duoselect staff add ID --name NAME", Label: "Add a colleague", Page: "/office/staff#add"}
	NextListStaff    = NextStep{Command: "duoselect staff list", Label: "Staff", Page: "/office/staff"}
	NextStaffCode    = NextStep{Command: "duoselect codes --role office --reissue ID --out FILE", Label: "New code", Page: "/office/staff"}
	NextListTopics   = NextStep{Command: "duoselect topics list", Label: "Topics ## a page", Page: "/office/topics"}
	NextAudit        = NextStep{Command: "duoselect reconcile", Label: "Audit", Page: "/office#audit"}
)

// The flags that messages name, with the fields that stand for them.
var (
	NextColumn   = NextStep{Command: "--column", Placeholder: "HEADER", Label: "Headers, a line each"}
	NextMapping  = NextStep{Command: "--column", Value: "FIELD=HEADER", Placeholder: "FIELD=HEADER", Label: "Headers, a line each"}
	NextSheet    = NextStep{Command: "--sheet", Label: "Sheet"}
	NextEncoding = NextStep{Command: "--encoding", Label: "Encoding"}
	NextBest     = NextStep{Command: "--best", Label: "First choice in a column for each teacher or topic"}
	NextCapacity = NextStep{Command: "--capacity", Label: "Seats of each teacher who has none in the file"}
	NextReplace  = NextStep{Command: "--replace", Label: "Replace lists that are already on file"}
	NextOverride = NextStep{Command: "--override-exceptions", Label: "Also undo the office's removals and capacities"}
	NextTopic    = NextStep{Command: "--topic", Label: "Topic"}
	NextAddSeat  = NextStep{Command: "--add-seat", Label: "Add a seat if none is left"}
	NextZone     = NextStep{Command: "--zone", Label: "Time zone"}
	NextRole     = NextStep{Command: "--role", Label: "Role ## of an account"}
	NextDatabase = NextStep{Command: "--db", Label: "The server's database address"}
)

// NextLimits is changing the seats of a teacher, or of one of their topics or quotas.
func NextLimits(teacher string) NextStep {
	return NextStep{Command: "duoselect capacity", Label: "Change the capacity", Page: personPage(RoleTeacher, teacher) + "#capacity"}
}

// NextRestore is bringing a removed person back.
func NextRestore(role Role, id string) NextStep {
	return NextStep{Command: "duoselect restore " + id, Label: "Bring back", Page: personPage(role, id) + "#restore"}
}

func personPage(role Role, id string) string {
	return "/office/person?" + url.Values{"role": {string(role)}, "id": {id}}.Encode()
}

// NextFill is the placement that was just previewed, with the seats left filled.
func NextFill(method Source, seed int64) NextStep {
	return NextStep{Command: "--fill", Label: NextPlaceAndFill.Label, Preview: fmt.Sprintf("/office/round/place?method=%s&seed=%d&fill=on", method, seed)}
}
