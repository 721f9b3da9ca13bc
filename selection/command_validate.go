package selection

// Validate refuses a student's or teacher's command that no facts could make sense of.
func (c *Command) Validate() error {
	switch {
	case len(c.Students) == 0 || len(c.Students) > MaxStudentsPerDecision:
		return Refusef("name 1 to %d students, in student_id or student_ids", MaxStudentsPerDecision)
	case !distinctIDs(c.Students):
		return Refusef("a student ID is repeated, empty or too long")
	case len(c.Versions) > 0 && len(c.Versions) != len(c.Students):
		return Refusef("version is one student's; with several, give one for each in versions")
	case len(c.Backups) > 0 && c.Action != Select:
		return Refusef("only select takes backups")
	case c.Action == Choose:
		return c.validateList()
	case c.Action == Switch && (!ValidID(c.Left().String()) || !ValidID(c.Choice().String())):
		return Refusef("from and to must each be a teacher's ID or, in a round by topic, a topic's")
	case !ValidID(c.Choice().String()):
		return Refusef("teacher_id must be a teacher's ID or, in a round by topic, topic_id a topic's")
	case len(c.Backups) > MaxBackups:
		return Refusef("backups may name at most %d", MaxBackups)
	case len(c.Backups) > 0 && !distinctChoices(c.Wishes()):
		return Refusef("an ID in backups is repeated, empty, too long or the first choice itself")
	}
	return nil
}

func (c *Command) validateList() error {
	switch {
	case len(c.Choices) == 0 || len(c.Choices) > MaxChoices:
		return Refusef("teacher_ids or, in a round by topic, topic_ids must name 1 to %d choices", MaxChoices)
	case !distinctChoices(c.Choices):
		return Refusef("an ID in teacher_ids or topic_ids is repeated, empty or too long")
	}
	return nil
}

func distinctChoices(choices []Choice) bool {
	ids := make([]string, len(choices))
	for i, choice := range choices {
		ids[i] = choice.String()
	}
	return distinctIDs(ids)
}

func distinctIDs[ID ~string](ids []ID) bool {
	if len(ids) == 1 {
		return ValidID(ids[0])
	}
	seen := make(map[ID]bool, len(ids))
	for _, id := range ids {
		if seen[id] || !ValidID(id) {
			return false
		}
		seen[id] = true
	}
	return true
}
