package web

import (
	"context"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/site"
)

// noticeAge is how old the public notice may be. Anyone can ask for it, so they share one read of the cohort.
const noticeAge = 3 * time.Second

func (p *pages) loadNotice(ctx context.Context, _ *[]query.NoticeRow) (*[]query.NoticeRow, error) {
	results, err := p.Query.Results(ctx)
	return new(results.Notice()), err
}

func (v *visit) publicNotice() error {
	view, err := v.View(site.MomentOld)
	if err != nil {
		return err
	}
	if v.cohort = view.Cohort; !v.cohort.PublicNotice {
		v.refuse(fasthttp.StatusNotFound, selection.Textf("There is no page at this address."))
		return nil
	}
	notice, err := v.notice.Get(noticeAge, pageTimeout)
	if err != nil {
		return err
	}
	if err := v.noticeSlot.Acquire(v.ctx, 1); err != nil {
		return err
	}
	defer v.noticeSlot.Release(1)
	v.request.QueryArgs().Del("download")
	type row = query.NoticeRow
	rows := listOf(v, "results", *notice, text(selection.Text{}, func(r row) string {
		return r.MaskedID + " " + r.Student + " " + r.Major + " " + r.Teacher + " " + r.Topic
	}))
	v.listDownload, rows.Download = nil, "" // the public reads it, and gets no file of everyone
	return render(v, screen{"public notice", selection.Textf("Public notice of results"), "page.js"}, rows)
}
