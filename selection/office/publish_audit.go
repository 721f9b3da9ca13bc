package office

import (
	"errors"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Audit checks the cohort as snap sees it, and returns an error unless it is clean.
type Audit func(snap *store.Snapshot) (warnings []selection.Text, err error)

// WithAudit returns an office that can publish rounds, each after audit has passed.
func (o *Office) WithAudit(audit Audit) *Office {
	audited := *o
	audited.audit = audit
	return &audited
}

var errNoAudit = errors.New("cannot publish: this office was made without an audit")

// requireCleanAudit audits in the step's own transaction, so that a preview's
// verdict is never trusted and the rows that pass are the rows that are published.
func (d *draft) requireCleanAudit() error {
	if d.audit == nil {
		return errNoAudit
	}
	if err := d.snap.FreezeSeats(); err != nil {
		return err
	}
	warnings, err := d.audit(d.snap)
	d.Warnings = append(d.Warnings, warnings...)
	return err
}
