package audit

import "github.com/duoselect/duoselect/selection"

func (c Census) checkLimits() (findings []Finding) {
	excess := c.Limits.Excess(c.Rows)
	for i := range c.Limits.All {
		limit := &c.Limits.All[i]
		if limit.Held > limit.Capacity {
			f := limit.finding(Oversubscription, selection.Textf("seats held"))
			f.Expected, f.Found = selection.Textf("at most %d", limit.Capacity), verbatim(limit.Held)
			f.Fix, f.Otherwise = EvictFix, capacityFix(limit, limit.Held)
			for _, r := range excess[limit] {
				f.Students = append(f.Students, c.Student(r.Student))
			}
			findings = append(findings, f)
		}
		if _, garbled := c.GarbledQuotas[limit.ID.Teacher]; limit.Drift() != 0 && (!garbled || limit.Type == "") {
			f := limit.finding(Drift, selection.Textf("remain (capacity %d, held %d)", limit.Capacity, limit.Held))
			f.Expected, f.Found, f.Fix = verbatim(limit.Capacity-limit.Held), verbatim(limit.Remain), RepairFix
			findings = append(findings, f)
		}
	}
	return findings
}

func (l *Limit) finding(kind Kind, what selection.Text) Finding {
	return Finding{Kind: kind, Limit: l, Teachers: []Teacher{l.Teacher}, Subject: l.Teacher.String(), What: l.within(what)}
}

// within says which topic or quota a text is about, if any.
func (l *Limit) within(text selection.Text) selection.Text {
	switch {
	case l.ID.Topic != "":
		return selection.Textf("topic %s, %s", l.ID.Topic, text)
	case l.Type != "":
		return selection.Textf("quota for %s, %s", l.Type, text)
	}
	return text
}
