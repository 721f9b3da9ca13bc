package selection

var causeWords = map[Cause]Phrase{
	CauseOverCapacity:  "the teacher had more students than seats",
	CauseNoDecision:    "the audit found no valid decision behind this seat",
	CauseCancelled:     "the round in which it was made was cancelled",
	CauseListKept:      "the list of choices stays on file",
	CauseDamagedRecord: "the record was damaged and has been restored from the journal",

	CauseChoicesFull:   "every choice open to them is full",
	CauseIncomplete:    "the list is incomplete, and its choices were full when its turn came",
	CauseChoicesBarred: "every choice rejected them or no longer takes them",
	CauseLostEarlier:   "chose but lost, and has no list",
	CauseNeverChose:    "never chose",
}

// LeftBecause words why a placement passed a student over. filled says that it also tried filling.
func LeftBecause(cause Cause, filled bool) Text {
	if filled {
		return Textf("%s; no other seat is open to them", causeWords[cause])
	}
	return Textf(causeWords[cause])
}

// Remark words what an entry adds to its action: the numbers that changed, the
// cause and the reason given. It is zero if there is nothing to add.
func (e *Entry) Remark() Text {
	switch facts := e.Facts.remark(); {
	case e.LegacyText != "":
		return Verbatim(e.LegacyText)
	case e.Reason == "":
		return facts
	case facts.IsZero():
		return Verbatim(e.Reason)
	default:
		return Textf("%s: %s ## a change and its reason", facts, e.Reason)
	}
}

func (f EntryFacts) remark() Text {
	switch {
	case f.Capacity != nil:
		return Textf("%d → %d ## a capacity", f.Capacity.From, f.Capacity.To)
	case f.Remain != nil && f.Remain.From == f.Remain.To:
		return Textf("remain unchanged")
	case f.Remain != nil:
		return Textf("remain %d → %d", f.Remain.From, f.Remain.To)
	case f.Repeat != nil:
		return Textf("token %s of student %s was decided %d times; the first answer stands",
			f.Repeat.Token, f.Repeat.Student, f.Repeat.Times)
	case f.Column != "":
		return Textf("put back %s as it is on record", f.Column)
	case f.Key != "":
		return Textf("restored the unique key on %s", f.Key)
	case causeWords[f.Cause] != "":
		return Textf(causeWords[f.Cause])
	}
	return Text{}
}
