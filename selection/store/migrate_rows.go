package store

import "fmt"

// conversions holds, by migration file, what cannot be said in SQL that both databases take.
var conversions = map[string][]func(*Tx) error{}

// convertAfter has an upgrade run convert after the statements of a file in
// migrations/format2. Call it as `var _ = convertAfter(…)`, beside convert.
func convertAfter(file string, convert func(*Tx) error) struct{} {
	conversions[file] = append(conversions[file], convert)
	return struct{}{}
}

// migrateRows converts a cohort of format 1. It changes no table's shape, so
// it commits together with the note that it is done, and takes effect once.
func (tx *Tx) migrateRows() error {
	if found, err := tx.hasCohort(); err != nil || !found {
		return err
	}
	for _, subject := range currentSchema().subjects {
		if err := tx.convert(subject); err != nil {
			return fmt.Errorf("%s: %w", subject.file, err)
		}
	}
	return nil
}

func (tx *Tx) convert(subject subject) error {
	for _, statement := range subject.conversions {
		if _, err := tx.exec(statement); err != nil {
			return err
		}
	}
	for _, convert := range conversions[subject.file] {
		if err := tx.loadCohort(); err != nil {
			return err
		}
		if err := convert(tx); err != nil {
			return err
		}
	}
	return nil
}
