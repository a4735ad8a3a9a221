package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// A stamp that jumps is judged by those that follow it: its witnesses.
const (
	witnessCount = 8
	witnessRows  = 4096 // how far to look for them
	// Live, two witnesses do after fewWitnessSeconds, and none after
	// noWitnessSeconds.
	fewWitnessSeconds = 1.5
	noWitnessSeconds  = 10
)

// bootSeconds is how much the time that a board takes to start may vary.
const bootSeconds = 3

// longestPause is the most seconds that a logger is believed to rest.
const longestPause = 10 * 365 * day

// witnesses returns how far the next distinct stamps lie from a row's, in
// order of arrival. It reports false when they are worth waiting for.
func (p *repairer) witnesses(dst []float64, m moment) ([]float64, bool) {
	q := p.queue
	r, later := &q.Rows[q.Checked], q.Rows[q.Checked+1:]
	later = later[:min(len(later), witnessRows)]
	var store [witnessCount]float64
	alike, previous := store[:0], r.Time
	for i := 0; i < len(later) && len(dst) < witnessCount; i++ {
		w := &later[i]
		if !w.stamped(p.clock) || w.Time == previous {
			continue
		}
		previous = w.Time
		dst = append(dst, p.nearestDay(w.Time-r.Time))
		if q.kind(w) == q.kind(r) {
			alike = append(alike, dst[len(dst)-1])
		}
	}
	done := len(dst) == witnessCount || len(later) == witnessRows ||
		len(dst) >= 2 && m.waited(r, fewWitnessSeconds) || m.waited(r, noWitnessSeconds) ||
		m.pulse && p.caughtUp && !known(r.Arrival)
	// Other kinds of row may merely be trailing.
	if len(alike) >= 2 {
		dst = append(dst[:0], alike...)
	}
	return dst, done
}

// nearestDay takes whole days out of a step between times of day. A long pause
// is likelier than a long step back.
func (p *repairer) nearestDay(step float64) float64 {
	if p.clock != sample.TimeOfDay {
		return step
	}
	return step - day*math.Floor((step+day/4)/day)
}

// judge settles a row whose stamp does not simply follow the last. It reports
// false if that has to wait.
func (p *repairer) judge(r *row, m moment) bool {
	if p.Doubting && r.Time == p.Wild {
		p.lose(r)
		return true
	}
	t := r.Time + p.Turns + p.Shift
	turn := p.nearestDay(t-p.Last) - (t - p.Last)
	if p.Started {
		if turn = day * math.Round(turn/day); p.strikesOne(r, t) {
			turn = day / 2
		}
		t += turn
		kind := p.Kinds.from(&p.KindsFrom, p.queue.kind(r))
		trailing := t < p.Last && (!kind.Seen || t >= kind.Time) && t > p.First-absurdPaces*p.Pace
		if t < p.Last && p.Repeating {
			p.lose(r)
			return true
		}
		if trailing {
			p.accept(r, t)
			return true
		}
		if t >= p.Last && !p.mended(r) && (t-p.Last <= stridePaces*p.Pace || p.onTime(r, t)) {
			p.Turns += turn
			p.accept(r, t)
			return true
		}
	}
	var store [witnessCount]float64
	next, ok := p.witnesses(store[:0], m)
	switch {
	case !ok && (p.Started || !m.pulse):
		return false
	case !p.Started:
		p.judgeFirst(r, next)
	case t > p.Last:
		p.judgeForward(r, t, turn, next, m)
	default:
		p.judgeBackward(r, t, turn, next, m)
	}
	return true
}

// strikesOne reports whether a time with no AM or PM goes on from 12:59 to 1:00.
func (p *repairer) strikesOne(r *row, t float64) bool {
	step, stride := t+day/2-p.Last, stridePaces*p.Pace
	return p.clock == sample.TimeOfDay && step > 0 && step <= stride && r.Time >= hour && r.Time < hour+step
}

