package store

import (
	"context"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

const (
	// formatTable is the one that every release checks. It is raised before an upgrade changes anything.
	formatTable = "duoselect_schema"
	// stepTable is goose's, and says how far the upgrade has come.
	stepTable = "duoselect_migration"
)

// schemaState is how far a database has been set up.
type schemaState struct {
	tables []string
	format int   // 0 without our tables
	step   int64 // the last that was finished
}

func (s schemaState) isCurrent() bool { return s.format == Format && s.step == rowsStep }

// schemaState refuses a newer database, and another program's.
func (s *Store) schemaState(ctx context.Context, db querier) (state schemaState, err error) {
	tx := s.on(ctx, db)
	if state.tables, err = column[string](tx, s.listTables); err != nil {
		return state, selection.Refusef("cannot read %s: %w; check --db", s.name, err)
	}
	if !slices.Contains(state.tables, formatTable) {
		return state, s.refuseForeign(state)
	}
	err = tx.queryRow("SELECT COALESCE(MAX(version), 0) FROM " + formatTable).Scan(&state.format)
	if err == nil && state.format == Format && slices.Contains(state.tables, stepTable) {
		err = tx.queryRow("SELECT COALESCE(MAX(version_id), 0) FROM " + stepTable).Scan(&state.step)
	}
	switch {
	case err != nil:
		return state, selection.Refusef("cannot read %s: %w", s.name, err)
	case state.format > Format:
		return state, selection.Refusef("%s was written by a newer release (format %d; this release reads up to %d): upgrade duoselect",
			s.name, state.format, Format)
	case state.format == 1:
		return state, s.refuseNameClash(state)
	}
	return state, nil
}

func (s *Store) refuseForeign(state schemaState) error {
	for _, name := range state.tables {
		if t := currentSchema().table(strings.ToLower(name)); t != nil {
			return selection.Refusef("%s belongs to another program (it has its own table %q): give --db a database of its own", s.name, t.name)
		}
	}
	return nil
}

// refuseNameClash keeps an upgrade from taking over a table that an admin made.
func (s *Store) refuseNameClash(state schemaState) error {
	for _, name := range state.tables {
		if t := currentSchema().table(strings.ToLower(name)); t != nil && !t.released {
			return selection.Refusef("%s has a table %q that duoselect did not make, and this release needs that name: rename the table", s.name, name)
		}
	}
	return nil
}

// hasCohort works in every format.
func (tx *Tx) hasCohort() (found bool, err error) {
	err = tx.queryRow("SELECT COUNT(*) FROM cohort").Scan(&found)
	return found, err
}
