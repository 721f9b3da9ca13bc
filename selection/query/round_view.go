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
	mode := selection.Textf("rush")
	if r.Mode == selection.Ranked {
		mode = selection.Textf("ranked, up to %s", counted(r.MaxChoices, "%d choice", "%d choices"))
	}
	phase, opens := r.Phase(clock.Now), clock.Local(r.Opens)
	return &RoundView{
		Name: r.Name, Mode: r.Mode, Phase: phase, Opens: opens, Closes: clock.Local(r.Closes),
		Zone: opens.Location().String(), MaxChoices: r.MaxChoices, LotterySeed: r.LotterySeed,
		Lines: []selection.Text{
			selection.Textf("Round:   %s (%s): %s", r.Name, mode, phaseLabels[phase]),
			selection.Textf("Opens:   %s", clock.Describe(r.Opens)),
			selection.Textf("Closes:  %s", clock.Describe(r.Closes)),
		},
	}
}
