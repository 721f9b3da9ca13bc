package web

import (
	"strings"
	"unicode"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/roster"
)

func (v *visit) codes() error {
	return render(v, officeScreen("codes", selection.Textf("Access codes")), struct{}{})
}

func (v *visit) issueCodes() error {
	request, err := v.codeRequest()
	if err != nil {
		return err
	}
	if v.stamp() == "" {
		plan, err := v.Office.Registrar().PreviewCodes(v.ctx, request)
		if err != nil {
			return err
		}
		return render(v, officeScreen("issue", selection.Textf("Issue access codes")), outline[roster.CodePlan]{Plan: plan})
	}
	// The file is written before the commit, and sent only after it.
	var file attachment
	_, err = v.Office.Registrar().IssueCodes(v.ctx, request, v.stamp(), func(codes []roster.AccessCode) (err error) {
		file, err = v.attach("codes", roster.CodeTable(codes))
		return err
	})
	if err == nil {
		v.send(file)
	}
	return err
}

func (v *visit) codeRequest() (roster.CodeRequest, error) {
	request := roster.CodeRequest{Role: selection.Role(v.field("role")), Major: v.field("major"), ReissueAll: v.field("who") == "all"}
	if v.field("who") != "named" {
		return request, nil
	}
	request.Reissue = strings.FieldsFunc(v.field("ids"), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",;，；、", r)
	})
	if len(request.Reissue) == 0 {
		return request, selection.Refusef("Give the ID of at least one person.")
	}
	return request, nil
}
