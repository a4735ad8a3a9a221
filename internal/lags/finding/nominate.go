package finding

import (
	"cmp"
	"math"
	"slices"

	"github.com/lagtop/lagtop/core/braid"
)

// outline is BRAID's curve for a pair, and the peaks that it suggests.
type outline struct {
	*pair
	probes              []braid.Point
	nominees, shortlist []nominee
}

// nominee is a peak of BRAID's curve.
type nominee struct {
	// lag is interpolated between the probes.
	lag   int64
	level int
	// r is the probe's own, on averaged cells. Averaging removes noise, so the
	// same peak tick by tick is nearer to plain, unless it is a narrow one.
	r, plain float64
	// overlap is the share of the ticks that the probe rests on.
	overlap float64
	// z is the probe's standard score, were the cells independent.
	z    float64
	edge bool
}

func (n nominee) weighted() float64 { return math.Abs(n.plain) * n.overlap }

// dilution is how far a peak one tick wide sinks on a coarse level: midway
// between two probes each shows half of it. Chance takes a little more.
const dilution = 0.4

// plainAt is BRAID's curve, scaled to ticks, at the weaker probe beside a lag.
func (o *outline) plainAt(lag int64) float64 {
	i, exact := slices.BinarySearchFunc(o.probes, lag, func(p braid.Point, lag int64) int { return cmp.Compare(p.Lag, lag) })
	if !exact && (i == 0 || i == len(o.probes)) {
		return 0
	}
	if !exact && math.Abs(o.plain(i-1)) < math.Abs(o.plain(i)) {
		i--
	}
	return o.plain(i)
}

func (o *outline) plain(probe int) float64 { return o.probes[probe].R * o.kept(o.probes[probe].Level) }

func ticksOf(p *braid.Point) int64 { return p.Cells << (p.Level & 63) }

// nominate lists the peaks of the pair's curve that might reach the threshold.
func (o *outline) nominate() {
	var most int64
	for i := range o.probes {
		most = max(most, ticksOf(&o.probes[i]))
	}
	// A probe that rests on a sliver of the ticks says little.
	probes, maxLag, kept := o.probes, o.maxLag, 0
	for i := range probes {
		if p := &probes[i]; ticksOf(p) >= most/4 && (p.Cells >= fewestCells || p.Level > 0) && abs(p.Lag) <= maxLag {
			if kept < i {
				probes[kept] = *p
			}
			kept++
		}
	}
	o.probes, o.nominees = probes[:kept], o.nominees[:0]
	least := dilution * o.config.Threshold
	for i := range probes[:kept] {
		p := &probes[i]
		if math.Abs(p.R) < least {
			continue
		}
		sign, here := math.Copysign(1, p.R), o.plain(i)
		before, after := max(i-1, 0), min(i+1, len(o.probes)-1)
		// Across a change of level a narrow peak stands out only in r.
		tops := func(other int) bool {
			return sign*here >= sign*o.plain(other) || p.Level > o.probes[other].Level && sign*o.probes[other].R < sign*p.R/2
		}
		if !tops(before) || !tops(after) {
			continue
		}
		n := nominee{
			lag: p.Lag, level: min(p.Level, o.levels-1), r: p.R, plain: here, edge: before == i || after == i,
			overlap: float64(ticksOf(p)) / float64(most), z: math.Abs(p.R) * math.Sqrt(float64(p.Cells)),
		}
		if !n.edge {
			n.lag += int64(math.Round(vertex(sign*o.plain(before), sign*here, sign*o.plain(after)) * float64(int64(1)<<p.Level)))
		}
		o.nominees = append(o.nominees, n)
	}
}

// foremost returns the few nominees that score highest, best first. The result
// is valid until the next call.
func (o *outline) foremost(few int, score func(nominee) float64) []nominee {
	top := o.shortlist[:0]
	for _, n := range o.nominees {
		own := score(n)
		if own <= 0 || len(top) == few && own <= score(top[few-1]) {
			continue
		}
		at, _ := slices.BinarySearchFunc(top, own, func(other nominee, own float64) int { return cmp.Compare(own, score(other)) })
		top = slices.Insert(top, at, n)
		top = top[:min(few, len(top))]
	}
	o.shortlist = top
	return top
}
