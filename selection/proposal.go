package selection

import (
	"fmt"
	"slices"
	"strings"
)

// MaxTopicsPerTeacher is where a teacher's own proposals stop. The office may import more.
const MaxTopicsPerTeacher = 500

// maxAdmittedLength is the most characters in a topic's majors, or in its types.
const maxAdmittedLength = 2000

// TopicOwner is the office's rules at work for a teacher who withdraws their own topic.
var TopicOwner = Actor{Role: RoleOffice, ID: "topic:teacher"}

// TopicDraft is all that a teacher may write of a topic.
type TopicDraft struct {
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Majors      []string `json:"majors,omitempty"`
	Types       []string `json:"types,omitempty"`
	Capacity    int      `json:"capacity"`
}

// Proposal is a draft that waits for the office, or that the office declined. It stands beside
// its topic, which only ever has approved text, so that no other can reach a student.
type Proposal struct {
	Topic TopicID `json:"topic_id"`
	TopicDraft
	Declined bool   `json:"declined,omitempty"`
	Reason   string `json:"reason,omitempty"` // the office's, for declining
}

// Draft is the topic as it stands.
func (t Topic) Draft() TopicDraft {
	return TopicDraft{t.Title, t.Description, t.Majors, t.Types, t.Capacity}
}

// Adopt is the topic once a draft is approved, but for its capacity, which a command changes.
func (t Topic) Adopt(d TopicDraft) Topic {
	t.Title, t.Description, t.Majors, t.Types = d.Title, d.Description, d.Majors, d.Types
	t.Status, t.TeacherWrote = TopicApproved, true
	return t
}

// Equal reports whether two drafts say the same.
func (d TopicDraft) Equal(other TopicDraft) bool {
	return d.Title == other.Title && d.Description == other.Description && d.Capacity == other.Capacity &&
		slices.Equal(d.Majors, other.Majors) && slices.Equal(d.Types, other.Types)
}

// Check tidies a draft, or refuses it.
func (d TopicDraft) Check() (TopicDraft, error) {
	d.Title, d.Description, d.Majors, d.Types = tidyLine(d.Title), tidyText(d.Description), tidyList(d.Majors), tidyList(d.Types)
	switch {
	case d.Title == "":
		return d, Refusef("Give the topic a title.")
	case d.Capacity < 1 || d.Capacity > MaxCapacity:
		return d, Refusef("The capacity of a topic is a whole number from 1 to %d.", MaxCapacity)
	}
	return d, checkLengths(
		limitedText{Textf("The title"), d.Title, MaxTitleLength},
		limitedText{Textf("The description"), d.Description, MaxDescriptionLength},
		limitedText{Textf("The majors"), strings.Join(d.Majors, ","), maxAdmittedLength},
		limitedText{Textf("The types"), strings.Join(d.Types, ","), maxAdmittedLength})
}

func tidyList(names []string) (tidy []string) {
	seen := map[string]bool{"": true}
	for _, name := range names {
		if name = tidyLine(name); !seen[MajorKey(name)] {
			seen[MajorKey(name)], tidy = true, append(tidy, name)
		}
	}
	return tidy
}

// ProposedTopicID is the nth ID that a teacher's new topic may take.
func ProposedTopicID(teacher TeacherID, n int) TopicID {
	const roomForNumber = 8
	return TopicID(fmt.Sprintf("%.*s-p%d", MaxIDLength-roomForNumber, teacher, n))
}
