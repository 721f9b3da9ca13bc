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
	OK:               {true, Text{"Done.", "操作成功。"}},
	Full:             {true, Text{"This teacher has no seat left.", "该导师名额已满。"}},
	AlreadySelected:  {true, Text{"A seat is already held; switch or withdraw to change it.", "已选有导师，如需更改请改选或退选。"}},
	NotHeld:          {true, Text{"The student is not with this teacher.", "该学生当前未选择这位导师。"}},
	AlreadyConfirmed: {true, Text{"The seat is confirmed; only the office can change it.", "导师已确认，只有教务办公室可以更改。"}},
	NotEligible:      {true, Text{"This teacher does not take this major, or has declined this student.", "该导师不招收此专业，或已婉拒该学生。"}},
	RoundClosed:      {true, Text{"No round is open for this request now.", "当前不在此操作的开放时间内。"}},
	Stale:            {true, Text{"Things have changed since this page was loaded; refresh and try again.", "页面信息已过期，请刷新后重试。"}},
	TokenExpired:     {true, Text{"The token expired before it was used; fetch a new one.", "令牌已过期，请重新获取后再试。"}},
	UnknownTeacher:   {true, Text{"There is no such teacher.", "没有这位导师。"}},
	UnknownStudent:   {true, Text{"There is no such student.", "没有这名学生。"}},
	SeatsHeld:        {true, Text{"The teacher holds more students than that allows.", "该导师名下的学生多于此操作允许的人数。"}},
	InFlight:         {false, Text{"Another request of yours is being decided; send this one again shortly.", "您的另一个请求正在处理，请稍后重试。"}},
	RateLimited:      {false, Text{"Too many requests; wait a moment and send this one again.", "请求过于频繁，请稍后重试。"}},
	Busy:             {false, Text{"The service is busy; send the same request again.", "系统繁忙，请重试同一请求。"}},
	BadRequest:       {false, Text{"The request is not valid.", "请求无效。"}},
	TokenMissing:     {false, Text{"Send a token from POST /api/v1/tokens as the Idempotency-Key header.", "请先通过 POST /api/v1/tokens 获取令牌，并放入 Idempotency-Key 请求头。"}},
	TokenInvalid:     {false, Text{"This token was not issued to you; fetch a new one.", "此令牌并非签发给您，请重新获取。"}},
	TokenReused:      {false, Text{"This token was used for a different request; fetch a new one.", "此令牌已用于另一个请求，请重新获取。"}},
	Unauthorized:     {false, Text{"Sign in with a valid ID and access code.", "请使用正确的账号和访问码登录。"}},
	Forbidden:        {false, Text{"This account may not do that.", "此账号无权执行该操作。"}},
	NotFound:         {false, Text{"There is no such route.", "没有这个地址。"}},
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
	Version int64
}

// Outcome answers one command.
type Outcome struct {
	Code Code
	// Standing is the student's after the decision. It is empty where the caller
	// may not see it, or where several students were decided at once.
	Standing
	Student  StudentID // who stopped a decision on several students
	Replayed bool
	// Outdated means that nothing was decided, because the roster has changed
	// and the caller's sign-in must be checked again.
	Outdated bool
}
