package selection

// TopicStatus is where a topic stands in the office's review.
type TopicStatus string

// The statuses. Students see and may choose only an approved topic.
const (
	TopicProposed  TopicStatus = "proposed"
	TopicApproved  TopicStatus = "approved"
	TopicDeclined  TopicStatus = "declined"
	TopicWithdrawn TopicStatus = "withdrawn"
)

// The longest texts of a topic, in characters.
const (
	MaxTitleLength       = 200
	MaxDescriptionLength = 4000
)

// Topic is a thesis topic with its seats. It is never deleted and never changes
// its teacher, under whose lock its seats are counted.
type Topic struct {
	ID          TopicID
	Teacher     TeacherID
	Title       string
	Description string
	Majors      []string // none means every major
	Types       []string // none means every type of student
	Status      TopicStatus
	Capacity    int
	Remain      int  // signed, like a teacher's
	OpeningHeld int  // seats held when the current round was created
	CapacitySet bool // the office set the capacity as an exception
	// TeacherWrote is set once the texts are the teacher's own, which an import then leaves.
	TeacherWrote bool
	Revision     int // of the texts
}

// Choice is the topic as a student asks for it.
func (t Topic) Choice() Choice { return Choice{t.Teacher, t.ID} }

// TakesMajor reports whether the topic is open to students of the major.
func (t Topic) TakesMajor(major string) bool { return admits(t.Majors, major) }

// TakesType reports whether the topic is open to students of the type.
func (t Topic) TakesType(studentType string) bool { return admits(t.Types, studentType) }
