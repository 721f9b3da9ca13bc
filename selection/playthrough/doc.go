// Package playthrough holds only tests. They play random legal steps of students, teachers and
// the office over several rounds, and after each require a clean audit and that no student has
// learnt an unpublished result. A new feature joins it with a row in one of the tables of steps,
// and with a line in seal_test.go for anything new that students can read.
package playthrough
