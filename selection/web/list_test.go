package web

import (
	"fmt"
	"slices"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
)

func TestAListIsPagedSearchedAndDownloaded(t *testing.T) {
	var ids []string
	for i := range 230 {
		ids = append(ids, fmt.Sprintf("S%03d", i))
	}
	list := func(query string) (listing[string], *visit) {
		v := &visit{request: new(fasthttp.RequestCtx), lang: selection.English}
		v.request.Request.SetRequestURI("/office?" + query)
		return listOf(v, "ids", ids, text(selection.Textf("Student"), func(id string) string { return id }), count(selection.Textf("Held"), func(string) int { return 777 })), v
	}
	for query, want := range map[string][]string{
		"": ids[:50], "ids-page=x": ids[:50], "ids-page=2": ids[50:100], "ids-page=99": ids[200:],
		"ids-q=ｓ２２": ids[220:], "ids-q=s1&ids-page=2": ids[150:200], "ids-q=nobody": nil, "ids-q=777": nil,
	} {
		if l, _ := list(query); !slices.Equal(l.Rows, want) {
			t.Errorf("%q shows %v, want %v", query, l.Rows, want)
		}
	}
	l, v := list("role=teacher&ids-q=s1&download=ids")
	if got := len(v.listDownload.table.Rows); got != 100 {
		t.Errorf("the download has %d rows, want all 100 that fit", got)
	}
	if columns := v.listDownload.table.Columns; columns[0].Number || !columns[1].Number {
		t.Errorf("the columns are %+v, want IDs as text and counts as numbers", columns)
	}
	if l.Kept[0] != (argument{"role", "teacher"}) || l.Previous != "" || l.Next == "" {
		t.Errorf("the first of two pages is %+v", l)
	}
}
