package align

import (
	"math"
	"slices"
)

const (
	// An envelope keeps the promptest row of each of so many deliveries. All of them
	// give the drift, and the latest the offset, which must follow a change of route.
	envelopeMarks, offsetMarks = 96, 16
	// It takes leastMarks to draw one, and partMarks in each third to compare them.
	leastMarks, partMarks = 3, 16
	// A drift must add up to so many times the scatter, as a busy link also has trends.
	significance = 6
)

// delay is how long after its stamp, Own, a row arrived.
type delay struct{ Own, Seconds float64 }

// envelope is the line under a stream's delays. A sender that gathers rows into
// frames has only a few prompt ones a second, and all of those may be held up, so
// a row's neighbours alone would leave it wandering with the link's delay.
type envelope struct {
	Marks []delay
	// Least is the promptest row of the delivery that began at Start, if that is not 0.
	Least delay
	Start float64
	// The line goes through Base, if it is Drawn.
	Base  delay
	Drift float64
	Drawn bool
}

// at returns the host's time of a row, given the latest that it can be. A clock
// that is far from the line has stood still.
func (e *envelope) at(own, latest float64) float64 {
	if host := own + e.Base.Seconds + (own-e.Base.Own)*e.Drift; e.Drawn && host < latest && latest < host+slipSeconds {
		return host
	}
	return latest
}

// observe takes in a row that still has its own time.
func (e *envelope) observe(r *row) {
	// A break may hide a reboot, and a line cannot be carried further than it is long.
	if n := len(e.Marks); r.Break || n >= leastMarks && r.Time-e.Least.Own > e.Least.Own-e.Marks[0].Own {
		*e = envelope{}
	}
	switch d := (delay{r.Time, r.Arrival - r.Time}); {
	case !known(d.Seconds):
	case e.Start == 0:
		e.Least, e.Start = d, r.Arrival
	case r.Arrival-e.Start >= deliverySeconds && d.Own > e.Least.Own:
		e.Marks = append(slices.Delete(e.Marks, 0, len(e.Marks)/envelopeMarks), e.Least)
		e.Least, e.Start = d, r.Arrival
		e.draw()
	case d.Seconds < e.Least.Seconds && d.Own >= e.Least.Own:
		e.Least = d
	}
}

func (e *envelope) draw() {
	n := len(e.Marks)
	if n < leastMarks {
		return
	}
	if third := n / 3; third < partMarks {
		e.Drift = hullSlope(e.Marks)
	} else {
		// A step in the delay tilts only the part that it falls in.
		e.Drift = median([]float64{hullSlope(e.Marks[:third]), hullSlope(e.Marks[third : n-third]), hullSlope(e.Marks[n-third:])})
	}
	recent := e.Marks[max(0, n-offsetMarks):]
	if math.Abs(e.Drift)*(e.Marks[n-1].Own-e.Marks[0].Own) < significance*scatter(recent, e.Drift) {
		e.Drift = 0 // Chance explains it, and most clocks are crystals.
	}
	e.Base, e.Drawn = lowest(recent, e.Drift), math.Abs(e.Drift) <= maxDrift
}

// above returns how far d is above the line through base.
func (d delay) above(base delay, slope float64) float64 {
	return d.Seconds - base.Seconds - (d.Own-base.Own)*slope
}

func (d delay) slopeTo(next delay) float64 { return (next.Seconds - d.Seconds) / (next.Own - d.Own) }

// lowest returns the mark that a line of the given slope meets first from below.
func lowest(marks []delay, slope float64) delay {
	base := marks[0]
	for _, d := range marks {
		if d.above(base, slope) < 0 {
			base = d
		}
	}
	return base
}

// scatter returns the mean height of marks above that line.
func scatter(marks []delay, slope float64) (mean float64) {
	base := lowest(marks, slope)
	for _, d := range marks {
		mean += d.above(base, slope) / float64(len(marks))
	}
	return mean
}

// hullSlope returns the slope of the line that is highest at the middle of two or
// more marks, and above none: the edge of their lower convex hull there.
func hullSlope(marks []delay) float64 {
	hull := make([]delay, 0, envelopeMarks)
	for _, d := range marks {
		for n := len(hull); n >= 2 && hull[n-2].slopeTo(hull[n-1]) >= hull[n-1].slopeTo(d); n-- {
			hull = hull[:n-1]
		}
		hull = append(hull, d)
	}
	middle := (marks[0].Own + marks[len(marks)-1].Own) / 2
	for len(hull) > 2 && hull[1].Own < middle {
		hull = hull[1:]
	}
	return hull[0].slopeTo(hull[1])
}
