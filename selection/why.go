package selection

// Why is what a refusal's code leaves unsaid. The journal keeps it, so that a replay says the same.
type Why struct {
	Limit LimitKind `json:"limit,omitzero"` // Full: the widest limit that had no seat
	Type  string    `json:"type,omitzero"`  // that of a quota
	// Most is the capacity of that limit, or else the most that the round allows.
	Most   int    `json:"most,omitzero"`
	Cause  Cause  `json:"cause,omitzero"`
	Choice Choice `json:"choice,omitzero"` // the one that Cause is about
}

// The causes of NotEligible.
const (
	CauseMajor      Cause = "major"
	CauseTopicMajor Cause = "topic_major"
	CauseTopicType  Cause = "topic_type"
	CauseRejected   Cause = "rejected"
)

// The causes of BadRequest that only the round can tell.
const (
	CauseListLength  Cause = "list_length"
	CausePerTeacher  Cause = "max_per_teacher"
	CauseByTopic     Cause = "by_topic"
	CauseByTeacher   Cause = "by_teacher"
	CauseBackupsMode Cause = "backups"
)

// The causes of other refusals.
const (
	CauseUnknown  Cause = "unknown"   // UnknownTeacher, UnknownTopic
	CauseNoAnswer Cause = "no_answer" // NotHeld, of an undo
	CauseTooLate  Cause = "too_late"  // RoundClosed, of an undo
	CauseApplied  Cause = "applied"   // AlreadySelected, where it is an application
)

// Message words a refusal with code for the person who gets it.
func (w Why) Message(code Code) Text {
	switch w.Limit {
	case TopicLimit:
		return Textf("This topic has no seat left.")
	case QuotaLimit:
		return Textf("This teacher has no seat left for %s students.", w.Type)
	default:
	}
	if text := w.causeMessage(); !text.IsZero() {
		return text
	}
	return code.Message()
}

func (w Why) causeMessage() Text {
	teacher, topic := w.Choice.Teacher, w.Choice.Topic
	switch w.Cause {
	case CauseMajor:
		return Textf("Teacher %s does not take this major.", teacher)
	case CauseTopicMajor:
		return Textf("Topic %s is not open to this major.", topic)
	case CauseTopicType:
		return Textf("Topic %s is not open to this type of student.", topic)
	case CauseRejected:
		if topic != "" {
			return Textf("Teacher %s has declined this student for topic %s.", teacher, topic)
		}
		return Textf("Teacher %s has declined this student.", teacher)
	case CauseUnknown:
		if topic != "" {
			return Textf("There is no topic %q on offer.", topic)
		}
		return Textf("There is no teacher %q.", teacher)
	case CauseListLength:
		return Textf("this round takes at most %d choices", w.Most)
	case CausePerTeacher:
		return Textf("A list may name at most %d of one teacher's topics, and this one has more of teacher %s: take %s off it.", w.Most, teacher, topic)
	case CauseByTopic:
		return Textf("This round is by topic: name a topic, in topic_id or topic_ids, and not teacher %q.", teacher)
	case CauseByTeacher:
		return Textf("This round is by teacher: name a teacher, in teacher_id or teacher_ids, and not topic %q.", topic)
	case CauseBackupsMode:
		return Textf("Only a rush takes backups: apply to one at a time.")
	case CauseNoAnswer:
		return Textf("There is no answer of this teacher's to this student to undo.")
	case CauseTooLate:
		return Textf("It is too late to undo this answer; only the office can change it.")
	case CauseApplied:
		return Textf("An application is already open; switch or withdraw to change it.")
	default:
		return Text{}
	}
}
