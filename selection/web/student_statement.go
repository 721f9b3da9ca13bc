package web

import (
	"errors"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
)

type statementPage struct {
	Statement string
	Longest   int
}

func (v *visit) statement() error {
	statement, err := v.Query.Statement(v.ctx, selection.StudentID(v.reader.ID))
	if err != nil {
		return err
	}
	return render(v, screen{"statement", selection.Textf("My statement"), "statement.js"}, statementPage{statement, selection.MaxStatementLength})
}

// saveStatement answers a refusal in plain text.
func (v *visit) saveStatement() error {
	err := v.SaveStatement(v.ctx, selection.StudentID(v.reader.ID), v.field("statement"))
	v.request.SetStatusCode(fasthttp.StatusNoContent)
	if refusal, refused := errors.AsType[*selection.Refusal](err); refused {
		v.request.SetStatusCode(fasthttp.StatusUnprocessableEntity)
		v.request.SetContentType("text/plain; charset=utf-8")
		v.request.SetBodyString(refusal.Text.OnPage(v.lang))
		return nil
	}
	return err
}
