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

// importFix brings back what is missing from the roster of "students", "teachers" or "topics".
func importFix(roster string) selection.NextStep {
	return selection.NextStep{Command: fmt.Sprintf("duoselect seed import --%s FILE", roster), Label: "Import rosters", Page: "/office/rosters#import"}
}

// offerFix puts a choice on offer again.
func (c Census) offerFix(choice selection.Choice) selection.NextStep {
	if !c.hasTeacher(choice.Teacher) {
		return importFix("teachers")
	}
	fix := importFix("topics")
	if c.exists(choice) {
		fix.Command += " --override-exceptions"
	}
	return fix
}

// capacityFix has a command that is safe to paste into a shell, whatever the IDs hold.
func capacityFix(limit *Limit, capacity int) selection.NextStep {
	id := string(limit.ID.Teacher)
	args, flags := fmt.Sprintf("%s %d", shellescape.Quote(id), capacity), "--reason audit"
	preview := fmt.Sprintf("/office/capacity?id=%s&capacity=%d&reason=audit", url.QueryEscape(id), capacity)
	if part := limit.Part(); part != "" {
		name := "topic"
		if limit.Type != "" {
			name = "type"
		}
		flags = fmt.Sprintf("--%s %s %s", name, shellescape.Quote(part), flags)
		preview += "&" + name + "=" + url.QueryEscape(part)
	}
	command := "duoselect capacity " + args + " " + flags
	if strings.HasPrefix(id, "-") || capacity < 0 {
		command = "duoselect capacity " + flags + " -- " + args
	}
	return selection.NextStep{Command: command, Label: "Change the capacity", Preview: preview}
}

// roomFix adds a seat to each of some full limits, and then repairs.
func roomFix(full []*Limit) selection.NextStep {
	fix := capacityFix(full[0], full[0].Held+1)
	for _, limit := range full[1:] {
		fix.Command += " && " + capacityFix(limit, limit.Held+1).Command
	}
	fix.Command += " && " + RepairFix.Command
	return fix
}
