package web_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

func TestOneBrowserIsSignedInToTwoCohortsOfOneServer(t *testing.T) {
	t.Parallel()
	csDB, eeDB := sqlitePath(t), sqlitePath(t)
	cs, ee := withCodes(t, csDB, storetest.New(t, csDB, small)), withCodes(t, eeDB, storetest.New(t, eeDB, small))
	cs.update(func(tx *store.Tx) error { return tx.SetTitle("计算机学院 2027 届") })
	ready, _ := startProgram(t, []string{"DUOSELECT_COHORT=cs=" + csDB + " ee=" + eeDB + " law=" + sqlitePath(t)}, "--title", "某某大学")
	cs.url, ee.url = ready.URL+"/cs", ready.URL+"/ee"
	front := &site{t: t, url: ready.URL}

	b := front.newTab()
	b.open("/?lang=zh")
	b.see("#cohort-law", "暂时无法访问")
	b.see(".brand", "某某大学")
	b.look("index")
	b.open("/law/")
	b.see("main", "请过几分钟再试")
	b.look("unavailable")
	b.open("/?lang=en")
	b.see("#cohort-cs", "计算机学院 2027 届")
	b.click("#cohort-cs a")
	b.see("#sign-in", "")
	b.see(".brand", "计算机学院 2027 届")

	cs.tabIn(b.ctx).signIn(student(0))
	inEE := ee.tabIn(b.ctx).signIn(selection.Office)
	inEE.see(".brand", "ee")
	inEE.click("#to-round")
	inEE.preview("#close", "to students now?")
	inEE.applyPreview()

	inCS := cs.tabIn(b.ctx)
	inCS.open("/")
	inCS.click(teacherButton(teacher(0)))
	inCS.seeState(selection.Selected)
	cs.wantRecord(student(0), selection.Selected, teacher(0))
	ee.wantCount(0, "choose_record WHERE status = 'SELECTED'")
	inCS.click("#sign-out")
	inCS.until(`location.pathname === "/cs/sign-in"`)
	inEE.open("/")
	inEE.until(`location.pathname === "/ee/office"`)
}
