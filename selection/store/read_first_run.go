package store

// Headcount counts those who were not removed.
type Headcount struct {
	Teachers, Students int
	WithCode           int // of both
	NamedStaff         int
}

// Headcount counts the people, and how many of them have a code.
func (snap *Snapshot) Headcount() (n Headcount, err error) {
	err = snap.queryRow(`SELECT (SELECT COUNT(*) FROM teacher WHERE NOT removed), (SELECT COUNT(*) FROM student WHERE NOT removed),
		(SELECT COUNT(*) FROM account WHERE role <> 'office'), (SELECT COUNT(*) FROM staff WHERE NOT removed)`).
		Scan(&n.Teachers, &n.Students, &n.WithCode, &n.NamedStaff)
	return n, err
}
