package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/duoselect/duoselect/testenv/must"
)

// rawWorkbook packs one sheet's rows as they are given, under a header of ID and name.
func rawWorkbook(t *testing.T, rows, after string) File {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range map[string]string{
		"xl/workbook.xml":            `<workbook xmlns:r="r"><sheets><sheet name="s" r:id="1"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Type="x/worksheet" Target="/xl/s.xml"/></Relationships>`,
		"xl/s.xml":                   "<worksheet><sheetData><row>" + inline("id", "name") + "</row>" + rows + "</sheetData>" + after + "</worksheet>",
	} {
		part, err := archive.Create(name)
		must.Succeed(t, err)
		_, err = part.Write([]byte(content))
		must.Succeed(t, err)
	}
	must.Succeed(t, archive.Close())
	return File{Name: "f", Data: data.Bytes()}
}

func inline(texts ...string) (cells string) {
	for _, text := range texts {
		cells += `<c t="inlineStr"><is><t>` + text + `</t></is></c>`
	}
	return cells
}

func wantRefusal(t *testing.T, file File, want string) {
	t.Helper()
	if _, err := Read(file, people); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want %s, got %v", want, err)
	}
}

func TestOnlyHintsMayStandInBrackets(t *testing.T) {
	for header, read := range map[string]bool{
		"备注（选填）": true, "备注(50字以内)": true, "备注（Note）": true, "Note (optional, e.g. late)": true, "备注 Note": true, "Q3_备注": true,
		"备注（排名）": false, "备注（请填去年的）": false, "备注【家长】": false, "备注/排名": false, "Note (rank)": false, "Note/Rank": false,
	} {
		table, err := Read(File{Data: []byte("id;name;" + header + "\n1;x;y\n")}, people)
		must.Succeed(t, err)
		var notes Problems
		if table.Sheets[0].NoteUnread(&notes, nil); table.Rows[0].Has("note") != read || (len(notes) == 0) != read {
			t.Errorf("%s: want it read: %v; the notes are %v", header, read, notes)
		}
	}
	wantRefusal(t, File{Data: []byte("学号,姓名（拼音）\n1,x\n")}, "no name column")
}

