package playthrough

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/roster"
)

var importSteps = []step{
	{"import teacher", "", weights{3, 3, 6}, (*game).importTeacher},
	{"import student", "", weights{3, 3, 3}, (*game).importStudent},
	{"import topic", "", weights{2, 2, 3}, func(g *game) move {
		teacher := g.teacher()
		return g.imports(roster.Files{Topics: file(topicColumns + fmt.Sprintf("%s%d,%[1]s,On %[1]s%d,%d,,%s\n",
			teacher, 1+g.IntN(3), 1+g.IntN(2), pick(g, "", "", "", g.studentType())))})
	}},
	{"import quota", "", weights{2, 2, 2}, func(g *game) move {
		return g.imports(roster.Files{Quotas: file(fmt.Sprintf("teacher_id,type,capacity\n%s,%s,%s\n", g.teacher(), g.studentType(), pick(g, "", "", "0", "1", "2")))})
	}},
	{"import choices", selection.Ranked, weights{4, 6, 1}, (*game).importChoices},
	{"import ranking", selection.Ranked, weights{1, 2, 0}, func(g *game) move {
		return listsImport("", fmt.Sprintf("teacher_id,student_id,rank\n%s,%s,1\n", g.teacher(), g.record(anyone).Student), !g.oneIn(4), false)
	}},
	{"codes", "", weights{1, 1, 1}, func(g *game) move {
		request := pick(g, roster.CodeRequest{}, roster.CodeRequest{ReissueAll: true}, roster.CodeRequest{Reissue: []string{string(g.record(anyone).Student)}})
		return move{text: fmt.Sprintf("%+v", request), do: func(w *world) result {
			_, err := w.office.Registrar().IssueCodes(w.t.Context(), request, "", func([]roster.AccessCode) error { return nil })
			return w.judge(err)
		}}
	}},
}

// importTeacher adds a teacher, changes one or brings one back.
func (g *game) importTeacher() move {
	id := pick(g, "A", "B", "C", "D", "E", "F")
	if removed := slices.IndexFunc(g.Teachers, func(t selection.Teacher) bool { return t.Removed }); removed >= 0 && g.oneIn(2) {
		id = string(g.Teachers[removed].ID)
	}
	return g.imports(roster.Files{Teachers: file(fmt.Sprintf("id,name,capacity,majors,minimum\n%s,Dr %[1]s,%d,%s,%d\n",
		id, 1+g.IntN(3), pick(g, "", "", "", "law", "maths"), g.IntN(2)))})
}

func (g *game) importStudent() move {
	return g.imports(roster.Files{Students: file(fmt.Sprintf("id,name,major,gpa,type\n%d,Student %[1]d,%s,%s,%s\n",
		1+g.IntN(8), pick(g, "law", "maths"), pick(g, "", "2.5", "4"), pick(g, "", "学硕", "专硕")))})
}

// imports takes one file.
func (g *game) imports(files roster.Files) move {
	override := !g.oneIn(4)
	text := fmt.Sprintf("%q override=%t", cmp.Or(files.Teachers, files.Students, files.Topics, files.Quotas).Data, override)
	return move{text: text, do: func(w *world) result {
		_, err := w.office.Registrar().Import(w.t.Context(), roster.Read(files), override, "")
		return w.judge(err)
	}}
}

func (g *game) importChoices() move {
	r := g.record(func(r selection.Record) bool {
		return unseated(r.ShownToStudent(g.Round, g.now)) && (len(r.Choices) == 0 || unseated(r))
	})
	rows := fmt.Sprintf("student_id,%s_id,rank\n", g.Round.By())
	for i, choice := range g.choicesOf(g.list(r)) {
		rows += fmt.Sprintf("%s,%s,%d\n", r.Student, choice, i+1)
	}
	return listsImport(rows, "", !g.oneIn(4), len(r.Choices) > 0)
}

// listsImport counts as refused a list that is left out where it would replace one.
// Whether its student was accepted or rejected, the old one stays.
func listsImport(choices, rankings string, replace, hasList bool) move {
	return move{text: fmt.Sprintf("%q replace=%t", choices+rankings, replace), do: func(w *world) result {
		plan, err := w.office.Registrar().ImportLists(w.t.Context(), roster.ReadLists(file(choices), file(rankings)), replace, "")
		if err == nil && plan.Choices.Skipped > 0 && hasList {
			return result{answer: "left out"}
		}
		return w.judge(err)
	}}
}
