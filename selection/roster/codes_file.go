package roster

import (
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// ReadCodes reads a file of access codes as CodeTable wrote it.
func ReadCodes(file sheet.File) ([]AccessCode, error) {
	var r reading
	rows := r.rows(&file, codeSchema)
	codes := make([]AccessCode, len(rows))
	for i, row := range rows {
		id, _ := r.id(row, fieldID)
		role := selection.Role(strings.ToLower(row.Get(fieldRole)))
		codes[i] = AccessCode{Actor: selection.Actor{Role: role, ID: id}, Name: row.Get(fieldName), Code: row.Get(fieldCode)}
		// Neither cell is quoted: in a shifted row, either could hold a code.
		if !role.SignsIn() {
			r.report(row.At(fieldRole).Problem("the role must be student, teacher or office"))
		}
		if codes[i].Code == "" {
			r.report(row.At(fieldCode).Problem("the code is empty"))
		}
	}
	return codes, r.Problems.Err()
}
