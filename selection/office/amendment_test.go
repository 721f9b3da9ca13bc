package office_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

func (f *faculty) imports(teachers, students string) {
	f.t.Helper()
	if _, err := f.Registrar().Import(f.t.Context(), rosterOf(teachers, students), false, ""); err != nil {
		f.t.Fatal(err)
	}
}

func (f *faculty) neverSays(text string, parts ...string) {
	f.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			f.t.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

func TestChangedGradesAndMajorsAreInTheHistory(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.files("2", selection.OK, "A")
		f.do(office.CloseRound{})
		for range 2 {
			f.imports("id,name,capacity,majors\nC,Cy,3,\n", "id,name,major,gpa\n1,Una,maths,3.9\n2,Duo,\"a → \"\"b\"\"\",3.95\n5,Pen,maths,2\n")
		}
		f.says(f.historyOf("2"), "filed a list", `major of Duo (2): maths → a → "b".`, "grade average of Duo (2): 3.5 → 3.95.")
		f.says(f.historyOf("5"), "never chose", "grade average of Pen (5): none → 2.")
		f.says(f.historyOf("C"), "majors of Cy (C): law → any.")
		f.neverSays(f.historyOf("1"), "changed")
		if n := strings.Count(f.historyOf("2"), "changed"); n != 2 {
			f.t.Errorf("two changes left %d lines", n)
		}
		f.says(f.seenBy("2"), "major of Duo (2): maths →", "grade average of Duo (2).")
		f.neverSays(f.seenBy("2"), "3.5", "3.95")
		f.wantSeats("2?A")
		f.wantCleanAudit()
	})
}

func TestAReplacedCodeIsInTheHistoryButNeverItsText(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		var secrets []string
		keep := func(codes []roster.AccessCode) error {
			for _, code := range codes {
				secrets = append(secrets, code.Code)
			}
			return nil
		}
		f.do(office.CloseRound{})
		for _, request := range []roster.CodeRequest{{}, {Reissue: []string{"1", "A"}}} {
			if _, err := f.Registrar().IssueCodes(f.t.Context(), request, "", keep); err != nil {
				f.t.Fatal(err)
			}
		}
		lost := func([]roster.AccessCode) error { return query.ErrChanged }
		if _, err := f.Registrar().IssueCodes(f.t.Context(), roster.CodeRequest{ReissueAll: true}, "", lost); err == nil {
			f.t.Fatal("codes that nobody kept were issued")
		}
		f.says(f.seenBy("1"), "replaced the access code of Una (1)")
		f.says(f.historyOf("A"), "replaced the access code of Ada (A)")
		f.neverSays(f.historyOf("2"), "access code")
		f.neverSays(f.historyOf("1")+f.historyOf("A"), secrets...)
		f.wantCleanAudit()
	})
}

func BenchmarkReissueEveryCode(b *testing.B) {
	cohort := storetest.Cohort{Teachers: 3000, Students: 50_000, Capacity: 17}
	o := office.New(storetest.New(b, filepath.Join(b.TempDir(), "cohort.db"), cohort), time.Now)
	issue := func() {
		if _, err := o.Registrar().IssueCodes(b.Context(), roster.CodeRequest{ReissueAll: true}, "", func([]roster.AccessCode) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
	issue()
	for b.Loop() {
		issue()
	}
}

// Mailing everyone's codes takes hours, and the office goes on working.
func TestAPreviewOutlastsSomeoneElsesNewCode(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		issue := func(id string, previewed query.Stamp) error {
			_, err := f.Registrar().IssueCodes(f.t.Context(), roster.CodeRequest{Reissue: []string{id}}, previewed, func([]roster.AccessCode) error { return nil })
			return err
		}
		closing := f.preview(office.CloseRound{})
		codes, err := f.Registrar().PreviewCodes(f.t.Context(), roster.CodeRequest{Reissue: []string{"1"}})
		must.Succeed(f.t, err)
		must.Succeed(f.t, issue("2", ""))
		must.Succeed(f.t, issue("1", codes.Stamp))
		if err := issue("1", codes.Stamp); !errors.Is(err, query.ErrChanged) {
			f.t.Errorf("a double click: got %v", err)
		}
		_, err = f.Do(f.t.Context(), office.CloseRound{}, closing.Stamp)
		must.Succeed(f.t, err)
	})
}
