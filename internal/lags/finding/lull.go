package finding

import (
	"slices"

	"github.com/lagtop/lagtop/internal/text"
)

// A gap of longGap ticks can push what came before it out of the evidence, and enoughAfter
// ticks after it make up for that, however many came before.
const longGap, enoughAfter = 1024, 2048

// Lull carries findings over a long gap. The histories hold the latest ticks, empty or
// not, so without it a few rows after a weekend would outvote all of the week before.
// What was confirmed before the gap stands until there is half as much after it.
// Checkpoints store it, as the findings cannot be worked out again.
type Lull struct {
	Held []Finding
	// Before counts the ticks that Held rests on, Since those from the latest long gap on,
	// and Total all but the gaps'.
	Before, Since, Total int64
	Rounds               int
}

// Count notes ticks that have been appended.
func (l *Lull) Count(ticks int) { l.Since, l.Total = l.Since+int64(ticks), l.Total+int64(ticks) }

// Forget drops the findings, which were judged by other settings.
func (l *Lull) Forget() { l.Held, l.Before = nil, 0 }

func (l *Lull) stands() bool { return l.Since < min(l.Before/2, enoughAfter) }

// Skip must be called before the engine's. It costs a round, so in a stream
// of many gaps it heeds only those that end a fair share of the ticks.
func (l *Lull) Skip(n int64, e *Engine, query func() Query) {
	const freeRounds = 16
	if n < longGap || e.config.Window > 0 {
		return
	} else if !l.stands() {
		if l.Forget(); l.Since >= 4*fewestCells && (l.Rounds < freeRounds || l.Since >= l.Total/freeRounds) {
			l.Held = slices.DeleteFunc(e.Findings(query()), func(f Finding) bool { return f.Verdict != Confirmed })
			l.Before, l.Rounds = l.Since, l.Rounds+1
		}
	}
	l.Since = 0
}

// Over returns a round's findings, with those from before the gap in place of any that
// have lost what they showed. A new lag that is confirmed is told as the latest.
func (l *Lull) Over(fresh []Finding, tickSeconds float64) []Finding {
	if len(l.Held) == 0 || !l.stands() {
		return fresh
	}
	keyOf := func(f *Finding) [2]int { return [2]int{min(f.Leader, f.Follower), max(f.Leader, f.Follower)} }
	all, places := slices.Clone(fresh), map[[2]int]int{}
	for i := range all {
		places[keyOf(&all[i])] = i
	}
	for _, old := range l.Held {
		i, found := places[keyOf(&old)]
		if !found {
			all = append(all, old)
			continue
		}
		now := &all[i]
		lag, span := now.Lag, now.Range
		if now.Leader != old.Leader {
			lag, span = -lag, [2]int64{-span[1], -span[0]}
		}
		agrees := span[0] <= old.Range[1]+1 && span[1] >= old.Range[0]-1
		if now.Verdict == Confirmed && agrees && (now.Response != nil || old.Response == nil) {
			continue
		} else if now.Verdict == Confirmed && !agrees && old.Response == nil {
			old.Recent, old.HasRecent, old.Notes = lag, true, slices.Clone(old.Notes)
			old.note(NoteMoved, "in the "+text.Count(l.Since, "tick")+" since a long gap the lag is "+text.Ticks(lag, tickSeconds))
		}
		*now = old
	}
	return ranked([][]Finding{all})
}
