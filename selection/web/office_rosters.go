package web

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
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
	"topics":   selection.Textf("Topics ## in an import"),
	"quotas":   selection.Textf("Quotas ## in an import"),
	"choices":  selection.Textf("Students' choices"),
	"rankings": selection.Textf("Teachers' rankings of students"),
}

func (v *visit) rosters() error {
	fields := make(map[string]fileField, len(uploadLabels))
	for name, label := range uploadLabels {
		fields[name] = fileField{name, label, sheet.ListFields(roster.Kind(name).Fields())}
	}
	return render(v, officeScreen("rosters", selection.Textf("Rosters and lists")), fields)
}

func (v *visit) uploadTemplate() error {
	name := v.query("for")
	if _, ok := uploadLabels[name]; !ok {
		return selection.Refusef("There is no such template.")
	}
	return v.download(name, roster.Template(roster.Kind(name), v.lang))
}

func (v *visit) importRoster() error {
	files, err := v.uploads("teachers", "students", "topics", "quotas")
	if err != nil {
		return err
	}
	given := roster.Files{Teachers: files[0], Students: files[1], Topics: files[2], Quotas: files[3]}
	if v.field("capacity") != "" {
		capacity, err := number[int](v, "capacity")
		if err != nil || capacity < 0 || capacity > selection.MaxCapacity {
			return selection.Refusef("The seats of each teacher must be a whole number from 0 to %d.", selection.MaxCapacity)
		}
		given.Capacity = &capacity
	}
	people, override := roster.Read(given), v.ticked("override")
	return previewOrApply(v, officeScreen("import", selection.Textf("Import rosters")),
		func() (roster.ImportPlan, error) { return v.Office.Registrar().PreviewImport(v.ctx, people, override) },
		func(stamp query.Stamp) (roster.ImportPlan, error) {
			return v.Office.Registrar().Import(v.ctx, people, override, stamp)
		})
}

func (v *visit) importLists() error {
	files, err := v.uploads("choices", "rankings")
	if err != nil {
		return err
	}
	lists, replace := roster.ReadLists(files[0], files[1]), v.ticked("replace")
	if lists.Best = roster.Best(v.field("best")); !lists.Best.Known() {
		return selection.Refusef("Choose which number is the first choice.")
	}
	return previewOrApply(v, officeScreen("lists", selection.Textf("Import lists")),
		func() (roster.ListsPlan, error) { return v.Office.Registrar().PreviewLists(v.ctx, lists, replace) },
		func(stamp query.Stamp) (roster.ListsPlan, error) {
			return v.Office.Registrar().ImportLists(v.ctx, lists, replace, stamp)
		})
}
