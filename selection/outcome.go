package selection

// Code names the result of a request.
type Code string

// Final codes are decisions: they are journalled, and repeated for their token.
const (
	OK               Code = "ok"
	Full             Code = "full"
	AlreadySelected  Code = "already_selected"
	NotHeld          Code = "not_held"
	AlreadyConfirmed Code = "already_confirmed"
	NotEligible      Code = "not_eligible"
	RoundClosed      Code = "round_closed"
	Stale            Code = "stale"
	TokenExpired     Code = "token_expired"
	UnknownTeacher   Code = "unknown_teacher"
	UnknownTopic     Code = "unknown_topic"
	UnknownStudent   Code = "unknown_student"
	SeatsHeld        Code = "seats_held" // only the office meets it
)

// With any other code, nothing is known to have been decided.
const (
	InFlight     Code = "in_flight"
	RateLimited  Code = "rate_limited"
	Busy         Code = "busy"
	BadRequest   Code = "bad_request"
	TokenMissing Code = "token_missing"
	TokenInvalid Code = "token_invalid"
	TokenReused  Code = "token_reused"
	Unauthorized Code = "unauthorized"
	Forbidden    Code = "forbidden"
	NotFound     Code = "not_found"
)

type meaning struct {
	final   bool
	message Text
}

var meanings = map[Code]meaning{
	OK:               {true, Textf("Done.")},
	Full:             {true, Textf("This teacher has no seat left.")},
	AlreadySelected:  {true, Textf("A seat is already held; switch or withdraw to change it.")},
	NotHeld:          {true, Textf("The student is not with this teacher.")},
	AlreadyConfirmed: {true, Textf("The seat is confirmed; only the office can change it.")},
	NotEligible:      {true, Textf("This teacher does not take this major, or has declined this student.")},
	RoundClosed:      {true, Textf("No round is open for this request now.")},
	Stale:            {true, Textf("Things have changed since this page was loaded; refresh and try again.")},
	TokenExpired:     {true, Textf("The token expired before it was used; fetch a new one.")},
	UnknownTeacher:   {true, Textf("There is no such teacher.")},
	UnknownTopic:     {true, Textf("There is no such topic.")},
	UnknownStudent:   {true, Textf("There is no such student.")},
	SeatsHeld:        {true, Textf("The teacher holds more students than that allows.")},
	InFlight:         {false, Textf("Another request of yours is being decided; send this one again shortly.")},
	RateLimited:      {false, Textf("Too many requests; wait a moment and send this one again.")},
	Busy:             {false, Textf("The service is busy; send the same request again.")},
	BadRequest:       {false, Textf("The request is not valid.")},
	TokenMissing:     {false, Textf("Send a token from POST /api/v1/tokens as the Idempotency-Key header.")},
	TokenInvalid:     {false, Textf("This token was not issued to you; fetch a new one.")},
	TokenReused:      {false, Textf("This token was used for a different request; fetch a new one.")},
	Unauthorized:     {false, Textf("Sign in with a valid ID and access code.")},
	Forbidden:        {false, Textf("This account may not do that.")},
	NotFound:         {false, Textf("There is no such route.")},
}

// Final reports whether the code settles its token for good.
func (c Code) Final() bool { return meanings[c].final }

// Retryable reports whether the caller should send the same token again.
func (c Code) Retryable() bool { return c == InFlight || c == RateLimited || c == Busy }

// Message says what the code means to the person who gets it.
func (c Code) Message() Text { return meanings[c].message }

// Standing is what is shown of a student's record.
type Standing struct {
	State   State
	Teacher TeacherID
	Topic   TopicID
	Version int64
}

// Choice is what the student holds or waits with, if anything.
func (s Standing) Choice() Choice { return Choice{s.Teacher, s.Topic} }

// Outcome answers one command.
type Outcome struct {
	Code Code
	Why  Why
	// Standing is the student's after the decision. It is empty where the caller
	// may not see it, or where several students were decided at once.
	Standing
	Student  StudentID // who stopped a decision on several students
	Replayed bool
	// Outdated means that nothing was decided, because the roster has changed
	// and the caller's sign-in must be checked again.
	Outdated bool
}

// Message says what the outcome means to the person who gets it.
func (o Outcome) Message() Text { return o.Why.Message(o.Code) }
