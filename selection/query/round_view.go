package query

import (
	"time"

	"github.com/duoselect/duoselect/selection"
)

// RoundView is a round as the office is shown it.
type RoundView struct {
	Name        string          `json:"name"`
	Mode        selection.Mode  `json:"mode"`
	Phase       selection.Phase `json:"phase"`
	Opens       time.Time       `json:"opens"`
	Closes      time.Time       `json:"closes"`
	Zone        string          `json:"zone"`
	MaxChoices  int             `json:"max_choices"`
	LotterySeed int64           `json:"lottery_seed"`

	By            string `json:"by"`
	MinChoices    int    `json:"min_choices"`
	MaxPerTeacher int    `json:"max_per_teacher"`
	HideGrades    bool   `json:"hide_grades"`
	// Pass is that of a ranked round past its deadline, and Placed whether a placement was applied in it.
	Pass      int       `json:"pass,omitempty"`
	PassSince time.Time `json:"pass_since,omitzero"`
	Placed    bool      `json:"placement_applied"`

	// Lines words the round: what it is, when it opens and when it closes.
	Lines []selection.Text `json:"-"`
}

var phaseLabels = map[selection.Phase]selection.Text{
	selection.PhaseUpcoming:  selection.Textf("not open yet"),
	selection.PhaseOpen:      selection.Textf("open"),
	selection.PhaseClosed:    selection.Textf("closed to students, not published"),
	selection.PhasePublished: selection.Textf("published"),
	selection.PhaseCancelled: selection.Textf("cancelled"),
}

// PhaseLabel words a phase for the office.
func PhaseLabel(phase selection.Phase) selection.Text { return phaseLabels[phase] }

// ViewRound words a round. It is nil before the first.
func ViewRound(r selection.Round, clock Clock) *RoundView {
	if r.ID == 0 {
		return nil
	}
	phase, opens := r.Phase(clock.Now), clock.Local(r.Opens)
	view := &RoundView{
		Name: r.Name, Mode: r.Mode, Phase: phase, Opens: opens, Closes: clock.Local(r.Closes),
		Zone: opens.Location().String(), MaxChoices: r.MaxChoices, LotterySeed: r.LotterySeed,
		By: r.By(), MinChoices: r.MinChoices, MaxPerTeacher: r.MaxPerTeacher, HideGrades: r.HideGrades, Placed: r.Placed,
		Lines: []selection.Text{
			selection.Textf("Round:   %s (%s): %s", r.Name, modeLabel(r), phaseLabels[phase]),
			selection.Textf("Opens:   %s", clock.Describe(r.Opens)),
			selection.Textf("Closes:  %s", clock.Describe(r.Closes)),
		},
	}
	if rules := RoundRules(r); len(rules) > 0 {
		view.Lines = append(view.Lines, selection.Textf("Rules:   %s", selection.Listed(rules)))
	}
	if r.Mode == selection.Ranked && phase == selection.PhaseClosed {
		view.Pass, view.PassSince = r.Pass(), clock.Local(r.PassSince())
		view.Lines = append(view.Lines, selection.Textf("Pass:    %d, since %s", r.Pass(), clock.Stamp(r.PassSince())))
	}
	if r.Placed && r.Running() {
		view.Lines = append(view.Lines, selection.Textf("A placement has been applied."))
	}
	return view
}

func modeLabel(r selection.Round) selection.Text {
	switch r.Mode {
	case selection.Ranked:
		return selection.Textf("ranked, up to %s", counted(r.MaxChoices, "%d choice", "%d choices"))
	case selection.Apply:
		return selection.Textf("by application")
	default:
		return selection.Textf("rush")
	}
}

// RoundRules words each option that a round has.
func RoundRules(r selection.Round) (rules []selection.Text) {
	if r.ByTopic {
		rules = append(rules, selection.Textf("students choose topics"))
	}
	if r.MinChoices > 0 {
		rules = append(rules, selection.Textf("a complete list has at least %d", r.MinChoices))
	}
	if r.MaxPerTeacher > 0 {
		rules = append(rules, selection.Textf("at most %d of one teacher's topics", r.MaxPerTeacher))
	}
	if r.HideGrades {
		rules = append(rules, selection.Textf("teachers see no grades"))
	}
	return rules
}
