package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/duoselect/duoselect/selection"
)

const (
	// topicSeatColumns are what a decision needs of a topic.
	topicSeatColumns = "id, teacher_id, status, capacity, remain, capacity_set, majors, types"
	topicColumns     = topicSeatColumns + ", opening_held, revision, teacher_wrote, title"
	selectTopics     = "SELECT " + topicColumns + ", COALESCE(description, '') FROM topic "
)

// topicScanner reads topicSeatColumns and, if whole, the rest of selectTopics. It serves all the rows of a query.
func topicScanner(whole bool) func(*sql.Rows, *selection.Topic) error {
	var row selection.Topic
	var majors, types sql.RawBytes
	columns := []any{(*string)(&row.ID), (*string)(&row.Teacher), (*string)(&row.Status), &row.Capacity, &row.Remain, &row.CapacitySet, &majors, &types}
	if whole {
		columns = append(columns, &row.OpeningHeld, &row.Revision, &row.TeacherWrote, &row.Title, &row.Description)
	}
	return func(rows *sql.Rows, t *selection.Topic) error {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		var majorsErr, typesErr error
		*t = row
		t.Majors, majorsErr = listOf[string](majors)
		t.Types, typesErr = listOf[string](types)
		return errors.Join(majorsErr, typesErr)
	}
}

// Topics lists every topic by ID, whatever its status.
func (snap *Snapshot) Topics() ([]selection.Topic, error) {
	return collect(snap, topicScanner(true), selectTopics+"ORDER BY id")
}

// TopicsInBrief is Topics without the descriptions, which are most of the table. They must not be written back.
func (snap *Snapshot) TopicsInBrief() ([]selection.Topic, error) {
	return collect(snap, topicScanner(true), "SELECT "+topicColumns+", '' FROM topic ORDER BY id")
}

// EachTopic streams every topic, whatever its status.
func (snap *Snapshot) EachTopic(visit func(selection.Topic)) error {
	scan := topicScanner(true)
	var topic selection.Topic
	return snap.each(selectTopics, nil, func(rows *sql.Rows) error {
		err := scan(rows, &topic)
		visit(topic)
		return err
	})
}

// TopicsOf lists one teacher's topics by ID, whatever their status.
func (snap *Snapshot) TopicsOf(teacher selection.TeacherID) ([]selection.Topic, error) {
	return collect(snap, topicScanner(true), selectTopics+"WHERE teacher_id = ? ORDER BY id", string(teacher))
}

// Topic finds one topic.
func (snap *Snapshot) Topic(id selection.TopicID) (selection.Topic, bool, error) {
	return first(collect(snap, topicScanner(true), selectTopics+"WHERE id = ?", string(id)))
}

// TopicsByID finds those of some topics that exist.
func (snap *Snapshot) TopicsByID(ids []selection.TopicID) (map[selection.TopicID]selection.Topic, error) {
	topics, scan := map[selection.TopicID]selection.Topic{}, topicScanner(true)
	return topics, snap.eachIn(selectTopics+"WHERE id IN", keysOf(ids), "", func(rows *sql.Rows) error {
		var topic selection.Topic
		err := scan(rows, &topic)
		topics[topic.ID] = topic
		return err
	})
}

// HasApprovedTopics reports whether a round could be by topic.
func (snap *Snapshot) HasApprovedTopics() (bool, error) {
	ids, err := column[string](snap, "SELECT id FROM topic WHERE status = ? LIMIT 1", string(selection.TopicApproved))
	return len(ids) > 0, err
}

// TopicTeachers gives the teacher of each of some topics that exist or, without IDs, of all.
func (s *Store) TopicTeachers(ctx context.Context, ids ...selection.TopicID) (map[selection.TopicID]selection.TeacherID, error) {
	const query = "SELECT id, teacher_id FROM topic"
	teachers := map[selection.TopicID]selection.TeacherID{}
	var topic, teacher string
	scan := func(rows *sql.Rows) error {
		err := rows.Scan(&topic, &teacher)
		teachers[selection.TopicID(topic)] = selection.TeacherID(teacher)
		return err
	}
	if len(ids) == 0 {
		return teachers, s.reader(ctx).each(query, nil, scan)
	}
	return teachers, s.reader(ctx).eachIn(query+" WHERE id IN", keysOf(ids), "", scan)
}

// FullLimit is the widest limit that has no room for a seat, or else empty. It takes no lock.
func (s *Store) FullLimit(ctx context.Context, seat selection.Seat) (selection.LimitKind, error) {
	return s.reader(ctx).FullLimit(seat)
}

// FullLimit is the widest limit that has no room for a seat, or else empty.
func (snap *Snapshot) FullLimit(seat selection.Seat) (selection.LimitKind, error) {
	ledger := selection.NewLedger(selection.Round{}, 0)
	reads := snap.readTeachers(ledger, []selection.TeacherID{seat.Teacher}, "")
	err := snap.readAll(append(reads, snap.readTopics(ledger, selection.TopicsOf([]selection.Choice{seat.Choice}), "")...))
	teacher, found := ledger.Teachers[seat.Teacher]
	if err != nil || !found {
		return "", err
	}
	return teacher.FullLimit(ledger.Topics[seat.Topic], seat.Type), nil
}
