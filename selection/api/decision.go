package api

import "github.com/duoselect/duoselect/selection"

// Decision is the body of every route that returns an Outcome. Each route uses some of the fields.
type Decision struct {
	Teacher selection.TeacherID `json:"teacher_id,omitempty"`
	Topic   selection.TopicID   `json:"topic_id,omitempty"`
	// Backups name teachers or, beside Topic, topics.
	Backups []string `json:"backups,omitempty"`
	// From and To name topics in a round by topic.
	From     selection.TeacherID   `json:"from,omitempty"`
	To       selection.TeacherID   `json:"to,omitempty"`
	Teachers []selection.TeacherID `json:"teacher_ids,omitempty"`
	Topics   []selection.TopicID   `json:"topic_ids,omitempty"`
	Student  selection.StudentID   `json:"student_id,omitempty"`
	Students []selection.StudentID `json:"student_ids,omitempty"`
	Round    string                `json:"round,omitempty"`
	Version  *int64                `json:"version,omitempty"`
	// Versions go with Students, in their order.
	Versions []int64 `json:"versions,omitempty"`
}

// Outcome answers a Decision. An error is an Outcome with only a code and a message.
type Outcome struct {
	Code    selection.Code      `json:"code"`
	Message string              `json:"message"`
	State   selection.State     `json:"state,omitempty"`
	Teacher selection.TeacherID `json:"teacher_id,omitempty"`
	Topic   selection.TopicID   `json:"topic_id,omitempty"`
	Version int64               `json:"version,omitempty"`
	Student selection.StudentID `json:"student_id,omitempty"`

	// Limit is the one that was full. Cause says why else a request was refused, and Choice for which ID.
	Limit  selection.LimitKind `json:"limit,omitempty"`
	Cause  selection.Cause     `json:"cause,omitempty"`
	Choice string              `json:"choice,omitempty"`
}

// OutcomeOf is an outcome as it is sent to a reader of lang.
func OutcomeOf(o selection.Outcome, lang selection.Lang) Outcome {
	return Outcome{
		Code: o.Code, Message: o.Message().In(lang),
		State: o.State, Teacher: o.Teacher, Topic: o.Topic, Version: o.Version, Student: o.Student,
		Limit: o.Why.Limit, Cause: o.Why.Cause, Choice: o.Why.Choice.String(),
	}
}

// Command is what actor asks for by sending d to the route of action, during round.
// Its topics do not have their teachers yet.
func (d *Decision) Command(action selection.Action, actor selection.Actor, round selection.Round) (selection.Command, error) {
	cmd := selection.Command{Action: action, Actor: actor, Round: d.Round, Versions: d.Versions}
	if d.Version != nil {
		cmd.Versions = append(cmd.Versions, *d.Version)
	}
	for _, id := range d.Backups {
		cmd.Backups = append(cmd.Backups, choiceNamed(id, d.Topic != ""))
	}
	switch action {
	case selection.Confirm, selection.Reject, selection.Undo:
		if cmd.Teacher, cmd.Students = selection.TeacherID(actor.ID), d.Students; d.Student != "" {
			cmd.Students = append(cmd.Students, d.Student)
		}
		return cmd, cmd.Validate()
	case selection.Switch:
		from, to := choiceNamed(string(d.From), round.ByTopic), choiceNamed(string(d.To), round.ByTopic)
		cmd.From, cmd.FromTopic, cmd.Teacher, cmd.Topic = from.Teacher, from.Topic, to.Teacher, to.Topic
	case selection.Choose:
		if len(d.Teachers) > 0 && len(d.Topics) > 0 {
			return cmd, selection.Refusef("give teacher_ids or, in a round by topic, topic_ids, but not both")
		}
		cmd.Choices = selection.ChoicesOf(d.Teachers...)
		for _, id := range d.Topics {
			cmd.Choices = append(cmd.Choices, selection.Choice{Topic: id})
		}
	default:
		cmd.Teacher, cmd.Topic = d.Teacher, d.Topic
	}
	cmd.Students = []selection.StudentID{selection.StudentID(actor.ID)}
	return cmd, cmd.Validate()
}

func choiceNamed(id string, isTopic bool) selection.Choice {
	if isTopic {
		return selection.Choice{Topic: selection.TopicID(id)}
	}
	return selection.Choice{Teacher: selection.TeacherID(id)}
}
