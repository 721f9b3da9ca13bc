// Package playthrough holds only a test. It plays random legal steps of students, teachers and
// the office over several rounds, and after each requires a clean audit and that no student has
// learnt an unpublished result. A new feature joins it with a row in steps_test.go, and with a
// line in seenBy for anything new that students can read.
package playthrough
