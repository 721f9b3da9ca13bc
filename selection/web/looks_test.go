package web_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// screenshots names a folder that gets a picture of every page in both
// languages, at both widths, with empty, usual and overlong content.
var screenshots = os.Getenv("DUOSELECT_TEST_SCREENSHOTS")

const markup = `<script>alert(1)</script><img src=x>"'&`

// scene is a cohort to look at, with a student and a teacher to look as.
type scene struct {
	*site
	name, roundName  string
	mode             selection.Mode
	teachers         []selection.Teacher
	students         []selection.Student
	student, teacher selection.Actor
}

func newScene(t *testing.T, name string) *scene {
	s := &scene{name: name, roundName: "2027 届第一轮"}
	s.teachers, s.students = seeds.Generate(seeds.Spec{Teachers: 8, Students: 48, Capacity: 6, Seed: 7})
	kind, flags := selection.Live, []string{}
	switch name {
	case "empty":
		s.teachers, s.students = []selection.Teacher{{ID: "1", Name: "王芳"}}, []selection.Student{{ID: "2", Name: "李明"}}
	case "overlong":
		long := markup + strings.Repeat("W", 60) + strings.Repeat("名", 60)
		kind, flags, s.roundName = selection.Rehearsal, []string{"--title", markup + "某某大学计算机科学与技术学院本科毕业论文导师双选"}, long
		s.students[0].ID, s.students[0].Name, s.students[0].Major = selection.StudentID(`"><b>&`+strings.Repeat("8", 58)), long, long
		first := &s.teachers[0]
		first.ID, first.Name, first.Department, first.Areas = selection.TeacherID(`"><b>&`+strings.Repeat("9", 58)), long, long, strings.Repeat(long, 12)
		first.Capacity, s.teachers[7].Majors = 1_000_000, []string{long + "2", "数学"}
	}
	s.site = newSiteOf(t, sqlitePath(t), kind, s.teachers, s.students, flags...)
	s.student = selection.Actor{Role: selection.RoleStudent, ID: string(s.students[0].ID)}
	s.teacher = selection.Actor{Role: selection.RoleTeacher, ID: string(s.teachers[0].ID)}
	return s
}

// start opens a round in which most students have chosen.
func (s *scene) start(mode selection.Mode) {
	s.mode = mode
	opens := time.Now().Truncate(time.Hour)
	s.update(func(tx *store.Tx) error {
		if err := tx.SetZone("Asia/Shanghai"); err != nil {
			return err
		}
		return tx.StartRound(selection.Round{Name: s.roundName, Mode: mode, Opens: opens, Closes: opens.Add(50 * time.Hour), MaxChoices: 3})
	})
	var commands []*selection.Command
	for i, taken := range []int{4, 6, 1, 5, 0, 2, 4} {
		for range taken {
			id, first := s.students[len(commands)*7%len(s.students)].ID, s.teachers[i].ID
			command := storetest.ByStudent(selection.Select, id, first)
			if mode == selection.Ranked {
				command = fileList(id, s.teachers[i/3*2].ID, s.teachers[1].ID, s.teachers[3].ID)
			}
			commands = append(commands, command)
		}
	}
	s.apply(commands...)
}

// look checks that what is open fits the screen, has no element made of someone's text, and works by keyboard.
func (b *tab) look(name string) {
	b.t.Helper()
	for _, width := range []int64{1280, 375} {
		b.do(chromedp.EmulateViewport(width, 800))
		if over := evaluate[int](b, `Math.max(...[document.documentElement, ...document.querySelectorAll("dialog[open], .modal > *")].map((e) => e.scrollWidth - e.clientWidth))`); over > 0 {
			b.t.Errorf("%s is %d pixels too wide at %d", name, over, width)
		}
		if screenshots != "" {
			picture, err := run(b, chromedp.FullScreenshot(100))
			must.Succeed(b.t, err)
			lang := evaluate[string](b, "document.documentElement.lang.slice(0, 2)")
			must.Succeed(b.t, os.WriteFile(filepath.Join(screenshots, fmt.Sprintf("%s-%s-%d-%s.png", strings.ReplaceAll(b.t.Name(), "/", "-"), lang, width, name)), picture, 0o600))
		}
	}
	if evaluate[bool](b, `Boolean(document.querySelector("body script, img[src=x], b")) || /%%!|\{\w+\}|undefined/.test(document.body.innerText)`) {
		b.t.Errorf("%s has markup or a gap in its wording:\n%s", name, evaluate[string](b, "document.body.innerText"))
	}
	b.tabThrough(name)
}

