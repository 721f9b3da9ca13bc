package site

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// Cohort says where one of a server's cohorts is kept.
type Cohort struct{ Name, DB string }

var (
	validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,31}$`)
	// reservedNames are paths of the server's own.
	reservedNames = []string{"api", "static", "healthz", "readyz"}
	// A comma or a space begins another cohort only before NAME=, since a path or a list of hosts may hold either.
	nextCohort = regexp.MustCompile(`[,\s]+([\w-]+=)`)
)

// ParseCohorts reads NAME=DB, one or more times from each text. Its errors never quote a DB, which may hold a password.
func ParseCohorts(texts []string) (cohorts []Cohort, _ error) {
	for _, text := range texts {
		for _, entry := range splitCohorts(strings.TrimSpace(text)) {
			name, db, _ := strings.Cut(entry, "=")
			if db == "" || strings.ContainsAny(name, ":@") {
				return nil, selection.Errorf("entry %d is not NAME=DB, such as cs=cs.db", len(cohorts)+1)
			}
			cohort := Cohort{name, db}
			if err := cohort.check(cohorts); err != nil {
				return nil, err
			}
			cohorts = append(cohorts, cohort)
		}
	}
	return cohorts, nil
}

func splitCohorts(text string) (entries []string) {
	start := 0
	for _, at := range nextCohort.FindAllStringSubmatchIndex(text, -1) {
		entry := text[start:at[0]]
		rest, _, _ := strings.Cut(text[at[0]:], "/")
		if inPassword := strings.Contains(entry, "://") && !strings.Contains(entry, "@") && strings.Contains(rest, "@"); !inPassword {
			entries, start = append(entries, entry), at[2]
		}
	}
	return append(entries, text[start:])
}

func (c Cohort) check(others []Cohort) error {
	if !validName.MatchString(c.Name) {
		return selection.Errorf("%q cannot be part of an address: use up to 32 of A-Z, a-z, 0-9, - and _, starting with a letter or digit", c.Name)
	}
	if slices.Contains(reservedNames, c.Name) {
		return selection.Errorf("/%s is the server's own path: choose another name", c.Name)
	}
	for _, other := range others {
		switch {
		case strings.EqualFold(other.Name, c.Name):
			return selection.Errorf("the name %s is given twice", c.Name)
		case filepath.Clean(other.DB) == filepath.Clean(c.DB):
			return selection.Errorf("%s and %s have the same database: each cohort needs its own", other.Name, c.Name)
		}
	}
	return nil
}
