package web

import (
	"errors"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/paper"
	"github.com/duoselect/duoselect/selection/sheet"
)

func (v *visit) printing() error {
	results, err := v.Query.Results(v.ctx)
	if err != nil {
		return err
	}
	v.cohort = results.Cohort
	return render(v, officeScreen("printing", selection.Textf("Paper and the public notice")), results)
}

func (v *visit) printResults() error {
	results, err := v.Query.Results(v.ctx)
	if err != nil {
		return err
	}
	document, err := paper.OfResults(paper.Kind(v.field("kind")), results, v.field("only"))
	if err != nil {
		return err
	}
	return v.sendPaper(document)
}

// printSlips answers a form that opens a tab of its own, and so a refusal is a whole page too.
func (v *visit) printSlips() error {
	v.wholePage = true
	file, err := v.upload("codes")
	if err != nil {
		return err
	} else if file == nil {
		return selection.Refusef("Choose a file first.")
	}
	slips, err := v.Office.Registrar().Slips(v.ctx, *file)
	if problems, ok := errors.AsType[sheet.Problems](err); ok {
		return selection.Refusef("This is not a file of access codes as they were issued: %s", selection.Verbatim(onPage(problems[0], v.lang)))
	} else if err != nil {
		return err
	}
	return v.sendPaper(paper.OfSlips(slips, v.field("address")))
}

func (v *visit) sendPaper(document paper.Document) error {
	document.Title = v.title()
	v.request.Response.Header.Set(fasthttp.HeaderContentSecurityPolicy, paper.ContentPolicy())
	v.request.SetContentType("text/html; charset=utf-8")
	return document.Write(v.request, v.lang)
}
