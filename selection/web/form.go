package web

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
)

// field is one value of the form or the address, without the space around it.
func (v *visit) field(name string) string {
	return strings.TrimSpace(string(v.request.FormValue(name)))
}

func (v *visit) ticked(name string) bool { return v.field(name) != "" }

// number reads a whole number, which is zero if the field is empty.
func number[N int | int64](v *visit, name string) (N, error) {
	n, err := strconv.ParseInt(cmp.Or(v.field(name), "0"), 10, 64)
	if err != nil {
		return 0, selection.Refusef("%s is not a whole number.", sheet.Quote(v.field(name)))
	}
	return N(n), nil
}

// stamp is that of the preview which the office has agreed to, or empty if it asks for one.
func (v *visit) stamp() query.Stamp { return query.Stamp(v.field("stamp")) }

// outline is a plan as a sheet shows it: to be agreed to, or done.
type outline[Plan any] struct {
	Plan Plan
	Done bool
}

// previewOrApply shows a preview or, given that preview's stamp, applies it. No page
// applies without a stamp, so each step is asked about and happens once.
func previewOrApply[Plan any](v *visit, s screen, preview func() (Plan, error), apply func(query.Stamp) (Plan, error)) (err error) {
	o := outline[Plan]{Done: v.stamp() != ""}
	if o.Done {
		o.Plan, err = apply(v.stamp())
	} else {
		o.Plan, err = preview()
	}
	if err != nil {
		return err
	}
	return render(v, s, o)
}

// uploads reads the form's files, of which all but one may be left out.
func (v *visit) uploads(names ...string) (files []*sheet.File, err error) {
	files = make([]*sheet.File, len(names))
	for i, name := range names {
		if files[i], err = v.upload(name); err != nil {
			return files, err
		}
	}
	if !slices.ContainsFunc(files, func(file *sheet.File) bool { return file != nil }) {
		return files, selection.Refusef("Choose a file first.")
	}
	return files, nil
}

// upload is the file in a field with the hints beside it, or nil if none was chosen.
func (v *visit) upload(name string) (*sheet.File, error) {
	header, err := v.request.FormFile(name)
	if errors.Is(err, fasthttp.ErrMissingFile) {
		return nil, nil
	} else if err != nil {
		return nil, selection.Refusef("The upload did not arrive whole. Please send it again.")
	}
	content, err := header.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	file := &sheet.File{Name: header.Filename, Encoding: v.field(name + "-encoding"), Sheet: v.field(name + "-sheet")}
	for line := range strings.Lines(v.field(name + "-columns")) {
		if line = strings.TrimSpace(line); line != "" && !file.MapColumn(line, roster.Kind(name).Fields()) {
			return nil, selection.Refusef("%s is not FIELD=HEADER with one of the fields listed under the box.", sheet.Quote(line))
		}
	}
	file.Data, err = io.ReadAll(content)
	return file, err
}
