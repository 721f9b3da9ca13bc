package audit

import (
	"github.com/duoselect/duoselect/selection/store"
)

// SumsAddUp reports whether the database's totals give no reason to read the records. They are
// cheap enough to read every few seconds during a rush, and wrong after nearly any damage.
func SumsAddUp(snap *store.Snapshot) (bool, error) {
	s, err := readOffers(snap)
	if err != nil {
		return false, err
	}
	c := NewCensus(s)
	counts, err := snap.CountRecords(len(c.Limits.All) > len(s.Teachers))
	if err != nil {
		return false, err
	}
	records := 0
	for _, count := range counts {
		r := recordLike(count)
		if c.flawOfStanding(*r) != nil {
			return false, nil
		}
		c.Limits.Count(r, count.Records)
		records += count.Records
	}
	students, err := snap.RosterSize()
	if err != nil {
		return false, err
	}
	missingKeys, err := snap.MissingKeys()
	return err == nil && c.Limits.AddUp() && records == students && len(missingKeys)+len(s.GarbledQuotas) == 0, err
}
