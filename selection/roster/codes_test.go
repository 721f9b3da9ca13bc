package roster_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

// issue returns the codes of a request, having checked who got them.
func (c imported) issue(request roster.CodeRequest, wantIDs string) (codes []roster.AccessCode) {
	c.t.Helper()
	_, err := c.IssueCodes(c.t.Context(), request, "", func(issued []roster.AccessCode) error {
		codes = issued
		return nil
	})
	c.ok(err)
	var ids []string
	for _, code := range codes {
		ids = append(ids, code.ID)
	}
	if got := strings.Join(ids, " "); got != wantIDs {
		c.t.Fatalf("%+v gave codes to %q, want %q", request, got, wantIDs)
	}
	return codes
}

func (c imported) signsIn(code roster.AccessCode) (matches bool) {
	c.t.Helper()
	c.ok(c.store.View(c.t.Context(), func(snap *store.Snapshot) error {
		accounts, err := snap.Accounts()
		matches = slices.ContainsFunc(accounts, func(a store.Account) bool { return a.Actor == code.Actor && a.Credential.Matches(code.Code) })
		return err
	}))
	return matches
}

func TestCodesGoToThoseWithoutOne(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		first := c.issue(roster.CodeRequest{Major: "数学"}, "001 002")
		c.issue(roster.CodeRequest{Role: selection.RoleTeacher, Major: "数学"}, "01 03")
		c.issue(roster.CodeRequest{}, "office 02 003")
		c.issue(roster.CodeRequest{}, "")
		again := c.issue(roster.CodeRequest{Reissue: []string{"001"}}, "001")
		if c.signsIn(first[0]) || !c.signsIn(again[0]) || !c.signsIn(first[1]) {
			c.t.Error("a reissue should end that person's code and no other")
		}
		c.issue(roster.CodeRequest{Role: selection.RoleStudent, ReissueAll: true}, "001 002 003")
	})
}

func TestCodesThatWereNotKeptDoNotCount(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		old, diskFull := c.issue(roster.CodeRequest{Role: selection.RoleOffice}, "office"), errors.New("disk full")
		request := roster.CodeRequest{ReissueAll: true}
		preview, err := c.PreviewCodes(c.t.Context(), request)
		if c.ok(err); preview.Total() != 7 || preview.Replaced != 1 {
			c.t.Errorf("preview = %+v", preview)
		}
		_, err = c.IssueCodes(c.t.Context(), request, preview.Stamp, func([]roster.AccessCode) error { return diskFull })
		if !errors.Is(err, diskFull) || !c.signsIn(old[0]) {
			c.t.Errorf("got %v", err)
		}
		for _, want := range []error{nil, query.ErrChanged} { // a double click
			if _, err := c.IssueCodes(c.t.Context(), request, preview.Stamp, func([]roster.AccessCode) error { return nil }); !errors.Is(err, want) {
				c.t.Errorf("got %v, want %v", err, want)
			}
		}
	})
}
