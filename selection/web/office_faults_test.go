package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestARushIsCancelledWhileStudentsChoose(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	b := s.signIn(selection.Office)
	b.open("/office/round")
	b.fill("#cancel [name=reason]", "wrong roster")
	b.preview("#cancel", "Cancel the round")
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
	b.applyPreview()
	b.see("#round", "Cancelled")
	s.wantRecord(student(0), selection.Init, selection.Actor{})
}

func TestARefusedStepKeepsItsFormAndIsNotToldAsMade(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 1, Students: 2, Capacity: 1})
	b := s.signIn(selection.Office)
	b.open("/office/person?role=student&id=" + student(0).ID)
	b.fill("#assign [name=teacher]", teacher(0).ID)
	b.fill("#assign [name=reason]", "a long reason")
	b.preview("#assign", "Assign")
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(1), storetest.Teacher(0)))
	b.click("#sheet [data-stamp]")
	b.see("#sheet", "has no seat left")
	b.click("#sheet [data-close]")
	b.click("[name=add-seat]")
	b.takeStep("#assign", "Add a seat")
	b.see(".timeline", "a long reason")
}

func TestARosterThatWasMendedMustBeChosenAgain(t *testing.T) {
	t.Parallel()
	b := newSite(t, small).signIn(selection.Office)
	b.open("/office/rosters")
	path := filepath.Join(t.TempDir(), "students.csv")
	choose := chromedp.SetUploadFiles(chromedp.CSS("#file-students"), []string{path})
	must.Succeed(t, os.WriteFile(path, []byte("id,name\nN1,Nia\nN1,Noa\n"), 0o600))
	b.do(choose)
	b.preview("#import", "Problems to fix first")
	b.click("#sheet [data-close]")
	must.Succeed(t, os.WriteFile(path, []byte("id,name\nN1,Nia\nN2,Noah\n"), 0o600))
	b.click("#import [type=submit]")
	b.see("#notice", "students.csv has changed or moved since you chose it. Choose the file again.")
	b.do(choose)
	b.takeStep("#import", "Noah")
}

func TestOverviewListsWhatTheWatcherRepaired(t *testing.T) {
	t.Parallel()
	db := sqlitePath(t)
	b := serve(t, db, storetest.New(t, db, small), "--reconcile-every", "1s").signIn(selection.Office)
	b.see("#audit", "Clean")
	storetest.Exec(t, storetest.SQL(t, db), "UPDATE teacher SET remain = 9 WHERE id = ?", teacher(1).ID)
	b.see("#repairs", "recounted the seats of 导师1")
	b.look("overview")
}

func TestNoCleanVerdictStandsBesideSeatsThatDoNotAddUp(t *testing.T) {
	t.Parallel()
	db := sqlitePath(t)
	s := serve(t, db, storetest.New(t, db, small), "--reconcile-every", "off")
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
	b := s.signIn(selection.Office)
	b.see("#audit", "Clean")
	storetest.Exec(t, storetest.SQL(t, db), "UPDATE teacher SET capacity = 0 WHERE id = ?", teacher(0).ID)
	b.open("/office")
	b.see("#demand", "1/0")
	if verdict := evaluate[string](b, `document.querySelector("#audit .badge").innerText`); verdict == "Clean" {
		t.Error("the verdict is clean beside 1/0")
	}
}

func TestAnOldVerdictReadsCheckingUntilTheNextAuditEnds(t *testing.T) {
	t.Parallel()
	db := need.MySQL(t)
	s := serve(t, db, storetest.New(t, db, small), "--reconcile-every", "off")
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
	b := s.signIn(selection.Office)
	b.see("#audit", "Clean")

	// An audit reads the outbox, and the overview's counts do not.
	lock, err := storetest.SQL(t, db).Conn(t.Context())
	must.Succeed(t, err)
	defer lock.Close()
	_, err = lock.ExecContext(t.Context(), "LOCK TABLES outbox WRITE")
	must.Succeed(t, err)
	storetest.Exec(t, storetest.SQL(t, db), "UPDATE teacher SET capacity = 0, remain = -1 WHERE id = ?", teacher(0).ID)
	b.open("/office")
	b.see("#demand", "1/0")
	b.see("#audit", "Checking…")
	b.until(`!document.querySelector("#audit").innerText.includes("No teacher is over capacity")`)
	_, err = lock.ExecContext(t.Context(), "UNLOCK TABLES")
	must.Succeed(t, err)
	b.see("#audit", "Violated")
}

func TestLongListsArePagedSearchedAndDownloaded(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 210, Students: 260, Capacity: 1})
	b := s.signIn(selection.Office)
	b.click("#not-chosen-next")
	b.see("#not-chosen-range", "51–100 of 260")
	b.fill("#demand-q", "导师209")
	b.click("#demand-find")
	b.see("#demand-range", "1–1 of 1")
	c := s.client(selection.Office)
	for _, path := range []string{"/office?download=not-chosen", "/office/people?download=students"} {
		if got := c.get(path + "&format=csv"); got.status != http.StatusOK || !strings.Contains(got.body, student(259).ID+",学生259") {
			t.Errorf("%s is %d:\n%.300s", path, got.status, got.body)
		}
	}

	b.open("/office/rosters")
	lines := []string{"id,name"}
	for i := range 230 {
		lines = append(lines, fmt.Sprintf("N%03d,New %d", i, i))
	}
	b.upload("#file-students", lines...)
	b.preview("#import", "1–50 of 230")
	b.click("#added-next")
	b.see("#added-range", "51–100")
	b.look("import")
	b.script(`document.querySelector("#added-download").setAttribute("href", "?download=added&format=csv")`)
	if file := b.download(func() { b.click("#added-download") }); !strings.Contains(file, "N229,New 229") {
		t.Errorf("the download is:\n%.300s", file)
	}
	b.fill("#added-q", "n229")
	b.click("#added-find")
	b.see("#sheet", "New 229")
	b.applyPreview()
	s.wantCount(490, "student")
}

func TestTheOverviewIsNotRedrawnWhileSomeoneTypes(t *testing.T) {
	t.Parallel()
	b := newSite(t, small).signIn(selection.Office)
	if b.requestsWhen(shown) == 0 {
		t.Fatal("the overview is not refreshed")
	}
	// In one script, so that the typing is recent however slow the machine is.
	b.script(`document.addEventListener("visibilitychange", () => document.querySelector("#demand-q").dispatchEvent(new Event("input", {bubbles: true})), true)`)
	if b.requestsWhen(shown) != 0 {
		t.Error("the search box is replaced while someone types in it")
	}
}

func TestAPageThatMissedARefreshWhileHiddenCatchesUp(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy("/teacher")
	b := s.signIn(teacher(0))
	b.open("/teacher?show=rejected") // which has no refresh at intervals
	b.pausePolling()
	meddle(serverIsDown)
	b.script(`await (await import(document.querySelector("script[type=module]").src.replace("teacher", "live"))).refresh()`)
	b.see("#offline", "may be out of date")
	meddle(passOn)
	if b.requestsWhen(shown) == 0 {
		t.Error("the page does not ask again when it is shown")
	}
	b.until(`document.querySelector("#offline").hidden`)
}
