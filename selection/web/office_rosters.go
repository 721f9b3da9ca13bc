package web

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/tabular"
)

// fileField is one of the files that the office can upload.
type fileField struct {
	Name   string
	Label  selection.Text
	Fields string
}

var uploadLabels = map[string]selection.Text{
	"teachers": text("Teachers", "导师名单"),
	"students": text("Students", "学生名单"),
	"choices":  text("Students' choices", "学生志愿"),
	"rankings": text("Teachers' rankings of students", "导师对学生的排序"),
}

func (v *visit) rosters() error {
	fields := make(map[string]fileField, len(uploadLabels))
	for name, label := range uploadLabels {
		fields[name] = fileField{name, label, tabular.ListFields(v.Tables.Fields(name))}
	}
	return render(v, officeScreen("rosters", text("Rosters and lists", "名单与志愿导入")), fields)
}

func (v *visit) uploadTemplate() error {
	name := v.query("for")
	if _, ok := uploadLabels[name]; !ok {
		return selection.Refusef("There is no such template.", "没有这个模板。")
	}
	return v.download(name, v.Tables.Template(name, v.lang))
}

func (v *visit) importRoster() error {
	files, err := v.uploads("teachers", "students")
	if err != nil {
		return err
	}
	roster, override := v.Tables.ReadRoster(files[0], files[1]), v.ticked("override")
	return previewOrApply(v, officeScreen("import", text("Import rosters", "导入名单")),
		func() (office.ImportPlan, error) { return v.Office.PreviewImport(v.ctx, roster, override) },
		func(stamp office.Stamp) (office.ImportPlan, error) {
			return v.Office.Import(v.ctx, roster, override, stamp)
		})
}

func (v *visit) importLists() error {
	files, err := v.uploads("choices", "rankings")
	if err != nil {
		return err
	}
	lists, replace := v.Tables.ReadLists(files[0], files[1]), v.ticked("replace")
	return previewOrApply(v, officeScreen("lists", text("Import lists", "导入志愿")),
		func() (office.ListsPlan, error) { return v.Office.PreviewLists(v.ctx, lists, replace) },
		func(stamp office.Stamp) (office.ListsPlan, error) {
			return v.Office.ImportLists(v.ctx, lists, replace, stamp)
		})
}
