// Package timing times every command, API route and page of the built program, on one large cohort.
// It has only a benchmark, whose steps are in testdata/steps.txt.
package timing
