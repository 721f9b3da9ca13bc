package timing

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/testenv/must"
)

const (
	departments = 12
	majorsEach  = 3  // in a department
	topicsEach  = 20 // of a teacher
	listLength  = 5
)

var studentTypes = []string{"学硕", "专硕", "专硕"}

// cohort is invented people and their wishes. Person i is in department i % departments.
// Teacher 0 is the most wanted, and the last teacher takes every major and is on nobody's list.
type cohort struct {
	students, teachers int
	wishes             [][]int // each student's topics, best first
	random             *rand.Rand
}

func studentID(i int) string { return fmt.Sprintf("2027%08d", i) }
func teacherID(i int) string { return fmt.Sprintf("T%05d", i) }
func topicID(i int) string   { return fmt.Sprintf("%s-%02d", teacherID(i/topicsEach), i%topicsEach) }

func major(department, n int) string { return fmt.Sprintf("第%d系专业%d", department, n) }

// onlyType is that of the students whom a topic takes, or empty for all.
func onlyType(topic int) string {
	if topic%4 == 3 {
		return studentTypes[topic/4%len(studentTypes)]
	}
	return ""
}

func typeOf(student int) string { return studentTypes[student/departments%len(studentTypes)] }

// newCohort draws each student's wishes within their department, among its teachers by Zipf's law.
func newCohort(students int) *cohort {
	c := &cohort{students: students, teachers: students * 3 / 50, wishes: make([][]int, students), random: rand.New(rand.NewPCG(1, 2))}
	popularity := rand.NewZipf(c.random, 1.1, 8, uint64((c.teachers-1)/departments-1))
	c.wishes[0] = []int{0}
	for s := range c.wishes {
		for len(c.wishes[s]) < listLength {
			topic := (int(popularity.Uint64())*departments+s%departments)*topicsEach + c.random.IntN(topicsEach)
			if only := onlyType(topic); (only == "" || only == typeOf(s)) && !slices.Contains(c.wishes[s], topic) {
				c.wishes[s] = append(c.wishes[s], topic)
			}
		}
	}
	return c
}

func (c *cohort) wishesOf(student int) (ids []string) {
	for _, topic := range c.wishes[student] {
		ids = append(ids, topicID(topic))
	}
	return ids
}

// prose is Chinese characters drawn at random, with the punctuation of a long text.
func (c *cohort) prose(length int) string {
	var text strings.Builder
	for i := 1; i <= length; i++ {
		if i%24 == 0 {
			text.WriteRune('，')
		} else {
			text.WriteRune('一' + c.random.Int32N(3000))
		}
	}
	return text.String()
}

// writeFiles writes the office's files into the working directory.
func (c *cohort) writeFiles(b *testing.B) {
	writeTable(b, "teachers.csv", "工号,姓名,名额,最少人数,系别,研究方向,招收专业,学硕名额,专硕名额,邮箱", c.teachers, func(t int) []string {
		var majors []string
		if t/departments%2 == 1 && t < c.teachers-1 {
			for n := range majorsEach {
				majors = append(majors, major(t%departments, n))
			}
		}
		return []string{teacherID(t), c.prose(3), "20", "3", fmt.Sprintf("第%d系", t%departments), c.prose(20), strings.Join(majors, "/"), "8", "14", teacherID(t) + "@example.edu"}
	})
	for _, name := range []string{"students.csv", "changed.csv"} {
		writeTable(b, name, "学号,姓名,专业,绩点,学生类别,班级,邮箱", c.students, func(s int) []string {
			grade := fmt.Sprintf("%.2f", 2+2*c.random.Float64())
			return []string{studentID(s), c.prose(3), major(s%departments, s/100%majorsEach), grade, typeOf(s), fmt.Sprintf("%d班", s/30), studentID(s) + "@example.edu"}
		})
	}
	writeTable(b, "topics.csv", "课题编号,工号,课题名称,名额,课题简介,面向类别", c.teachers*topicsEach, func(t int) []string {
		return []string{topicID(t), teacherID(t / topicsEach), c.prose(16), strconv.Itoa(1 + t%2), c.prose(100), onlyType(t)}
	})
	writeTable(b, "choices.csv", "学号,第一志愿,第二志愿,第三志愿,第四志愿,第五志愿", c.students, func(s int) []string {
		return append([]string{studentID(s)}, c.wishesOf(s)...)
	})
	var rankings [][]string
	ranked := map[int]int{}
	for _, s := range c.random.Perm(c.students) {
		for n, topic := range c.wishes[s] {
			if t := topic / topicsEach; !slices.ContainsFunc(c.wishes[s][:n], func(other int) bool { return other/topicsEach == t }) {
				ranked[t]++
				rankings = append(rankings, []string{teacherID(t), studentID(s), strconv.Itoa(ranked[t])})
			}
		}
	}
	writeTable(b, "rankings.csv", "工号,学号,排名", len(rankings), func(i int) []string { return rankings[i] })
}

func writeTable(b *testing.B, name, header string, rows int, row func(int) []string) {
	file, err := os.Create(name)
	must.Succeed(b, err)
	table := [][]string{strings.Split(header, ",")}
	for i := range rows {
		table = append(table, row(i))
	}
	must.Succeed(b, csv.NewWriter(file).WriteAll(table))
	must.Succeed(b, file.Close())
}
