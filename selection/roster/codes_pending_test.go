package roster_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/roster"
)

func (c imported) prepare(request roster.CodeRequest) (fileID string, codes []roster.AccessCode) {
	c.t.Helper()
	c.ok(c.PrepareCodes(c.t.Context(), request, "", func(id string, made []roster.AccessCode) error {
		fileID, codes = id, made
		return nil
	}))
	return fileID, codes
}

var everyStudent = roster.CodeRequest{Role: selection.RoleStudent, ReissueAll: true}

func TestOldCodesWorkUntilTheFileIsPutToUse(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		old := c.issue(everyStudent, "001 002 003")
		file, fresh := c.prepare(everyStudent)
		if !c.signsIn(old[0]) || c.signsIn(fresh[0]) {
			c.t.Fatal("a file that has not arrived changed a code")
		}
		c.ok(c.UseCodes(c.t.Context(), file))
		if c.signsIn(old[0]) || !c.signsIn(fresh[0]) {
			c.t.Fatal("a file that was put to use changed no code")
		}
		later := c.issue(roster.CodeRequest{Reissue: []string{"001"}}, "001")
		if c.ok(c.UseCodes(c.t.Context(), file)); !c.signsIn(later[0]) {
			c.t.Error("a delayed repeat undid a later code")
		}
	})
}

func TestAnOvertakenFileChangesNoCode(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		for name, overtake := range map[string]func(){
			"a reissue":    func() { c.issue(roster.CodeRequest{Reissue: []string{"003"}}, "003") },
			"a newer file": func() { c.prepare(everyStudent) },
			"discarding":   func() { c.ok(c.DropCodes(c.t.Context())) },
		} {
			old := c.issue(everyStudent, "001 002 003")
			file, _ := c.prepare(everyStudent)
			overtake()
			if err := c.UseCodes(c.t.Context(), file); err == nil || !c.signsIn(old[0]) {
				c.t.Errorf("after %s the file was put to use: %v", name, err)
			}
		}
	})
}
