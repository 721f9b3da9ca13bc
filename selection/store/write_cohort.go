package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

// CreateCohort makes an empty cohort and lets fill add to it, all or nothing.
// It refuses where a cohort exists, unless that is a rehearsal and replace is set.
func (s *Store) CreateCohort(ctx context.Context, kind selection.Kind, replace bool, fill func(*Tx) error) error {
	err := s.retry(ctx, func() error {
		return s.transact(ctx, s.updates, nil, func(tx *Tx) error {
			tx.cohortLock, tx.rowLock = s.updateLock, s.updateLock
			if err := s.makeRoom(tx, replace); err != nil {
				return err
			}
			if err := tx.startCohort(kind); err != nil {
				return err
			}
			return fill(tx)
		})
	})
	switch {
	case err != nil:
		return err
	case kind == selection.Control:
		return s.withSchemaLock(ctx, (*Tx).dropKeys)
	}
	return s.RestoreKeys(ctx) // what it replaced may have lacked them
}

func (s *Store) makeRoom(tx *Tx, replace bool) error {
	var statements []string
	switch err := tx.loadCohort(); {
	case errors.Is(err, sql.ErrNoRows):
		statements = []string{
			"INSERT INTO cohort (singleton, id, kind, signing_key) VALUES (1, '', '', '')",
			"INSERT INTO service (singleton, strategy) VALUES (1, '" + string(selection.Batch) + "')",
		}
	case err != nil:
		return err
	case !tx.Cohort.IsRehearsal():
		return selection.Refusef("%s holds a live cohort, which is never replaced: give --db another database", s.name)
	case !replace:
		return selection.Refusef("%s already holds a rehearsal: add --reset to replace it, or give --db another database", s.name)
	default:
		for _, table := range currentSchema().cohortTables() {
			statements = append(statements, "DELETE FROM "+table)
		}
	}
	for _, statement := range statements {
		if _, err := tx.exec(statement); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) startCohort(kind selection.Kind) error {
	tx.Cohort = selection.Cohort{ID: strings.ToLower(rand.Text()), Kind: kind, RosterVersion: 1}
	_, err := tx.exec("UPDATE cohort SET id = ?, kind = ?, signing_key = ?, zone = '', title = '', public_notice = FALSE, roster_version = 1, round_id = 0",
		tx.Cohort.ID, string(kind), auth.NewKey())
	return err
}

// SetZone remembers the zone of the cohort's local times.
func (tx *Tx) SetZone(zone string) error {
	tx.Cohort.Zone = zone
	_, err := tx.exec("UPDATE cohort SET zone = ?", zone)
	return err
}

// rosterChanged makes running servers read people and access codes again.
func (tx *Tx) rosterChanged() error {
	tx.Cohort.RosterVersion++
	_, err := tx.exec("UPDATE cohort SET roster_version = ?", tx.Cohort.RosterVersion)
	return err
}

// StartRound adds the next round and makes it the current one. It sets the round's ID and status.
func (tx *Tx) StartRound(r selection.Round) error {
	r.ID, r.Status = tx.Cohort.Round.ID+1, selection.Scheduled
	_, err := tx.exec(`INSERT INTO selection_round (id, name, mode, opens, closes, max_choices, status, lottery_seed,
		by_topic, min_choices, max_per_teacher, hide_grades) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.ID, r.Name, string(r.Mode), micros(r.Opens), micros(r.Closes), r.MaxChoices, string(r.Status), r.LotterySeed,
		r.ByTopic, r.MinChoices, r.MaxPerTeacher, r.HideGrades)
	if tx.duplicate(err) {
		return selection.Refusef("there is already a round named %q: choose another name", r.Name)
	} else if err != nil {
		return err
	}
	if _, err := tx.exec("UPDATE cohort SET round_id = ?", r.ID); err != nil {
		return err
	}
	if err := tx.noteOpeningCounts(); err != nil {
		return err
	}
	return tx.loadCohort()
}

// SaveRound writes all of the current round but its name, its mode and what it is by.
func (tx *Tx) SaveRound(r selection.Round) error {
	_, err := tx.exec(`UPDATE selection_round SET opens = ?, closes = ?, max_choices = ?, status = ?, lottery_seed = ?,
		min_choices = ?, max_per_teacher = ?, hide_grades = ?, advances = ?, advanced_at = ?, placed = ?, sent_ahead = ? WHERE id = ?`,
		micros(r.Opens), micros(r.Closes), r.MaxChoices, string(r.Status), r.LotterySeed,
		r.MinChoices, r.MaxPerTeacher, r.HideGrades, r.Advances, micros(r.AdvancedAt), r.Placed, r.SentAhead, tx.Cohort.Round.ID)
	if err != nil {
		return err
	}
	return tx.loadCohort()
}