func (b *tab) visit(name, path string) {
	b.t.Helper()
	b.open(path)
	b.look(name)
}

func (s *scene) tour(lang selection.Lang) {
	b := s.newTab()
	b.open("/sign-in?lang=" + string(lang))
	b.look("sign-in")
	b.visit("not-found", "/nowhere")
	b.signIn(s.student)
	b.see("#offers h3", s.teachers[0].Name)
	b.look("student")
	b.click("#offers .link")
	b.see("#details", s.teachers[0].Name)
	b.look("student-profile")
	b.visit("student-statement", "/student/statement")
	b.visit("student-history", "/student/history")
	b.signIn(selection.Office)
	if s.mode == selection.Ranked {
		s.closeRound()
	}
	s.tourOffice(b)
	b.signIn(s.teacher).look("teacher")
	b.visit("teacher-ranking", "/teacher?show=ranking")
	b.visit("teacher-topics", "/teacher/topics")
	b.visit("teacher-profile", "/teacher/profile")
}

func TestPagesFitAndShowTextAsText(t *testing.T) {
	t.Parallel()
	names := []string{"overlong"}
	if screenshots != "" {
		names = append(names, "empty", "usual")
	}
	for _, name := range names {
		// Each language sees another kind of round, so that one pass covers both.
		for lang, mode := range map[selection.Lang]selection.Mode{selection.English: selection.Rush, selection.Chinese: selection.Ranked} {
			t.Run(name+"-"+string(lang), func(t *testing.T) {
				t.Parallel()
				s := newScene(t, name)
				if name != "empty" {
					s.start(mode)
				}
				s.tour(lang)
			})
		}
	}
}

// lookAtSheet looks at the answer to a form, and puts it away.
func (b *tab) lookAtSheet(name, form string) {
	b.t.Helper()
	b.preview(form, "")
	b.look(name)
	b.click("#sheet [data-close]")
}

func (s *scene) tourOffice(b *tab) {
	b.visit("overview", "/office")
	b.visit("round", "/office/round")
	switch {
	case s.name == "empty":
	case s.mode == selection.Ranked:
		b.lookAtSheet("placement-preview", "#place")
	default:
		b.fill("#cancel [name=reason]", s.roundName)
		b.lookAtSheet("cancel-preview", "#cancel")
	}
	b.visit("people", "/office/people")
	for _, who := range []selection.Actor{s.student, s.teacher} {
		b.visit("person-"+string(who.Role), "/office/person?"+url.Values{"role": {string(who.Role)}, "id": {who.ID}}.Encode())
	}
	for _, name := range []string{"topics", "print", "staff", "log", "mail"} {
		b.visit(name, "/office/"+name)
	}
	b.visit("codes", "/office/codes")
	b.click("[name=who][value=all]")
	b.lookAtSheet("codes-preview", "#codes")

	b.visit("rosters", "/office/rosters")
	row := func(cells ...string) string {
		for i, cell := range cells {
			cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		return strings.Join(cells, ",")
	}
	b.upload("#file-students", "学号,姓名,专业,备注", row(s.student.ID, s.students[0].Name, "软件工程", "转专业"), row("2024010001", s.teachers[0].Name, "软件工程", ""))
	b.lookAtSheet("import-preview", "#import")
	b.upload("#file-teachers", "工号,姓名,名额", row("1", "张伟", s.teachers[0].Name), row("1", "李娜", ""))
	b.lookAtSheet("import-problems", "#import")
}
