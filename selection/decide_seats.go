package selection

// topicOf is nil unless the choice names a known topic of its own teacher.
func (f *Facts) topicOf(choice Choice) *Topic {
	if topic := f.Topics[choice.Topic]; topic != nil && topic.Teacher == choice.Teacher {
		return topic
	}
	return nil
}

// offered checks that a choice's teacher is still in the cohort, and that its topic is approved.
func (j judge) offered(choice Choice) Ruling {
	teacher, topic := j.Teachers[choice.Teacher], j.topicOf(choice)
	present := teacher != nil && !teacher.Removed
	switch {
	case choice.Topic != "" && (!present || topic == nil || topic.Status != TopicApproved):
		// Whose a topic is stays unsaid until it is approved.
		return refusedFor(UnknownTopic, CauseUnknown, Choice{Topic: choice.Topic})
	case !present:
		return refusedFor(UnknownTeacher, CauseUnknown, choice)
	}
	return granted
}

// eligible checks that the student may ask for a choice.
func (j judge) eligible(r Record, choice Choice) Ruling {
	if ruling := j.offered(choice); ruling.Code != OK {
		return ruling
	}
	if cause := r.Ineligible(*j.Teachers[choice.Teacher], j.topicOf(choice)); cause != "" {
		return refusedFor(NotEligible, cause, choice)
	}
	return granted
}

// fullLimits lists those that have no room for seat, the widest first. A limit that the
// command has just freed a seat under has room, even if it is oversubscribed.
func (j judge) fullLimits(seat Seat) (full []Limit) {
	teacher, ok := j.Teachers[seat.Teacher]
	if !ok {
		return nil // no seat, or a damaged record that points at nobody
	}
	for _, limit := range teacher.Limits(j.topicOf(seat.Choice), seat.Type) {
		free := max(limit.Remain, 0)
		if j.Held != nil {
			free = j.Held.Free(limit)
		}
		if j.taken[limit.LimitID] >= free {
			full = append(full, limit)
		}
	}
	return full
}

// roomFor checks every limit on a seat.
func (j judge) roomFor(seat Seat) Ruling {
	full := j.fullLimits(seat)
	if len(full) == 0 {
		return granted
	}
	why := Why{Limit: full[0].Kind(), Most: full[0].Capacity}
	if why.Limit == QuotaLimit {
		why.Type = seat.Type
	}
	return Ruling{Full, why}
}

// raisedFor lists the full limits on a seat, each with the capacity that leaves room for it.
func (j judge) raisedFor(seat Seat) []Limit {
	limits := j.fullLimits(seat)
	for i, limit := range limits {
		limits[i].Capacity = max(limit.Capacity, j.Held[limit.LimitID]+j.taken[limit.LimitID]+1)
	}
	return limits
}
