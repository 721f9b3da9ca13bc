package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/duoselect/duoselect/selection"
)

var people = Schema{
	Fields: []Field{
		{Name: "id", Required: true, Headers: []string{"学号", "student id"}, Vague: []string{"id"}},
		{Name: "name", Required: true, Headers: []string{"姓名"}},
		{Name: "note", Headers: []string{"备注"}},
	},
	Foreign: []string{"工号", "capacity"},
}

func rowsOf(t *testing.T, file File) []string {
	t.Helper()
	table, err := Read(file, people)
	if err != nil {
		t.Fatal(err)
	}
	rows := make([]string, len(table.Rows))
	for i, row := range table.Rows {
		rows[i] = row.Get("id") + "|" + row.Get("name") + "|" + row.Get("note")
	}
	return rows
}

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// workbook takes a name and then comma-separated lines for each sheet.
func workbook(t *testing.T, sheets ...string) string {
	t.Helper()
	book := excelize.NewFile()
	for pair := range slices.Chunk(sheets, 2) {
		if _, err := book.NewSheet(pair[0]); err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(pair[1], "\n") {
			cells := strings.Split(line, ",")
			if err := book.SetSheetRow(pair[0], fmt.Sprint("A", i+1), &cells); err != nil {
				t.Fatal(err)
			}
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestFilesAsSavedGiveTheSameRows(t *testing.T) {
	const clean = "学号,姓名\n007,张三\n008,李四\n"
	for name, data := range map[string]string{
		"clean":              clean,
		"BOM and CRLF":       "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR alone":           strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":         "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"tabs":               "\t学号\t姓名\n\t007\t张三\n\t008\t李四",
		"GB18030":            encode(t, simplifiedchinese.GB18030, clean),
		"UTF-16":             encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
		"UTF-16 big-endian":  encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"title and gaps":     "2027, spring, all classes\n\n学号;姓名\n;\n007;张三\n\n008;李四\n;\n",
		"order and case":     "NAME,Extra,Student_ID\n张三,x,007\n李四,y,008\n",
		"hints":              "*学号（必填）,姓　名\n007,张三\n008,李四\n",
		"two languages":      "学号/Student ID,\"姓名\nName\"\n007,张三\n008,李四\n",
		"questionnaire":      "1、您的学号：,2、您的姓名：\n007,张三\n008,李四\n",
		"surer header wins":  "id,学号,姓名\n1,007,张三\n2,008,李四\n",
		"white space":        "学号, 姓名\n\u00a0007\t, \"张三\"\n\u200b008,李四\u3000\n",
		"guarded text":       "学号,姓名\n=\"007\",张三\n\"=\"\"008\"\"\",李四\n",
		"repeated header":    "学号,姓名\n007,张三\n学号,姓名\n008,李四\n",
		"header of two rows": "学号,姓名\nStudent ID,Name\n007,张三\n008,李四\n",
		"total and note":     clean + "合计,2\n制表人：某某\n",
		"a sheet per class":  workbook(t, "说明", "请勿改动", "一班", "学号,姓名\n007,张三", "教师", "工号,姓名\n1,王五", "二班", "名单\n姓名,学号\n李四,008"),
	} {
		t.Run(name, func(t *testing.T) {
			if got := rowsOf(t, File{Data: []byte(data)}); !slices.Equal(got, []string{"007|张三|", "008|李四|"}) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestHintsSettleWhatIsAmbiguous(t *testing.T) {
	for name, file := range map[string]File{
		"encoding": {Data: []byte(encode(t, charmap.Windows1252, "id,name\n1,Zoë\n")), Encoding: "windows-1252"},
		"column":   {Data: []byte("学号,卡号,姓名,备注\n9,1,Zoë,x\n"), Columns: map[string]string{"id": "卡号", "note": ""}},
		"sheet":    {Data: []byte(workbook(t, "old", "id,name\n1,Z", "new", "id,name\n1,Zoë")), Sheet: "New"},
	} {
		if got := rowsOf(t, file); !slices.Equal(got, []string{"1|Zoë|"}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

// Both files were saved by LibreOffice from one workbook.
func TestWorkbookCellsMeanWhatTheyShow(t *testing.T) {
	want := []string{
		"031500001|张三|3.85",          // padded by its format; shown as 3.9
		"202701000123|李四|-1",         // shown with an exponent; a linked name
		"31500003|王五|6",              // shown with separators; formulas
		"2.02701000123456E+17|赵六|合并", // more digits than a number keeps
		"2-Jan-27|钱七|合并",             // a date; merged with the row above
		"T007|8|#N/A",
	}
	for i := range 300 { // enough text to run on through several records
		want = append(want, fmt.Sprintf("second-class-student-%04d|阿卜杜热合曼·买买提艾力·阿卜杜热合曼%d|", i, i))
	}
	for _, path := range []string{"testdata/cells.xls", "testdata/cells.xlsx"} {
		file, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := rowsOf(t, file); !slices.Equal(got, want) {
			t.Errorf("%s: got %d rows, from %q", path, len(got), got[:6])
		}
		table, _ := Read(file, people)
		if got, want := table.Rows[3].At("name").In(selection.English), path+`, sheet "一班", row 7, column B "姓名"`; got != want {
			t.Errorf("place = %s, want %s", got, want)
		}
		if len(table.Notes) != 1 || table.Notes[0].Sheet != "旧" {
			t.Errorf("%s: the hidden sheet should be noted, got %v", path, table.Notes)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	book := workbook(t, "a", "id,name\n1,x")
	for want, file := range map[string]File{
		"f: the file is empty":                                                    {Data: []byte("\n,,\n")},
		`f, row 1: no id column among "卡号", "姓名"`:                                 {Data: []byte("卡号,姓名\n1,x\n")},
		`f, row 1, column C "学号": this column and column A "学号" could both be id`: {Data: []byte("学号,姓名,学号\n1,x,2\n")},
		`--column names "证号" for id`:                                              {Data: []byte("学号,姓名\n1,x\n"), Columns: map[string]string{"id": "证号"}},
		`"capacity" shows that this is another kind`:                              {Data: []byte("id,name,capacity\n1,x,3\n")},
		"f, row 3: the row has 3 cells":                                           {Data: []byte("id,name\n1,x\n2,Smith, John\n")},
		"f, row 3: a quotation mark opens":                                        {Data: []byte("id,name\n1,O\"Neil\n2,\"x\n3,y\n")},
		"give --encoding":                                                         {Data: []byte(encode(t, charmap.Windows1252, "id,name\n1,Zoë\n"))},
		`"klingon" is not a known encoding`:                                       {Data: []byte("id,name\n"), Encoding: "klingon"},
		`row 2, column B "name": "Zo�" has unreadable`:                            {Data: []byte("id,name\n1,Zo\xeb\n"), Encoding: "utf-8"},
		"this is a web page":                                                      {Data: []byte("<html><table><tr><td>id")},
		"the workbook is damaged":                                                 {Data: []byte(book[:len(book)/2])},
		`no sheet named "b" has data; choose from "a"`:                            {Data: []byte(book), Sheet: "b"},
		`f, sheet "b", row 1: no id column`:                                       {Data: []byte(workbook(t, "a", "id,name\n1,x", "b", "idd,name\n2,y"))},
		"over the limit of 64 MB":                                                 {Data: make([]byte, MaxFileBytes+1)},
		"over the limit of 1000000 rows":                                          {Data: bytes.Repeat([]byte("1\n"), MaxRows+1)},
		"or 20000000 cells":                                                       {Data: bytes.Repeat([]byte(","), MaxCells+1)},
		"unpacks to more than the limit":                                          {Data: oversized(t)},
	} {
		file.Name = "f"
		_, err := Read(file, people)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		} else if zh := selection.Explain(err, selection.Chinese); zh == err.Error() || strings.Contains(zh, "%!") {
			t.Errorf("%s in Chinese: %s", want, zh)
		}
	}
}

func oversized(t *testing.T) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: MaxUnpackedBytes + 1}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}
