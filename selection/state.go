package selection

// State is where a student stands.
type State string

// The states, in the order that a student passes through them.
const (
	Init      State = "INIT"
	Selecting State = "SELECTING"
	Selected  State = "SELECTED"
	Confirmed State = "CONFIRMED"
)

// HoldsSeat reports whether a student in this state takes up a seat.
func (s State) HoldsSeat() bool { return s == Selected || s == Confirmed }

// A step is one edge of the state machine. An action takes one or more.
type step int

const (
	ask step = iota
	seat
	confirm
	unconfirm
	release
	overrule // the office's alone
)

type edge struct {
	from State
	step step
}

var transitions = map[edge]State{
	{Init, ask}:            Selecting,
	{Selecting, ask}:       Selecting,
	{Selecting, seat}:      Selected,
	{Selected, confirm}:    Confirmed,
	{Confirmed, unconfirm}: Selected,
	{Selecting, release}:   Init,
	{Selected, release}:    Init,
	{Init, overrule}:       Init,
	{Selecting, overrule}:  Init,
	{Selected, overrule}:   Init,
	{Confirmed, overrule}:  Init,
}

// after follows steps from s. Where the table has no such edge, the code says
// what about the state stood in the way.
func (s State) after(steps ...step) (State, Code) {
	for _, step := range steps {
		next, ok := transitions[edge{s, step}]
		switch {
		case ok:
			s = next
		case s == Confirmed:
			return s, AlreadyConfirmed
		case s == Selected:
			return s, AlreadySelected
		default:
			return s, NotHeld
		}
	}
	return s, OK
}
