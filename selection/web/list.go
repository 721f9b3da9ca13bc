package web

import (
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

const rowsPerPage = 50

// column is one column of a list's download.
type column[Row any] struct {
	header  selection.Text
	cell    func(Row) string
	isCount bool
}

// text is a column that the list is searched by, and that a spreadsheet leaves as it is written.
func text[Row any](header selection.Text, cell func(Row) string) column[Row] {
	return column[Row]{header: header, cell: cell}
}

// count is a column that a spreadsheet can sort and add up. No search looks at it.
func count[Row any](header selection.Text, cell func(Row) int) column[Row] {
	return column[Row]{header, func(row Row) string { return strconv.Itoa(cell(row)) }, true}
}

// listing is one page of the rows that fit a search, for the templates "list search"
// and "list pages". Its arguments in the address begin with its name, so a page can have several.
type listing[Row any] struct {
	Name, Search             string
	Rows                     []Row
	All, Found, First, Last  int
	Previous, Next, Download string     // addresses
	Kept                     []argument // the rest of the address, which a search must not lose
}

type argument struct{ Name, Value string }

// listDownload is a list that was asked for as a file. It is sent in place of its page.
type listDownload struct {
	name  string
	table sheet.Output
}

// listOf searches and pages rows as the request asks.
func listOf[Row any](v *visit, name string, rows []Row, columns ...column[Row]) listing[Row] {
	searchKey, pageKey := name+"-q", name+"-page"
	l := listing[Row]{Name: name, Search: v.field(searchKey), All: len(rows), Download: "?" + v.queryWith("download", name)}
	found := search(rows, l.Search, columns)
	if v.field("download") == name {
		v.listDownload = &listDownload{name, tableOf(name, found, columns, v.lang)}
	}
	pages := max((len(found)+rowsPerPage-1)/rowsPerPage, 1)
	asked, _ := strconv.Atoi(v.field(pageKey)) // anything else is the first page
	number := min(max(asked, 1), pages)
	l.Found, l.First, l.Last = len(found), (number-1)*rowsPerPage+1, min(number*rowsPerPage, len(found))
	l.Rows = found[l.First-1 : l.Last]
	address := func(number int) string {
		return "?" + v.queryWith(pageKey, strconv.Itoa(number)) + "#" + name + "-search"
	}
	if number > 1 {
		l.Previous = address(number - 1)
	}
	if number < pages {
		l.Next = address(number + 1)
	}
	for key, value := range v.request.QueryArgs().All() {
		if key := string(key); key != searchKey && key != pageKey {
			l.Kept = append(l.Kept, argument{key, string(value)})
		}
	}
	return l
}

func search[Row any](rows []Row, typed string, columns []column[Row]) (found []Row) {
	words := strings.Fields(query.Searchable(typed))
	if len(words) == 0 {
		return rows
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(c column[Row]) bool { return c.isCount })
	for _, row := range rows {
		if query.HasEvery(query.Searchable(strings.Join(cellsOf(row, columns), " ")), words) {
			found = append(found, row)
		}
	}
	return found
}

func cellsOf[Row any](row Row, columns []column[Row]) []string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = c.cell(row)
	}
	return cells
}

func tableOf[Row any](name string, rows []Row, columns []column[Row], lang selection.Lang) sheet.Output {
	table := sheet.Output{Name: name}
	for _, c := range columns {
		table.Columns = append(table.Columns, sheet.Column{Header: c.header.In(lang), Number: c.isCount})
	}
	for _, row := range rows {
		table.Rows = append(table.Rows, cellsOf(row, columns))
	}
	return table
}
