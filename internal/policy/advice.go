package policy

import "time"

// Advice is what the user is told about restarting, in rising urgency.
type Advice uint8

// The kinds of advice.
const (
	NoAdvice Advice = iota
	PlanRestart
	RestartFull
	RestartWorn
)

const (
	planShare    = 70
	restartShare = 80
	longSession  = time.Hour
)

// Advise returns the advice that the user has not yet had for this context, and marks it as given.
func (t Triggers) Advise(m *Marks, s Situation) Advice {
	reached := func(share int) bool { return s.CompactsAt > 0 && s.Tokens >= s.CompactsAt*share/100 }
	advice := NoAdvice
	switch {
	case t.Wear && s.Stuck > m.AdvisedWear:
		advice, m.AdvisedWear = RestartWorn, s.Stuck
	case reached(restartShare) && !s.Started.IsZero() && s.Now.Sub(s.Started) > longSession:
		advice = RestartFull
	case reached(planShare):
		advice = PlanRestart
	}
	if !t.Advice || advice <= m.Advised {
		return NoAdvice
	}
	m.Advised = advice
	return advice
}
