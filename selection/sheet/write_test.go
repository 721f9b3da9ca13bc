package sheet

import (
	"bytes"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"
)

var awkward = Output{
	Name:    "学生",
	Columns: []Column{{Header: "id"}, {Header: "name"}, {Header: "note", Number: true}},
	Rows: [][]string{
		{"007", "=1+1", "-1"},
		{"202701000123456789", `张,"三"`, "3.85"},
		{"-x", "@a", ""},
	},
}

func TestCSVGuardsOnlyFormulas(t *testing.T) {
	var out bytes.Buffer
	if err := WriteCSV(&out, awkward); err != nil {
		t.Fatal(err)
	}
	want := "\uFEFFid,name,note\n007,'=1+1,-1\n202701000123456789,\"张,\"\"三\"\"\",3.85\n'-x,'@a,\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	want := []string{"007|=1+1|-1", `202701000123456789|张,"三"|3.85`, "-x|@a|"}
	for _, name := range []string{"a.csv", "a.XLSX"} {
		write, err := WriterFor(name)
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		if err := write(&out, awkward); err != nil {
			t.Fatal(err)
		}
		if got := rowsOf(t, File{Data: out.Bytes()}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if _, err := WriterFor("a.xls"); err == nil {
		t.Error(".xls cannot be written")
	}
}

func TestWorkbookKeepsTextAsText(t *testing.T) {
	var out bytes.Buffer
	if err := WriteXLSX(&out, awkward); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	for cell, want := range map[string]excelize.CellType{
		"A2": excelize.CellTypeInlineString, "B2": excelize.CellTypeInlineString, "C3": excelize.CellTypeUnset,
	} {
		kind, _ := book.GetCellType("学生", cell)
		if formula, _ := book.GetCellFormula("学生", cell); kind != want || formula != "" {
			t.Errorf("%s has type %v and formula %q", cell, kind, formula)
		}
	}
	if panes, _ := book.GetPanes("学生"); !panes.Freeze {
		t.Error("the header is not frozen")
	}
}
