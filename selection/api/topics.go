package api

import "github.com/duoselect/duoselect/selection"

// Topics is the topics on offer.
type Topics struct {
	Topics []Topic `json:"topics"`
}

// Topic is one topic and its seats.
type Topic struct {
	ID      selection.TopicID   `json:"id"`
	Teacher selection.TeacherID `json:"teacher_id"`
	selection.TopicDraft
	Remain int `json:"remain"`
}

// ReviewedTopics is a teacher's topics, or everyone's for the office.
type ReviewedTopics struct {
	Topics []ReviewedTopic `json:"topics"`
}

// ReviewedTopic is a topic as its teacher and the office see it. One that was never approved has its proposal's texts.
type ReviewedTopic struct {
	Topic
	TeacherName string                `json:"teacher_name"`
	Status      selection.TopicStatus `json:"status"`
	Proposal    *selection.Proposal   `json:"proposal,omitempty"`
}

// Waits reports whether the office has yet to answer a proposal for the topic.
func (t ReviewedTopic) Waits() bool { return t.Proposal != nil && !t.Proposal.Declined }

// Held is the seats that students hold.
func (t ReviewedTopic) Held() int { return t.Capacity - t.Remain }

// Proposal asks for a new topic or, with an ID, for a change to one.
type Proposal struct {
	Topic selection.TopicID `json:"topic_id,omitempty"`
	selection.TopicDraft
}

// TopicWithdrawal takes a teacher's own topic off the list.
type TopicWithdrawal struct {
	Topic selection.TopicID `json:"topic_id"`
}

// Profile is what a teacher tells students of themselves.
type Profile struct {
	Teacher      selection.TeacherID `json:"teacher_id"`
	Areas        string              `json:"areas"`
	Introduction string              `json:"introduction"`
	Link         string              `json:"link"`
}

// ProfileEdit changes the parts of a profile that it gives.
type ProfileEdit struct {
	Areas        *string `json:"areas,omitempty"`
	Introduction *string `json:"introduction,omitempty"`
	Link         *string `json:"link,omitempty"`
}

// Statement is what a student tells teachers.
type Statement struct {
	Student   selection.StudentID `json:"student_id"`
	Statement string              `json:"statement"`
}

// StatementEdit replaces the caller's statement.
type StatementEdit struct {
	Statement *string `json:"statement"`
}

// Ranking is everyone who listed a teacher: first those whom the teacher has put in order, and then the rest by ID.
type Ranking struct {
	Students []Candidate `json:"students"`
}

// Candidate is a student as one teacher may see them. It says nothing of their other choices.
type Candidate struct {
	ID        selection.StudentID `json:"student_id"`
	Name      string              `json:"name"`
	Major     string              `json:"major"`
	Type      string              `json:"type,omitempty"`
	Class     string              `json:"class,omitempty"`
	Grade     *float64            `json:"grade,omitempty"`
	ClassRank int                 `json:"class_rank,omitempty"`
	Statement string              `json:"statement,omitempty"`
	Wishes    []Wish              `json:"wishes"`
	// Position is the student's place in the teacher's ranking, from 1.
	Position int `json:"position,omitempty"`
}

// Wish is one thing that a student asked of a teacher, with its place on their list.
type Wish struct {
	Topic selection.TopicID `json:"topic_id,omitempty"`
	Title string            `json:"title,omitempty"`
	Rank  int               `json:"rank,omitempty"`
}

// RankingEdit replaces the caller's ranking. Round, if given, is the name of the one that they last saw.
type RankingEdit struct {
	Students []selection.StudentID `json:"student_ids"`
	Round    string                `json:"round,omitempty"`
}
