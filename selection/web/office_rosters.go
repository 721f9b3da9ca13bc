package web

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

// fileField is one of the files that the office can upload.
type fileField struct {
	Name   string
	Label  selection.Text
	Fields string
}

var uploadLabels = map[string]selection.Text{
	"teachers": selection.Textf("Teachers ## a roster"),
	"students": selection.Textf("Students ## a roster"),
	"choices":  selection.Textf("Students' choices"),
	"rankings": selection.Textf("Teachers' rankings of students"),
}

func (v *visit) rosters() error {
	fields := make(map[string]fileField, len(uploadLabels))
	for name, label := range uploadLabels {
		fields[name] = fileField{name, label, sheet.ListFields(v.Tables.Fields(name))}
	}
	return render(v, officeScreen("rosters", selection.Textf("Rosters and lists")), fields)
}

func (v *visit) uploadTemplate() error {
	name := v.query("for")
	if _, ok := uploadLabels[name]; !ok {
		return selection.Refusef("There is no such template.")
	}
	return v.download(name, v.Tables.Template(name, v.lang))
}

func (v *visit) importRoster() error {
	files, err := v.uploads("teachers", "students")
	if err != nil {
		return err
	}
	roster, override := v.Tables.ReadRoster(files[0], files[1]), v.ticked("override")
	return previewOrApply(v, officeScreen("import", selection.Textf("Import rosters")),
		func() (office.ImportPlan, error) { return v.Office.PreviewImport(v.ctx, roster, override) },
		func(stamp query.Stamp) (office.ImportPlan, error) {
			return v.Office.Import(v.ctx, roster, override, stamp)
		})
}

func (v *visit) importLists() error {
	files, err := v.uploads("choices", "rankings")
	if err != nil {
		return err
	}
	lists, replace := v.Tables.ReadLists(files[0], files[1]), v.ticked("replace")
	return previewOrApply(v, officeScreen("lists", selection.Textf("Import lists")),
		func() (office.ListsPlan, error) { return v.Office.PreviewLists(v.ctx, lists, replace) },
		func(stamp query.Stamp) (office.ListsPlan, error) {
			return v.Office.ImportLists(v.ctx, lists, replace, stamp)
		})
}
