package web

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
)

// headerCodeFile names the file of codes in a reply, for the script to confirm its arrival.
const headerCodeFile = "X-Code-File"

func (v *visit) codes() error {
	files, err := v.Office.Registrar().CodeFiles(v.ctx)
	if err != nil {
		return err
	}
	const latest = 5
	slices.Reverse(files)
	return render(v, officeScreen("codes", selection.Textf("Access codes")), files[:min(len(files), latest)])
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
	var file attachment
	var fileID string
	err = v.Office.Registrar().PrepareCodes(v.ctx, request, v.stamp(), func(id string, codes []roster.AccessCode) (err error) {
		fileID = id
		file, err = v.attach("codes-"+id, roster.CodeTable(codes))
		return err
	})
	if err == nil {
		v.request.Response.Header.Set(headerCodeFile, fileID)
		v.send(file)
	}
	return err
}

func (v *visit) useCodes() error {
	id := v.field("file")
	return v.settleCodeFile(selection.Textf("Put the codes to use"), office.Plan{
		Question: selection.Textf("Is the file with %s in its name saved on this computer? Its codes will replace any that its people have.", id),
		Done:     selection.Textf("The codes in the file work now."),
	}, func(ctx context.Context) error { return v.Office.Registrar().UseCodes(ctx, id) })
}

func (v *visit) dropCodes() error {
	return v.settleCodeFile(selection.Textf("Discard the file"), office.Plan{
		Question: selection.Textf("Discard the file? Its codes will never work, and everyone keeps the code that they have."),
		Done:     selection.Textf("The file is discarded."),
	}, v.Office.Registrar().DropCodes)
}

// settleCodeFile asks, and then acts. Neither step can take effect twice, so any stamp will do.
func (v *visit) settleCodeFile(heading selection.Text, plan office.Plan, act func(context.Context) error) error {
	plan.Stamp = "agreed"
	return previewOrApply(v, officeScreen("step", heading),
		func() (office.Plan, error) { return plan, nil },
		func(query.Stamp) (office.Plan, error) { return plan, act(v.ctx) })
}

func (v *visit) codeRequest() (roster.CodeRequest, error) {
	request := roster.CodeRequest{Role: selection.Role(v.field("role")), Major: v.field("major"), ReissueAll: v.field("who") == "all", Except: v.reader}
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
