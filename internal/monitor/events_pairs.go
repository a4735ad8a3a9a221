package monitor

import (
	"strings"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// raiseEvents tells of what a round of findings has changed. A report has one round,
// whose findings are no news, so it has only what they show of the past.
func (s *lagStage) raiseEvents() {
	var changes []finding.Change
	if s.monitor.config.Live {
		changes = s.watcher.Observe(s.ticks(), s.pairs)
	}
	s.chronicle.review(s, changes)
	s.tellOscillations()
	if s.monitor.config.Live {
		s.checkExpectations()
	}
}

// teller words a lag stage's news of pairs.
type teller struct{ *lagStage }

// tell raises a change as of a tick. Remark ends the sentence of a move.
func (s teller) tell(change finding.Change, tick int64, remark string) {
	f := change.Finding
	event := s.pairEvent(f)
	switch event.Tick = tick; change.Kind {
	case finding.Found:
		event.Kind = view.PairFound
	case finding.Lost:
		event.Kind, event.Text = view.PairLost, "no longer confirmed: "+event.Text
	case finding.Linked:
		event.Kind, event.Text = view.LinkFound, "direct link: "+event.Text
	case finding.Unlinked:
		event.Kind, event.Text = view.LinkLost, "no longer a direct link: "+event.Text+s.explanation(f)
	case finding.Moved:
		event.Kind = view.LagChanged
		event.Text = f.LagSentence(event.Leader, event.Follower, s.base.Seconds) + "; it was " + text.Ticks(max(change.Previous, -change.Previous), s.base.Seconds)
		if change.Previous < 0 {
			event.Text += " the other way"
		}
		event.Text += remark
	}
	s.monitor.raiseIn(s.timebase(), event)
}

// explanation ends a sentence with the channels that explain its pair, if any do.
func (s teller) explanation(f finding.Finding) string {
	var names []string
	for _, channel := range f.Via {
		names = append(names, (*s.run.roster.Load())[channel].Name)
	}
	return map[finding.Link]string{finding.Indirect: ", through ", finding.CommonCause: ", as both follow "}[f.Link] + strings.Join(names, ", ")
}

func (s *lagStage) pairEvent(f finding.Finding) view.Event {
	channels := *s.run.roster.Load()
	leader, follower := channels[f.Leader].Name, channels[f.Follower].Name
	return view.Event{
		Tick: s.ticks(), Text: f.Sentence(leader, follower, s.base.Seconds),
		Leader: leader, Follower: follower, Lag: f.Lag, LagSeconds: s.base.SecondsOf(f.Lag), R: f.R,
	}
}
