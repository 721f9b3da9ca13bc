package store

import (
	"database/sql"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// load takes rows in the order that everyone does: students, then teachers, then topics.
func (snap *Snapshot) load(commands []*selection.Command) (*selection.Ledger, error) {
	ledger, students := selection.NewLedger(selection.Round{}, len(commands)), studentsNamed(commands)
	load := snap.loadNamed
	if slices.ContainsFunc(commands, needsCount) {
		load = snap.loadAffected
	}
	if err := load(ledger, students, commands); err != nil {
		return nil, err
	}
	return ledger, snap.loadFromRosters(ledger, students, commands)
}

// needsCount reports whether a command is decided on seats counted from the records.
// A list takes no seat and leaves none, whoever files it.
func needsCount(cmd *selection.Command) bool {
	return cmd.Privileged() && cmd.Action != selection.Choose
}

// loadNamed serves commands that name every teacher whom they can affect, as students' and teachers' do.
func (snap *Snapshot) loadNamed(ledger *selection.Ledger, students []any, commands []*selection.Command) error {
	seats := append(snap.readTeachers(ledger, teachersNamed(commands), snap.rowLock), snap.readTopics(ledger, topicsNamed(commands), snap.rowLock)...)
	if err := snap.loadStudents(ledger, students, commands, seats...); err != nil {
		return err
	}
	return snap.readAll(snap.readTopics(ledger, topicsAnswered(ledger, commands), snap.rowLock))
}

// loadAffected serves the office and repairs, who need not name the seats that their students leave.
func (snap *Snapshot) loadAffected(ledger *selection.Ledger, students []any, commands []*selection.Command) error {
	if err := snap.loadStudents(ledger, students, commands); err != nil {
		return err
	}
	teachers, topics := teachersNamed(commands), append(topicsNamed(commands), topicsAnswered(ledger, commands)...)
	for _, record := range ledger.Records {
		if teachers = append(teachers, record.Teacher); record.Topic != "" {
			topics = append(topics, record.Topic)
		}
	}
	return snap.loadCounted(ledger, teachers, topics, slices.ContainsFunc(commands, func(cmd *selection.Command) bool { return cmd.Type != "" }))
}

func studentsNamed(commands []*selection.Command) []any {
	ids := make([]selection.StudentID, 0, len(commands))
	for _, cmd := range commands {
		ids = append(ids, cmd.Students...)
	}
	return keysOf(ids)
}

func teachersNamed(commands []*selection.Command) []selection.TeacherID {
	named := map[selection.TeacherID]bool{}
	for _, cmd := range commands {
		for choice := range cmd.Named {
			named[choice.Teacher] = true
		}
	}
	delete(named, "")
	return slices.Collect(maps.Keys(named))
}

// topicsNamed leaves out a topic whose teacher is unknown, so that none is locked before its teacher.
func topicsNamed(commands []*selection.Command) (ids []selection.TopicID) {
	for _, cmd := range commands {
		for choice := range cmd.Named {
			if choice.Teacher != "" && choice.Topic != "" {
				ids = append(ids, choice.Topic)
			}
		}
	}
	return ids
}

// topicsAnswered lists the topics, not yet loaded, that teachers' answers can affect. Only the records name them.
func topicsAnswered(ledger *selection.Ledger, commands []*selection.Command) (ids []selection.TopicID) {
	for _, cmd := range commands {
		for _, student := range cmd.Students {
			record, ok := ledger.Records[student]
			if !ok || cmd.Actor.Role != selection.RoleTeacher {
				continue
			}
			for _, choice := range append(record.RejectedBy.Choices(), record.Choice()) {
				if choice.Teacher == cmd.Teacher && choice.Topic != "" && ledger.Topics[choice.Topic] == nil {
					ids = append(ids, choice.Topic)
				}
			}
		}
	}
	return ids
}

// loadStudents reads the records, the receipts under their locks, and then the rest.
func (snap *Snapshot) loadStudents(ledger *selection.Ledger, students []any, commands []*selection.Command, rest ...read) error {
	err := snap.readAll(slices.Concat(snap.readRecords(ledger, students), readReceipts(ledger, commands), rest))
	ledger.Round, ledger.Roster = snap.Cohort.Round, snap.Cohort.Roster() // a pipeline has read the cohort only now
	return err
}

func (snap *Snapshot) readRecords(ledger *selection.Ledger, students []any) []read {
	scan := recordScanner()
	return snap.readRows(recordRows, ownColumns+", NULL", students, snap.rowLock, func(rows *sql.Rows) error {
		record := new(selection.Record)
		err := scan(rows, record)
		// Where damage left a student two rows, the one with a seat counts.
		if other, ok := ledger.Records[record.Student]; !ok || !other.State.HoldsSeat() {
			ledger.Records[record.Student] = record
		}
		return err
	})
}

// loadMajors reads nothing where every teacher and topic concerned takes every major.
func (snap *Snapshot) loadMajors(ledger *selection.Ledger, students []any) error {
	if !slices.ContainsFunc(slices.Collect(maps.Values(ledger.Teachers)), func(t *selection.Teacher) bool { return len(t.Majors) > 0 }) &&
		!slices.ContainsFunc(slices.Collect(maps.Values(ledger.Topics)), func(t *selection.Topic) bool { return len(t.Majors) > 0 }) {
		return nil
	}
	var id, major string
	return snap.eachIn("SELECT id, major FROM student WHERE id IN", students, "", func(rows *sql.Rows) error {
		err := rows.Scan(&id, &major)
		if record, ok := ledger.Records[selection.StudentID(id)]; ok {
			record.Major = major
		}
		return err
	})
}

func readReceipts(ledger *selection.Ledger, commands []*selection.Command) []read {
	tokens := make([]any, 0, len(commands))
	for _, cmd := range commands {
		if !cmd.Token.ID.IsZero() {
			tokens = append(tokens, cmd.Token.ID[:])
		}
	}
	const query = "SELECT token, fingerprint, code, student_id, after_status, after_teacher, after_version, COALESCE(after_topic, ''), facts FROM journal WHERE token IN"
	return readsIn(query, tokens, "", func(rows *sql.Rows) error {
		var token, stored []byte
		var r selection.Receipt
		if err := rows.Scan(&token, &r.Fingerprint, &r.Code, &r.Student, &r.After.State, &r.After.Teacher, &r.After.Version, &r.After.Topic, &stored); err != nil {
			return err
		}
		facts, err := factsOf(stored)
		r.Why = facts.Why
		ledger.Receipts[selection.TokenID(token)] = r
		return err
	})
}

func (snap *Snapshot) readTeachers(ledger *selection.Ledger, ids []selection.TeacherID, lock string) []read {
	return snap.readRows(teacherRows, seatColumns, keysOf(ids), lock, func(rows *sql.Rows) error {
		teacher := new(selection.Teacher)
		err := scanSeats(rows, teacher)
		ledger.Teachers[teacher.ID] = teacher
		return err
	})
}

// readTopics must follow the reads of their teachers, whose locks and versions guard them.
func (snap *Snapshot) readTopics(ledger *selection.Ledger, ids []selection.TopicID, lock string) []read {
	if len(ids) == 0 {
		return nil
	}
	scan := topicScanner(false)
	return snap.readRows(topicRows, topicSeatColumns, keysOf(ids), lock, func(rows *sql.Rows) error {
		topic := new(selection.Topic)
		err := scan(rows, topic)
		ledger.Topics[topic.ID] = topic
		return err
	})
}

// loadCounted reads teachers and topics, and counts their seats from the records. The count
// is exact under the teachers' locks, since whoever moves a seat must take them.
// It counts by type where there is a quota, or byType is set.
func (snap *Snapshot) loadCounted(ledger *selection.Ledger, teachers []selection.TeacherID, topics []selection.TopicID, byType bool) error {
	if err := snap.readAll(append(snap.readTeachers(ledger, teachers, snap.rowLock), snap.readTopics(ledger, topics, snap.rowLock)...)); err != nil {
		return err
	}
	for _, teacher := range ledger.Teachers {
		byType = byType || len(teacher.Quotas) > 0
	}
	columns, groups := "teacher_id, '', ''", "teacher_id" // these need the index alone
	if byType || len(topics) > 0 {
		columns, groups = "teacher_id, COALESCE(topic_id, ''), student_type", "teacher_id, topic_id, student_type"
	}
	ledger.Held = selection.Tally{}
	query := "SELECT " + columns + ", COUNT(*) FROM choose_record WHERE status IN " + heldStatuses + " AND teacher_id IN"
	return snap.eachIn(query, keysOf(slices.Collect(maps.Keys(ledger.Teachers))), "GROUP BY "+groups, func(rows *sql.Rows) error {
		var seat selection.Seat
		var held int
		err := rows.Scan(&seat.Teacher, &seat.Topic, &seat.Type, &held)
		ledger.Held.Add(seat, held)
		return err
	})
}

// Try decides a command as Apply would, and writes nothing.
func (snap *Snapshot) Try(cmd *selection.Command) (selection.Decision, selection.Facts, error) {
	ledger, err := snap.load([]*selection.Command{cmd})
	if err != nil {
		return selection.Decision{}, selection.Facts{}, err
	}
	return selection.Decide(&ledger.Facts, cmd, cmd.At), ledger.Facts, nil
}
