package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
)

// tableFlags are the hints of every command that reads tables. A hint applies
// to all of the command's files, unless it begins with one's flag and a dot.
type tableFlags struct {
	encodings, sheets, columns []string
}

func (t *tableFlags) register(a *app, cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&t.columns, "column", nil, a.say("`[FILE.]FIELD=HEADER` for a header that is not recognised, as in teachers.id=编号; repeatable"))
	flags.StringArrayVar(&t.sheets, "sheet", nil, a.say("read only the sheet `[FILE.]NAME`; by default every sheet that fits"))
	flags.StringArrayVar(&t.encodings, "encoding", nil, a.say("`[FILE.]NAME` of a text file's encoding, such as gb18030; by default detected"))
}

// tableInput is one file of a command. An empty path means that it was not given.
type tableInput struct {
	flag, path string
	fields     []string
}

func rosterInput(kind roster.Kind, path string) tableInput {
	return tableInput{string(kind), path, kind.Fields()}
}

// open loads the files with their hints, and gives nil for one that was not given.
func (t *tableFlags) open(inputs ...tableInput) ([]*sheet.File, error) {
	files := make([]*sheet.File, len(inputs))
	unused := map[string]bool{}
	for _, hint := range t.columns {
		unused[hint] = true
	}
	var failures []error
	for i, input := range inputs {
		if input.path == "" {
			continue
		}
		file, err := openTable(input.path)
		failures, files[i] = append(failures, err), &file
		input.eachHint(t.encodings, inputs, func(_, name string) { file.Encoding = name })
		input.eachHint(t.sheets, inputs, func(_, name string) { file.Sheet = name })
		input.eachHint(t.columns, inputs, func(hint, mapping string) {
			if file.MapColumn(mapping, input.fields) {
				delete(unused, hint)
			}
		})
	}
	if hints := slices.Sorted(maps.Keys(unused)); len(hints) > 0 {
		return nil, usageErrorf("--column %q is not FIELD=HEADER for a file that was given; the fields are%s", hints[0], listFields(inputs))
	}
	return files, errors.Join(failures...)
}

// eachHint visits the hints that apply to the input, without their file's name.
func (input tableInput) eachHint(hints []string, all []tableInput, visit func(hint, value string)) {
	for _, hint := range hints {
		flag, value, dotted := strings.Cut(hint, ".")
		switch {
		case !dotted || !slices.ContainsFunc(all, func(other tableInput) bool { return other.flag == flag }):
			visit(hint, hint)
		case flag == input.flag:
			visit(hint, value)
		}
	}
}

func listFields(inputs []tableInput) (text string) {
	for _, input := range inputs {
		text += fmt.Sprintf("\n  %s: %s", input.flag, sheet.ListFields(input.fields))
	}
	return text
}

// openTable loads one file without hints.
func openTable(path string) (sheet.File, error) {
	file, err := sheet.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = selection.Refusef("there is no file %s: check the path", path)
	}
	return file, err
}

// remark is a problem or note in JSON.
type remark struct {
	sheet.Place
	Message string `json:"message"`
}

func (a *app) remarks(problems []sheet.Problem) []remark {
	remarks := make([]remark, len(problems))
	for i, p := range problems {
		remarks[i] = remark{p.Place, p.Cause.In(a.lang)}
	}
	return remarks
}

// refuseFiles heads a list of problems with what they meant, and under --json
// prints them as the document. Any other error passes through.
func (a *app) refuseFiles(err error) error {
	problems, ok := errors.AsType[sheet.Problems](err)
	if !ok {
		return err
	}
	if a.json {
		if err := render.JSON(a.Stdout, map[string][]remark{"problems": a.remarks(problems)}); err != nil {
			return err
		}
	}
	return selection.Refusef("nothing was imported; problems to put right: %d\n%s",
		len(problems), selection.Worded(problems.In))
}

func printNotes(out *render.Printer, notes []sheet.Problem) {
	for _, note := range notes {
		out.Linef("Note: %s", note.In(out.Lang))
	}
}
