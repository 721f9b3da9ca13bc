package audit

import (
	"fmt"
	"net/url"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/duoselect/duoselect/selection"
)

// The two repairs. Only an administrator runs them, so no page offers them.
var (
	RepairFix = selection.NextStep{Command: "duoselect reconcile --repair", Label: "Repair the data"}
	EvictFix  = selection.NextStep{Command: "duoselect reconcile --repair --evict", Label: "Repair the data, taking back seats"}
)

const acceptCommand = "duoselect reconcile --accept "

// Accepts reports whether a fix keeps a record as it is, and puts that on record.
func Accepts(fix selection.NextStep) bool { return strings.HasPrefix(fix.Command, acceptCommand) }

func acceptFix(id selection.StudentID) selection.NextStep {
	return selection.NextStep{Command: acceptCommand + shellescape.Quote(string(id)) + " --reason audit", Label: "Keep the record as it is"}
}

// importFix brings back someone who is missing from the roster of students or of teachers.
func importFix(role selection.Role) selection.NextStep {
	return selection.NextStep{Command: fmt.Sprintf("duoselect seed import --%ss FILE", role), Label: "Import rosters", Page: "/office/rosters#import"}
}

// capacityFix has a command that is safe to paste into a shell, whatever the ID holds.
func capacityFix(id selection.TeacherID, capacity int) selection.NextStep {
	args := fmt.Sprintf("%s %d", shellescape.Quote(string(id)), capacity)
	command := "duoselect capacity " + args + " --reason audit"
	if strings.HasPrefix(string(id), "-") || capacity < 0 {
		command = "duoselect capacity --reason audit -- " + args
	}
	return selection.NextStep{
		Command: command, Label: "Change the capacity",
		Preview: fmt.Sprintf("/office/capacity?id=%s&capacity=%d&reason=audit", url.QueryEscape(string(id)), capacity),
	}
}
