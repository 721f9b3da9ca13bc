package store

import (
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// RecordRows lists the rows of choose_record, of the given students or of all,
// however damaged. garbled has the students with a list that cannot be read.
func (snap *Snapshot) RecordRows(students ...selection.StudentID) (records []selection.Record, garbled map[selection.StudentID]bool, err error) {
	garbled = map[selection.StudentID]bool{}
	scanRecord := recordScanner()
	scan := func(rows *sql.Rows, r *selection.Record) error {
		err := scanRecord(rows, r)
		if errors.Is(err, errDamagedRow) {
			garbled[r.Student], err = true, nil
		}
		return err
	}
	if len(students) == 0 {
		records, err = collect(snap, scan, selectRecords)
		return records, garbled, err
	}
	err = snap.eachIn(selectRecords+"WHERE student_id IN", keysOf(students), "", func(rows *sql.Rows) error {
		records = append(records, selection.Record{})
		return scan(rows, &records[len(records)-1])
	})
	return records, garbled, err
}

// RepeatedToken is a token that the journal has decided more than once.
type RepeatedToken struct {
	Token   selection.TokenID
	Student selection.StudentID
	Times   int
}

// RepeatedTokens reads the whole journal. It can find some only where TokenKey is missing.
func (snap *Snapshot) RepeatedTokens() ([]RepeatedToken, error) {
	return collect(snap, func(rows *sql.Rows, r *RepeatedToken) error {
		var token []byte
		err := rows.Scan(&token, &r.Student, &r.Times)
		copy(r.Token[:], token)
		return err
	}, "SELECT token, MIN(student_id), COUNT(*) FROM journal WHERE token IS NOT NULL GROUP BY token HAVING COUNT(*) > 1 ORDER BY MIN(id)")
}

// TeacherRows lists every teacher by ID. garbled has the stored text of quotas that no
// release could have written, and those teachers have none.
func (snap *Snapshot) TeacherRows() (teachers []selection.Teacher, garbled map[selection.TeacherID]string, err error) {
	garbled = map[selection.TeacherID]string{}
	teachers, err = collect(snap, func(rows *sql.Rows, t *selection.Teacher) error {
		var stored []byte
		err := scanSeats(rows, t, &t.Name, &stored)
		if quotas, unreadable := listOf[selection.Quota](stored); unreadable != nil || !soundQuotas(quotas) {
			garbled[t.ID], t.Quotas = string(stored), nil
			return nil
		} else if err != nil {
			return selection.Errorf("teacher %s: %w", t.ID, err)
		}
		return nil
	}, "SELECT "+seatColumns+", name, quotas FROM teacher ORDER BY id")
	return teachers, garbled, err
}

func soundQuotas(quotas []selection.Quota) bool {
	taken := map[string]bool{"": true}
	for _, quota := range quotas {
		key := selection.TypeKey(quota.Type)
		if taken[key] || quota.Capacity < 0 {
			return false
		}
		taken[key] = true
	}
	return true
}

// TopicRows lists every topic by ID, without its texts.
func (snap *Snapshot) TopicRows() ([]selection.Topic, error) {
	scan := topicScanner(false)
	return collect(snap, func(rows *sql.Rows, t *selection.Topic) error {
		if err := scan(rows, t); err != nil {
			return selection.Errorf("topic %s: %w", t.ID, err)
		}
		return nil
	}, "SELECT "+topicSeatColumns+" FROM topic ORDER BY id")
}

// RecordCount is how many records are alike in state, teacher, topic and type.
type RecordCount struct {
	selection.Seat
	State   selection.State
	Records int
}

// CountRecords sums up choose_record: that of some teachers, or all of it. Unless it must tell
// topics and types apart, it reads the covering index alone.
func (snap *Snapshot) CountRecords(byTopicAndType bool, teachers ...selection.TeacherID) (counts []RecordCount, err error) {
	columns, groups := "'', ''", "GROUP BY teacher_id, status"
	if byTopicAndType {
		columns, groups = "COALESCE(topic_id, ''), student_type", groups+", topic_id, student_type"
	}
	query := "SELECT COALESCE(teacher_id, ''), status, " + columns + ", COUNT(*) FROM choose_record "
	scan := func(rows *sql.Rows) error {
		var c RecordCount
		err := rows.Scan((*string)(&c.Teacher), (*string)(&c.State), (*string)(&c.Topic), &c.Type, &c.Records)
		counts = append(counts, c)
		return err
	}
	if len(teachers) == 0 {
		err = snap.each(query+groups, nil, scan)
	} else {
		err = snap.eachIn(query+"WHERE teacher_id IN", keysOf(teachers), groups, scan)
	}
	return counts, err
}

// RosterSize counts the students, the removed too.
func (snap *Snapshot) RosterSize() (students int, err error) {
	err = snap.queryRow("SELECT COUNT(*) FROM student").Scan(&students)
	return students, err
}

// LimitRows reads those of some teachers that exist, by ID, with all their topics. In an update
// it locks the teachers, so that none of their seats moves until the commit.
func (snap *Snapshot) LimitRows(ids []selection.TeacherID) (teachers []selection.Teacher, topics []selection.Topic, err error) {
	ledger, scan := selection.NewLedger(snap.Cohort.Round, 0), topicScanner(false)
	if err := snap.readAll(snap.readTeachers(ledger, ids, snap.rowLock)); err != nil {
		return nil, nil, err
	}
	names, err := snap.Names(nil, ids) // a decision loads none, and a repair reports them
	if err != nil {
		return nil, nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(ledger.Teachers)) {
		ledger.Teachers[id].Name = names[selection.Actor{Role: selection.RoleTeacher, ID: string(id)}]
		teachers = append(teachers, *ledger.Teachers[id])
	}
	err = snap.eachIn("SELECT "+topicSeatColumns+" FROM topic WHERE teacher_id IN", keysOf(ids), "ORDER BY id", func(rows *sql.Rows) error {
		topics = append(topics, selection.Topic{})
		return scan(rows, &topics[len(topics)-1])
	})
	return teachers, topics, err
}

// OutboxBacklog counts the unhandled messages and dates the oldest.
func (snap *Snapshot) OutboxBacklog() (messages int, oldest time.Time, err error) {
	var at int64
	err = snap.queryRow("SELECT COUNT(*), COALESCE(MIN(at), 0) FROM outbox").Scan(&messages, &at)
	return messages, timeOf(at), err
}
