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
func (s *scene) look(b *tab, name string) {
	s.t.Helper()
	for _, width := range []int64{1280, 375} {
		b.do(chromedp.EmulateViewport(width, 800))
		if over := evaluate[int](b, `Math.max(...[document.documentElement, ...document.querySelectorAll("dialog[open], .modal > *")].map((e) => e.scrollWidth - e.clientWidth))`); over > 0 {
			s.t.Errorf("%s is %d pixels too wide at %d", name, over, width)
		}
		if screenshots != "" {
			picture, err := run(b, chromedp.FullScreenshot(100))
			must.Succeed(s.t, err)
			lang := evaluate[string](b, "document.documentElement.lang.slice(0, 2)")
			must.Succeed(s.t, os.WriteFile(filepath.Join(screenshots, fmt.Sprintf("%s-%s-%d-%s.png", s.name, lang, width, name)), picture, 0o600))
		}
	}
	if evaluate[bool](b, `Boolean(document.querySelector("body script, img[src=x], b")) || /%%!|\{\w+\}|undefined/.test(document.body.innerText)`) {
		s.t.Errorf("%s has markup or a gap in its wording:\n%s", name, evaluate[string](b, "document.body.innerText"))
	}
	s.tabThrough(b, name)
}

func (s *scene) visit(b *tab, name, path string) {
	s.t.Helper()
	b.open(path)
	if path == "/student" {
		b.see("#offers h3", s.teachers[0].Name)
	}
	s.look(b, name)
}

func (s *scene) tour(lang selection.Lang) {
	b := s.newTab()
	b.open("/sign-in?lang=" + string(lang))
	s.look(b, "sign-in")
	s.visit(b, "not-found", "/nowhere")
	b.signIn(s.student)
	s.visit(b, "student", "/student")
	b.click("#offers .link")
	b.see("#details", s.teachers[0].Name)
	s.look(b, "student-profile")
	s.visit(b, "student-statement", "/student/statement")
	s.visit(b, "student-history", "/student/history")
	b.signIn(selection.Office)
	if s.mode == selection.Ranked {
		s.closeRound()
	}
	s.tourOffice(b)
	s.look(b.signIn(s.teacher), "teacher")
	s.visit(b, "teacher-ranking", "/teacher?show=ranking")
	s.visit(b, "teacher-topics", "/teacher/topics")
	s.visit(b, "teacher-profile", "/teacher/profile")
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
func (s *scene) lookAtSheet(b *tab, name, form string) {
	s.t.Helper()
	b.preview(form, "")
	s.look(b, name)
	b.click("#sheet [data-close]")
}

func (s *scene) tourOffice(b *tab) {
	s.visit(b, "overview", "/office")
	s.visit(b, "round", "/office/round")
	switch {
	case s.name == "empty":
	case s.mode == selection.Ranked:
		s.lookAtSheet(b, "placement-preview", "#place")
	default:
		b.fill("#cancel [name=reason]", s.roundName)
		s.lookAtSheet(b, "cancel-preview", "#cancel")
	}
	s.visit(b, "people", "/office/people")
	for _, who := range []selection.Actor{s.student, s.teacher} {
		s.visit(b, "person-"+string(who.Role), "/office/person?"+url.Values{"role": {string(who.Role)}, "id": {who.ID}}.Encode())
	}
	for _, name := range []string{"topics", "print", "staff", "log", "mail"} {
		s.visit(b, name, "/office/"+name)
	}
	s.visit(b, "codes", "/office/codes")
	b.click("[name=who][value=all]")
	s.lookAtSheet(b, "codes-preview", "#codes")

	s.visit(b, "rosters", "/office/rosters")
	row := func(cells ...string) string {
		for i, cell := range cells {
			cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		return strings.Join(cells, ",")
	}
	b.upload("#file-students", "学号,姓名,专业,备注", row(s.student.ID, s.students[0].Name, "软件工程", "转专业"), row("2024010001", s.teachers[0].Name, "软件工程", ""))
	s.lookAtSheet(b, "import-preview", "#import")
	b.upload("#file-teachers", "工号,姓名,名额", row("1", "张伟", s.teachers[0].Name), row("1", "李娜", ""))
	s.lookAtSheet(b, "import-problems", "#import")
}
