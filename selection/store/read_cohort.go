package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

const (
	roundColumns = `COALESCE(r.id, 0), COALESCE(r.name, ''), COALESCE(r.mode, ''), COALESCE(r.opens, 0), COALESCE(r.closes, 0),
		COALESCE(r.max_choices, 0), COALESCE(r.status, ''), COALESCE(r.lottery_seed, 0),
		COALESCE(r.by_topic, 0), COALESCE(r.min_choices, 0), COALESCE(r.max_per_teacher, 0), COALESCE(r.hide_grades, 0),
		COALESCE(r.advances, 0), COALESCE(r.advanced_at, 0), COALESCE(r.placed, 0), COALESCE(r.sent_ahead, 0)`
	cohortColumns = "c.id, c.kind, c.zone, c.title, c.public_notice, c.roster_version, " + roundColumns
	cohortJoin    = "cohort c LEFT JOIN selection_round r ON r.id = c.round_id"
)

// scanner is one row, of a query for one or for many.
type scanner interface{ Scan(dest ...any) error }

// scanRound reads roundColumns, after the columns that go into before.
func scanRound(row scanner, r *selection.Round, before ...any) error {
	var opens, closes, advancedAt int64
	err := row.Scan(append(before, &r.ID, &r.Name, &r.Mode, &opens, &closes, &r.MaxChoices, &r.Status, &r.LotterySeed,
		&r.ByTopic, &r.MinChoices, &r.MaxPerTeacher, &r.HideGrades, &r.Advances, &advancedAt, &r.Placed, &r.SentAhead)...)
	r.Opens, r.Closes, r.AdvancedAt = timeOf(opens), timeOf(closes), timeOf(advancedAt)
	return err
}

// scanCohort reads cohortColumns, after the columns that go into before.
func scanCohort(row scanner, c *selection.Cohort, before ...any) error {
	return scanRound(row, &c.Round, append(before, &c.ID, &c.Kind, &c.Zone, &c.Title, &c.PublicNotice, &c.RosterVersion)...)
}

const selectCohort = "SELECT " + cohortColumns + " FROM " + cohortJoin + " WHERE c.singleton = 1"

func (snap *Snapshot) loadCohort() error {
	return scanCohort(snap.queryRow(selectCohort+snap.cohortLock), &snap.Cohort)
}

// Rounds lists every round, oldest first.
func (snap *Snapshot) Rounds() ([]selection.Round, error) {
	scan := func(rows *sql.Rows, r *selection.Round) error { return scanRound(rows, r) }
	return collect(snap, scan, "SELECT "+roundColumns+" FROM selection_round r ORDER BY r.id")
}