// onTime reports whether a step forward matches the wait for the row.
func (p *repairer) onTime(r *row, t float64) bool {
	wait := r.Arrival - p.Arrival
	return p.live && math.Abs(t-p.Last-wait) <= 0.1*wait+burstSeconds
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func (p *repairer) judgeFirst(r *row, next []float64) {
	if len(next) >= 2 {
		// The pace of a short opening may itself have been thrown by this stamp.
		ahead := median(next)
		pace := p.Pace
		if len(next) < witnessCount {
			pace = min(pace, next[len(next)-1]-next[0])
		}
		if pace > 0 && (ahead < -reachPaces*pace || ahead > absurdPaces*pace) {
			p.Pace = pace
			p.lose(r)
			return
		}
	}
	p.Started, p.First, p.FirstStamp, p.Last = true, r.Time, r.Time, r.Time
	p.order.Released = math.Inf(-1)
	p.accept(r, r.Time)
}

func (p *repairer) judgeForward(r *row, t, turn float64, next []float64, m moment) {
	jump := t - p.Last
	alone := len(next) == 0 && p.Pace > 0 && jump > max(absurdPaces*p.Pace, p.Last-p.First)
	switch denied := len(next) > 0 && median(next) < -min(jump/2, reachPaces*p.Pace); {
	case alone, denied && jump > reachPaces*p.Pace:
		p.lose(r)
		return
	case denied || len(next) > 0 && next[0] < 0 && jump <= reachPaces*p.Pace:
		// Merely early: it waits its turn, and the clock stays where it was.
		r.Time = t
		p.Reordered++
		p.insert(r)
		return
	case p.mended(r):
		p.Shift = 0
		t = r.Time + p.Turns + turn
	case p.live && m.several && p.clock != sample.NoClock && jump > r.Arrival-p.Arrival+trustedSkew:
		// Left to run ahead, it would make every other stream late.
		p.warnings.add("its clock was set forward, so later rows are timed from their arrival")
		t = p.splice(r, t)
	case jump > longestPause && jump > absurdPaces*p.Pace:
		p.warnings.add("its clock leaps forward by years, which is read as a gap; if it was set or changed its unit, give --time none and --rate")
	}
	p.Turns += turn
	p.accept(r, t)
}

func (p *repairer) judgeBackward(r *row, t, turn float64, next []float64, m moment) {
	back := p.Last - t
	continues := len(next) > 0 && next[0] > 0 && next[0] <= back
	stays := len(next) > 0 && slices.Max(next) <= back && median(next) > 0 && median(next) <= absurdPaces*p.Pace
	modulus := p.wrap(back)
	// Recordings are matched by their dates, which must therefore stand.
	pinned := m.several && !p.live && (p.clock == sample.Calendar || p.clock == sample.TimeOfDay)
	rebooted := p.clock != sample.Calendar && p.clock != sample.TimeOfDay && r.Time <= p.FirstStamp+stridePaces*p.Pace ||
		math.Abs(r.Time-p.FirstStamp) < min(p.Pace/2, bootSeconds) // a board may set its clock to the same moment at each start
	switch {
	case continues && modulus > 0 && stays:
		p.Turns += modulus
		t += modulus
	case continues && p.repeatsHour(r, back):
		p.warnings.add("an hour repeats, as when daylight saving ends; give --zone to read its times exactly")
		if p.Repeating = pinned; pinned {
			p.lose(r)
			return
		}
		p.Shift += hour
		t += hour
	case stays && (back > reachPaces*p.Pace || rebooted):
		if pinned {
			p.warnings.add("its clock was set back, so rows overlap earlier ones; give --time none to match sources row by row")
			break
		}
		p.warnings.add("its clock restarted or was set back, so later rows are placed after the earlier ones")
		p.Turns += turn
		t = p.splice(r, t)
	case t <= p.First && back > reachPaces*p.Pace:
		p.lose(r)
		return
	}
	if t < p.First-absurdPaces*p.Pace {
		p.lose(r)
		return
	}
	p.accept(r, t)
}

// splice shifts the clock so that a row follows the last after a break, and
// returns the row's new time.
func (p *repairer) splice(r *row, t float64) float64 {
	pause := p.Pace
	if p.clock == sample.NoClock {
		pause = 1 + p.roundsMissed(p.cadence.Seconds, r.Arrival-p.Arrival, true)
	} else if wait := r.Arrival - p.Arrival; p.current() && wait > pause {
		pause = wait
	}
	shift := p.Last + pause - t
	// A change of zone is a whole number of quarter hours, which beats arrivals.
	if zone := hour / 4 * math.Round(shift/(hour/4)); p.clock == sample.Calendar && math.Abs(shift-zone) < 1 && t+zone > p.Last {
		shift = zone
	}
	p.Shift += shift
	r.Break = true
	return t + shift
}

// wrap returns the modulus of the counter or dial that explains a step back, or 0.
func (p *repairer) wrap(back float64) float64 {
	var moduli []float64
	switch p.clock {
	case sample.Elapsed:
		moduli = []float64{0x1p16 / 1e6, 0x1p24 / 1e6, 60, 0x1p16 / 1e3, hour, 0x1p31 / 1e6, 0x1p32 / 1e6,
			0x1p16, day, 0x1p30 / 1e3, 0x1p31 / 1e3, 0x1p32 / 1e3}
	case sample.TimeOfDay:
		moduli = []float64{day / 2}
	}
	for _, modulus := range moduli {
		if step := modulus - back; step > 0 && step <= stridePaces*p.Pace && back > witnessCount*p.Pace {
			return modulus
		}
	}
	return 0
}

// repeatsHour reports whether a step back is to the start of an hour of the
// night that has just gone by.
func (p *repairer) repeatsHour(r *row, back float64) bool {
	if p.clock != sample.Calendar && p.clock != sample.TimeOfDay {
		return false
	}
	slack := min(1.5*p.Pace, hour/2)
	sinceEleven := math.Mod(r.Time+hour, day)
	return back <= hour && hour-back <= slack && math.Mod(r.Time, hour) <= slack && sinceEleven < 5*hour
}
