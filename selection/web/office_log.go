package web

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// mostLogSteps bounds what one page searches and downloads. A step on many students is one.
const mostLogSteps = 50_000

type logPage struct {
	Zone  string
	Steps listing[query.LogEntry]
	Older bool // than all that were read
}

func (v *visit) officeLog() error {
	log, err := v.Query.Log(v.ctx, 1, mostLogSteps)
	if err != nil {
		return err
	}
	type row = query.LogEntry
	steps := listOf(v, "log", log.Steps,
		text(selection.Textf("When"), func(r row) string { return r.At.Format(time.DateTime) }),
		text(selection.Textf("Who ## acted"), func(r row) string { return r.Who.In(v.lang) }),
		text(whatHeader, func(r row) string { return r.What.OnPage(v.lang) }))
	return render(v, officeScreen("log", selection.Textf("Log")), logPage{log.Zone, steps, log.Older})
}