func TestStrayQuotesAreRefusedAndLineBreaksAreNot(t *testing.T) {
	for _, text := range []string{
		"id,name,note\nA1,\"x,a\nA2,y,b\nA3,z\",c\n",
		"id;name\n7;\"x\n8;y\"\n",
		"name,id,note\nx,ann,\"a\ny,bob,b\"\n",
	} {
		wantRefusal(t, File{Name: "f", Data: []byte(text)}, "f, row 2: a quotation mark here joins")
	}
	wantRefusal(t, File{Name: "f", Data: []byte("id,name\n1,x\n2,\"y\n" + strings.Repeat("3,z\n", MaxPieceBytes/2))}, "f, row 3: a quotation mark opens")
	if got := rowsOf(t, File{Data: []byte("id,name,note\nA1,x,\"graphs,\ntrees, flows\"\n")}); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestAsidesAreSkippedWithANote(t *testing.T) {
	for _, aside := range []string{
		",填表人,何远,", "审 核 人：何近,2027-03-01,,", ",软件专业小计,25,", "共 2 人,,,", "合计,2,,", "Prepared by,,A. Fenn,", ",Total: 2,,", "院长签字,,,",
		"示例,2023000,张三,", ",例：2023000,张三,", "0,2023000,张三（示例）,", "0,2023000,张三,此行为示例，请删除", ",e.g. 2023000,Jane Doe,",
		",必填,必填,选填", ",,,（可以留空）", ",请填写10位学号,真实姓名,", ",(required),(required),", "3,,,",
	} {
		table, err := Read(File{Data: []byte("序号,学号,姓名,备注\n1,2023001,Sample,注：转专业\n" + aside + "\n2,2023002,Total,Example: late\n")}, people)
		if err != nil || len(table.Rows) != 2 || len(table.Notes) != 1 || table.Notes[0].Row != 3 {
			t.Errorf("%s: got %d rows, the notes %v and %v", aside, len(table.Rows), table.Notes, err)
		}
	}
	wantRefusal(t, File{Data: []byte("学号,姓名\n1,x\n姓名,学号\ny,2\n")}, "another order")
}

func TestAFormulaWithoutAResultIsRefused(t *testing.T) {
	for _, formula := range []string{`<c><f>B9</f><v></v></c>`, `<c t="str"><f>B9</f></c>`, `<c><f>B9</f><v>0</v></c>`} {
		wantRefusal(t, rawWorkbook(t, "<row>"+inline("1")+formula+"</row>", ""), `row 2, column B "name": the formula "=B9" has no saved result; open the file`)
	}
	file := rawWorkbook(t, "<row>"+inline("1")+`<c t="str"><f>""</f><v></v></c><c><f>B9</f></c></row>`, "")
	if got := rowsOf(t, file); !slices.Equal(got, []string{"1||"}) {
		t.Errorf("an empty result, and a formula in an unread column, gave %q", got)
	}
}

// LibreOffice saved both files from one workbook.
func TestHiddenAndStruckRowsAreReadAndCountedAndPaddingIsKept(t *testing.T) {
	for _, path := range []string{"testdata/marks.xls", "testdata/marks.xlsx"} {
		file, err := Open(path)
		must.Succeed(t, err)
		if got := rowsOf(t, file); !slices.Equal(got, []string{"031500001|甲|", "031500002|乙|", "031500003|丙|", "2023-004|丁|"}) {
			t.Errorf("%s: got %q", path, got)
		}
		table, _ := Read(file, people)
		for _, want := range []string{"hidden rows were read like the others: 1 (row 3)", "struck-through rows were read like the others: 2 (row 4, 5)"} {
			if !strings.Contains(table.Notes.Error(), want) {
				t.Errorf("%s: want %s in %v", path, want, table.Notes)
			}
		}
	}
}

func TestFormatsThatAddDigits(t *testing.T) {
	for code, want := range map[string]string{
		"000000": "001234", "0#####": "01234", `"0"0`: "01234", `\0#`: "01234", `"2023"General`: "20231234", `000\-000`: "001-234",
		`[$-804]00000_ ;[Red]\-0`: "01234", `"S"#`: "S1234", `0"00"`: "123400", `[<100]0;[<10000]00000;0`: "01234", `"0"@`: "01234",
		"0": "1234", "#,##0": "1234", "0.00": "1234", `0"人"`: "1234", `"¥"#,##0`: "1234", "0.00E+00": "1234", "@": "1234",
	} {
		if got := parseFormat(176, code).number(1234); got != want {
			t.Errorf("%s shows %s, want %s", code, got, want)
		}
	}
}

func TestADamagedSheetIsRefusedNearItsRow(t *testing.T) {
	sound := "<row>" + inline("1", "x") + "</row>"
	for _, row := range []string{
		"<row>" + inline("2", "R&D") + "</row>", "<row>" + inline("2", "a\x01") + "</row>", "<row>" + inline("2", "x"),
		`<row><c t="s"><v>7</v></c></row>`, "<row>" + strings.Repeat("<a>", 100),
	} {
		wantRefusal(t, rawWorkbook(t, sound+row+sound, ""), `sheet "s": the sheet is damaged near row 3`)
	}
	wantRefusal(t, rawWorkbook(t, "<row>"+inline(strings.Repeat("x", 2*MaxPieceBytes))+"</row>", ""), "over the limit of 16384 columns or 1 MB")
}

func TestRareCharactersInAChineseEncoding(t *testing.T) {
	text := "学号,姓名,备注\n" + strings.Repeat("1,王伟,计算机科学与技术\n2,李静,电子信息工程\n", 50) + "3,刘𬀩㼆,\n"
	for _, name := range []string{"", "gbk", "GB2312"} {
		if got := rowsOf(t, File{Data: []byte(encode(t, simplifiedchinese.GB18030, text)), Encoding: name}); got[100] != "3|刘𬀩㼆|" {
			t.Errorf("as %q: got %q", name, got[100])
		}
	}
}

func TestFarCellsAndMergesTakeNoMemory(t *testing.T) {
	var rows strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&rows, `<row>%s<c r="XFC%d" s="0"/><c><v>1</v></c></row>`, inline(fmt.Sprint(i), "x"), i+2)
	}
	file := rawWorkbook(t, rows.String(), `<mergeCells><mergeCell ref="B2:B3"/><mergeCell ref="XFD2:XFD1048576"/></mergeCells>`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	read := len(rowsOf(t, file))
	if runtime.ReadMemStats(&after); read != 1000 || after.TotalAlloc-before.TotalAlloc > 10<<20 {
		t.Errorf("%d rows took %d MB", read, (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

func TestATerminalsColourCodesAreNoPartOfACell(t *testing.T) {
	table, err := Read(File{Data: []byte("\x1b[1mid\x1b[0m,name\n7,\x1b[1;32m王 [32m\x1b[m\x1b[K\n")}, people)
	must.Succeed(t, err)
	if got := table.Rows[0].Get("name"); got != "王 [32m" {
		t.Errorf("got %q", got)
	}
}
