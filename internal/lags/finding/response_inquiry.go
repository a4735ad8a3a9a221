package finding

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/response"
)

// inquiry is the search for one follower's response: to the other channel of a
// pair, or, if driven, to all the drivers together.
type inquiry struct {
	wishes []wish
	driven bool

	// What the glance decided. dead and tau are rough, and in ticks.
	follower  int
	leaders   []int
	promising bool
	dead, tau float64

	// What the fit gave.
	frame frame
	model response.Model
	// ends are the first and last thirds, fitted once a pair is confirmed.
	ends     []response.Model
	bettered bool
}

// glance settles the direction and the time scale, and whether a fit is worth its cost.
func (q *inquiry) glance(r *round) {
	w := q.wishes[0]
	if q.driven {
		q.leaders = r.query.drivers(len(r.glimpses) / r.levels)
		var best response.Glance
		for _, leader := range q.leaders {
			best = better(best, r.look(q.follower, leader, true))
		}
		q.promising, q.dead, q.tau = best.Promising, best.DeadTime, best.TimeConstant
		return
	}
	leader, follower := w.first, w.second
	if w.lag < 0 {
		leader, follower = follower, leader
	}
	g := response.Glance{Promising: true, TimeConstant: float64(abs(w.lag))}
	if !w.confirmed || r.switches(follower) > 0 {
		g = r.look(follower, leader, w.quick)
		back := r.look(leader, follower, w.quick)
		turn := better(g, back) != g
		// A channel that only jumps is no plant's output. A coarse sensor looks the
		// same, though, so that alone does not overturn a confirmed direction.
		if jumps, jumpsBack := r.switches(leader) > 0 && g.Promising, r.switches(follower) > 0 && back.Promising; jumps != jumpsBack {
			turn = jumpsBack && (turn || !w.confirmed)
		}
		if turn {
			g, leader, follower = back, follower, leader
		}
	}
	q.follower, q.leaders, q.promising, q.dead, q.tau = follower, []int{leader}, g.Promising, g.DeadTime, g.TimeConstant
}

// look glances at the whole span, and for a quick response at ever finer and
// shorter stretches.
func (r *round) look(follower, leader int, quick bool) (best response.Glance) {
	const step = 3
	for level := r.overview(); ; level = max(0, level-step) {
		best = better(best, response.Look(r.glimpse(follower, level), r.glimpse(leader, level), r.maxLag))
		if !quick || level < step-1 {
			return best
		}
	}
}

func better(a, b response.Glance) response.Glance {
	if a.Promising == b.Promising && b.Score > a.Score || b.Promising && !a.Promising {
		return b
	}
	return a
}

// fit fits on the level that the glance points to, and once more on another if the
// result shows that to have been too coarse, or to have missed what happened.
func (q *inquiry) fit(r *round) {
	if !q.promising {
		return
	}
	ticks := r.extent(q.follower)
	if !q.driven {
		ticks = ticks.Within(r.extent(q.leaders[0]))
	}
	whole := r.levelHolding(ticks, r.fitCells)
	finest := r.sampledLevel(q.follower)
	for _, leader := range q.leaders {
		finest = max(finest, r.sampledLevel(leader))
	}
	try := func(level int) (frame, response.Model) {
		f := r.frameFor(max(level, finest), ticks, q.leaders)
		return f, q.fitOn(r, f)
	}
	level := min(whole, r.levelResolving(q.dead, q.tau))
	if slices.ContainsFunc(q.leaders, r.stepped) { // every switch is evidence
		level = whole
	}
	q.frame, q.model = try(level)

	next := whole
	if dead, tau, ok := scaleOf(q.model); ok {
		if next = min(level, r.levelResolving(dead, tau)); next == level-1 {
			return
		}
	} else if explains(q.model, response.PureDelay) {
		next = min(level, r.levelResolving(q.dead+q.tau, 0))
	}
	if max(next, finest) == q.frame.level {
		return
	}
	f, model := try(next)
	if _, _, ok := scaleOf(model); ok || explains(model, response.PureDelay) && next < level {
		for i, first := range q.model.Results {
			if own := &model.Results[i]; own.Response != nil && first.Response != nil {
				own.Surprise = max(own.Surprise, first.Surprise)
			}
		}
		q.frame, q.model = f, model
	}
}

func (q *inquiry) fitOn(r *round, f frame) response.Model {
	leaders := make([]*response.Channel, len(q.leaders))
	for i, leader := range q.leaders {
		leaders[i] = r.prepare(leader, f, 0)
	}
	return response.Fit(r.prepare(q.follower, f, r.grain(q.follower)), leaders, r.maxLag)
}

// stepped reports whether a channel jumps only a few times in the whole span.
func (r *round) stepped(channel int) bool {
	const few = 24
	return r.switches(channel) > 0 && r.switches(channel) <= few
}

// scaleOf returns the longest dead time and the shortest time constant of a model.
func scaleOf(m response.Model) (dead, tau float64, ok bool) {
	tau = math.Inf(1)
	for _, result := range m.Results {
		if r := result.Response; r != nil {
			dead, tau, ok = max(dead, r.DeadTime.Value), min(tau, r.TimeConstant.Value), true
		}
	}
	return dead, tau, ok
}

func explains(m response.Model, reason response.Reason) bool {
	return slices.ContainsFunc(m.Results, func(r response.Result) bool { return r.Reason == reason })
}
