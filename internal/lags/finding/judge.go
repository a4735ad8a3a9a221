package finding

import "github.com/lagtop/lagtop/core/braid"

// judge takes one pair at a time through the steps of doc.go. It holds what
// each step leaves for the next, and so is one worker's scratch space.
type judge struct {
	pair      pair
	scanner   scanner
	outline   outline
	changes   changeMatch
	values    valueMatch
	contest   contest
	responder responder
	cells     []float64
}

// begin turns to the pair of two profiles.
func (j *judge) begin(r *round, first, second int) {
	pr := &j.pair
	*pr = pair{r, r.channels[first], r.channels[second], r.profileAt(first), r.profileAt(second)}
	j.outline.pair, j.outline.probes = pr, j.outline.probes[:0]
	j.responder = responder{}
	j.changes, j.values = changeMatch{pair: pr}, valueMatch{pr, j.values.windows[:0]}
	j.contest = contest{pr, &j.outline, &j.values, &j.changes, j.contest.hits[:0], j.contest.peaks[:0]}
}

func (j *judge) tracker() *tracker { return &tracker{&j.pair, &j.values, &j.changes, j.contest.hits} }

// finding judges the pair, given the clues that the scan found for it.
func (j *judge) finding(scanned []clue) Finding {
	pr := &j.pair
	if pr.x.flat || pr.y.flat || pr.forbids(0) {
		return pr.nothing()
	}
	j.outline.probes = pr.curve(j.outline.probes)
	if pr.config.Rule == Paper {
		return byPaper(pr, j.outline.probes)
	}
	j.outline.nominate()
	j.contest.hits = gather(j.contest.hits, &j.changes, &j.outline, scanned)
	setAsideSharedNoise(&j.contest)
	j.contest.heedDrivers()
	m, ok := choose(&j.contest)
	if !ok {
		m = noMatch()
	}
	if openLoop(&j.contest, &m); !m.looped {
		seePastNoise(&j.contest, &m)
	}
	m = j.responder.respond(&j.contest, m)
	if m.verdict != None {
		followThroughTime(j.tracker(), &m)
		placeFinely(&j.values, &m)
		doubtDirection(&j.values, &m)
		findOtherPaths(&j.contest, &m)
		weighUnconfirmed(&j.changes, &m)
	}
	return state(pr, &m)
}

func byPaper(pr *pair, probes []braid.Point) Finding {
	p, ok := braid.Earliest(probes, pr.config.Threshold)
	if !ok || pr.forbids(p.Lag) {
		return pr.nothing()
	}
	return state(pr, new(matchAt(Unconfirmed, peak{lag: p.Lag, r: p.R})))
}
