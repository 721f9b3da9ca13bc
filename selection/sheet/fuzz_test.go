package sheet

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// addDamagedCopies seeds a fuzz test with a file, and with copies that have a few bytes changed.
func addDamagedCopies(f *testing.F, path string) {
	f.Helper()
	file, err := Open(path)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(file.Data)
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		data := slices.Clone(file.Data)
		// Half of the damage goes near the start, where sizes and offsets are.
		reach := []int{len(data) - 8, 4096}[n%2]
		for range 1 + n%20 {
			data[8+random.IntN(reach)] = byte(random.Uint32())
		}
		f.Add(data)
	}
}

// readSoundly checks what must hold whatever the bytes are.
func readSoundly(t *testing.T, data []byte) Table {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	table, err := Read(File{Name: "f", Data: data}, people)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 32<<20+1000*uint64(len(data)) {
		t.Errorf("%d bytes took %d MB", len(data), used>>20)
	}
	if problems, ok := errors.AsType[Problems](err); err != nil && (!ok || problems[0].File != "f" || strings.Contains(err.Error(), "%!(")) {
		t.Errorf("the refusal is badly made: %v", err)
	}
	for _, row := range table.Rows {
		if id, name := row.At("id"), row.At("name"); id.Column == 0 || name.Column == 0 || id == name || row.Number < 2 {
			t.Fatalf("the ID is at %+v and the name at %+v", id, name)
		}
	}
	return table
}

func FuzzLegacyWorkbook(f *testing.F) {
	addDamagedCopies(f, "testdata/cells.xls")
	f.Fuzz(func(t *testing.T, data []byte) { readSoundly(t, data) })
}

func FuzzHeader(f *testing.F) {
	pieces := strings.Split(`学号|姓名|备注|ID|name|Student ID|工号|（必填）|(|）|【|/|1、|您的|"|;|,|,|,|`+"\t|\n|\u200b|\xff", "|")
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		header := []string{"学号", ",", "姓名"}
		for range random.IntN(6) {
			header = slices.Insert(header, random.IntN(len(header)+1), pieces[random.IntN(len(pieces))])
		}
		f.Add(strings.Join(header, ""))
	}
	f.Fuzz(func(t *testing.T, header string) {
		table := readSoundly(t, []byte(header+"\n007,x\n"))
		if strings.ContainsAny(header, "\"\r") || !strings.HasPrefix(header, "学号,") {
			return
		}
		// Line ends must not decide which columns are found.
		other := readSoundly(t, []byte(strings.ReplaceAll(header+"\n007,x\n", "\n", "\r\n")))
		if !slices.EqualFunc(table.Rows, other.Rows, func(a, b Row) bool { return a.At("id") == b.At("id") && a.At("name") == b.At("name") }) {
			t.Errorf("CRLF gives %v, and LF %v", other.Rows, table.Rows)
		}
	})
}
