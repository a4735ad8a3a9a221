// Package alert tells the world outside when something happens: it checks the
// lags that the user expects, and passes events to a file or a command.
package alert

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// Expectation is a range in which a pair's lag should stay.
type Expectation struct {
	spelling         string
	leader, follower string
	least, most      sample.Length
}

// ParseExpectation reads "heater>outlet=4s..5s".
func ParseExpectation(s string) (Expectation, error) {
	e := Expectation{spelling: s}
	malformed := errors.New("want LEADER>FOLLOWER=LEAST..MOST, such as 'heater>outlet=4s..5s'")
	equals := strings.LastIndex(s, "=")
	if equals < 0 {
		return e, malformed
	}
	leader, follower, _ := strings.Cut(s[:equals], ">")
	e.leader, e.follower = strings.TrimSpace(leader), strings.TrimSpace(follower)
	least, most, isRange := strings.Cut(strings.ReplaceAll(s[equals+1:], " ", ""), "..")
	if e.leader == "" || e.follower == "" || !isRange {
		return e, malformed
	}
	if err := e.least.Set(least); err != nil {
		return e, err
	}
	if err := e.most.Set(most); err != nil {
		return e, err
	}
	if e.least.Ticks > 0 && e.most.Seconds > 0 || e.least.Seconds > 0 && e.most.Ticks > 0 {
		return e, errors.New("give both ends as times, such as 4s..5s, or both as ticks")
	}
	if e.least.Ticks > e.most.Ticks || e.least.Seconds > e.most.Seconds {
		return e, errors.New("the range ends before it starts")
	}
	return e, nil
}

func (e Expectation) String() string { return e.spelling }

// Names gives those of the leader and the follower, as they were typed.
func (e Expectation) Names() (leader, follower string) { return e.leader, e.follower }

// Outcome is how an expectation stands.
type Outcome struct {
	Met bool
	// Finding is the pair's, when it is confirmed. Otherwise nothing is known
	// of the lag, and the expectation is not met.
	Finding *finding.Finding
	Text    string
}

// Check holds the expectation against the findings.
func (e Expectation) Check(s *view.Snapshot) Outcome {
	unmet := func(why string) Outcome { return Outcome{Text: fmt.Sprintf("expected %s, but %s", e, why)} }
	leader, err := s.FindChannel(e.leader)
	if err != nil {
		return unmet(err.Error())
	}
	follower, err := s.FindChannel(e.follower)
	if err != nil {
		return unmet(err.Error())
	}
	if e.most.Seconds > 0 && s.Timebase.Seconds == 0 {
		return unmet("the input has no clock; give the range in ticks, or set --rate")
	}
	for _, f := range s.Pairs {
		if min(f.Leader, f.Follower) != min(leader, follower) || max(f.Leader, f.Follower) != max(leader, follower) {
			continue
		}
		found := f.Latest()
		sentence := found.LagSentence(s.Channels[found.Leader].Name, s.Channels[found.Follower].Name, s.Timebase.Seconds)
		if f.HasRecent && f.Has(finding.NoteMoved) {
			sentence = "lately " + sentence
		}
		if f.Verdict != finding.Confirmed && !f.Stands() {
			return unmet("no lag is confirmed: " + sentence)
		}
		outcome, lag := unmet(sentence), found.Stated()
		if found.Leader != leader {
			lag = -lag
		}
		if f.Ended {
			outcome = unmet("the link has ended: " + sentence)
		} else if e.holds(lag, s.Timebase) {
			outcome = Outcome{Met: true, Text: fmt.Sprintf("as expected (%s), %s", e, sentence)}
		}
		outcome.Finding = &found
		return outcome
	}
	return unmet("no lag is found between them")
}

// holds takes the lag as its sentence gives it, in tenths of a tick.
func (e Expectation) holds(lag float64, base sample.Timebase) bool {
	if e.most.Seconds > 0 {
		const rounding = 1e-12
		seconds := lag * base.Seconds
		return seconds >= e.least.Seconds*(1-rounding) && seconds <= e.most.Seconds*(1+rounding)
	}
	return lag >= float64(e.least.Ticks) && lag <= float64(e.most.Ticks)
}
