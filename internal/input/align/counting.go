package align

import (
	"math"
	"slices"
)

// rounds groups rows into passes of a sender's loop: a table's row is one, and
// so is a line for each channel. A round ends when a channel recurs.
type rounds struct {
	Number   int64
	Seen     byChannel[int64] // the round in which each channel last appeared
	SeenFrom int32
	// Leader has opened Streak rounds running. Once trusted it always opens
	// one: else a single lost line would pair the wrong lines for good.
	Leader int32
	Streak int
	// Doubt lengthens the streak needed, for a sender with no fixed order.
	Doubt int
}

const trustedStreak = 8

// starts reports whether a row with these channels opens a round.
func (r *rounds) starts(channels []int32) bool {
	kind, trusted := channels[0], r.Streak >= trustedStreak+r.Doubt
	opens := r.Number == 0 || trusted && kind == r.Leader
	for i := 0; !opens && i < len(channels); i++ {
		opens = *r.Seen.from(&r.SeenFrom, channels[i]) == r.Number
	}
	if opens {
		r.Number++
		switch {
		case kind == r.Leader:
			r.Streak = min(r.Streak+1, 2*trustedStreak+r.Doubt)
		case trusted:
			r.Streak -= 3
		default:
			r.Leader, r.Streak, r.Doubt = kind, 1, min(r.Doubt+4, 64)
		}
	}
	r.see(channels)
	return opens
}

// see puts channels in the present round.
func (r *rounds) see(channels []int32) {
	seen, first, number := r.Seen, r.SeenFrom, r.Number
	for i, c := range channels {
		if c -= first; uint(c) >= uint(len(seen)) {
			r.Seen.from(&r.SeenFrom, slices.Min(channels))
			r.Seen.from(&r.SeenFrom, slices.Max(channels))
			r.see(channels[i:])
			return
		}
		seen[c] = number
	}
}

// findLeader trusts the kind of row that follows the sender's pauses, if one clearly
// does. A port opened in mid-round would otherwise show a lag of one tick.
func (r *rounds) findLeader(q *queue, rows []row) {
	var pauses byChannel[float64]
	var counts byChannel[int]
	for i := 1; i < len(rows); i++ {
		if pause := rows[i].Arrival - rows[i-1].Arrival; pause > 0 {
			*pauses.at(q.kind(&rows[i])) += pause
			*counts.at(q.kind(&rows[i]))++
		}
	}
	total := rows[len(rows)-1].Arrival - rows[0].Arrival
	for kind, pause := range pauses {
		// A couple of pauses prove it only if there were few rows to choose from.
		proven := counts[kind] >= 8 || counts[kind] >= 2 && len(rows) <= (counts[kind]+2)*len(pauses)*2
		if proven && pause > 0.8*total {
			r.Leader, r.Streak = int32(kind), 2*trustedStreak
		}
	}
}

// counter numbers the rows of a stream that has no stamps.
type counter struct {
	Rounds  rounds
	Next    float64 // the number of the next round
	Arrival float64 // of the latest row
}

// A steady live stream that is silent this long has lost its rows.
const (
	outageSeconds = 5
	outageRounds  = 20
)

// number times each new row by its round. No later stage has work to do on it.
func (c *counter) number(q *queue, t *traits, arrivals *cadence) {
	for i := q.Checked; i < len(q.Rows); i++ {
		r := &q.Rows[i]
		opens := c.Rounds.starts(q.Channels[r.From:r.To])
		if pause := r.Arrival - c.Arrival; c.Next > 0 && (r.Break || pause > outageSeconds) {
			if missed := t.roundsMissed(arrivals.Seconds, pause, r.Break); missed > 0 {
				c.Next += missed
				r.Break, opens = true, true
				c.Rounds.restart(q.Channels[r.From:r.To])
			}
		}
		if opens {
			c.Next++
		}
		r.Time, c.Arrival = c.Next-1, r.Arrival
		if known(r.Arrival) {
			arrivals.observe(r, t.Backlog || t.Piped)
		}
		if t.Rate > 0 {
			r.Time /= t.Rate
		}
	}
	q.Checked, q.Sorted, q.Spread = len(q.Rows), len(q.Rows), len(q.Rows)
}

// restart opens a round with the given channels, whatever came before.
func (r *rounds) restart(channels []int32) {
	r.Number++
	r.see(channels)
}

// roundsMissed estimates how many rounds are missing before a row. A file loses
// none by pausing, and a known loss is at least one.
func (t *traits) roundsMissed(period, pause float64, broken bool) float64 {
	if t.Rate > 0 && t.live {
		period = 1 / t.Rate
	}
	missed := 0.0
	if period > 0 && pause > 0 {
		missed = min(math.Round(pause/period)-1, 1<<40)
	}
	switch {
	case broken:
		return max(1, missed)
	case !t.followed && missed >= outageRounds:
		return missed
	}
	return 0
}
