package web

import (
	"slices"
	"strconv"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// timeline is one page of a history, newest first, with the addresses of the pages beside it.
type timeline struct {
	query.History
	NewerPage, OlderPage string
}

// pageNumber is the page asked for, or the first.
func (v *visit) pageNumber() int {
	number, err := strconv.Atoi(v.query("page"))
	if err != nil {
		return 1
	}
	return max(number, 1)
}

func (v *visit) timeline(history query.History) timeline {
	slices.Reverse(history.Events)
	t, number := timeline{History: history}, v.pageNumber()
	address := func(number int) string { return "?" + v.queryWith("page", strconv.Itoa(number)) }
	switch {
	case number > 1 && len(history.Events) == 0: // past the end
		t.NewerPage = address(1)
	case number > 1:
		t.NewerPage = address(number - 1)
	}
	if history.Older {
		t.OlderPage = address(number + 1)
	}
	return t
}

func (v *visit) studentHistory() error {
	history, err := v.Query.OwnHistory(v.ctx, selection.StudentID(v.reader.ID), v.pageNumber())
	if err != nil {
		return err
	}
	return render(v, screen{"student history", selection.Textf("My history"), "page.js"}, v.timeline(history))
}
