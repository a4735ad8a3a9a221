package ingest

import (
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/sources"
)

const (
	// A stream is current while its watermark is no older than this. A quiet one's moves once a second.
	watermarkSlack = 1500 * time.Millisecond
	// After an outage, senders have this long to reconnect and deliver what they kept.
	regroupTime = 2500 * time.Millisecond
	// A stream that is down holds up the sources that are not for this long.
	outagePatience = 5 * time.Second
	// No more is taken of a source that is this far ahead of a stream's backlog.
	mostLead = 10 * time.Second
)

// present is the time that pulses tell. It is the host's, except while a
// JetStream stream is down or has a backlog, whose messages arrive as of when
// they were stored. By the host's clock every wait for them would have run out
// at once, and whichever subject came first would make the others' rows late.
// So the present then follows the slowest stream's watermark.
type present struct {
	streams map[*source]*watermark
	told    time.Time
	// slowest is the oldest watermark that holds the present back, or zero.
	slowest time.Time
}

// watermark is how far a stream's messages have been taken.
type watermark struct {
	latest time.Time
	// settled was the latest at least regroupTime ago by the stream's own clock,
	// so that it stays on the near side of an outage. next will replace it.
	settled, next time.Time
	// steadyAt is when the last leap will have been followed by regroupTime.
	steadyAt time.Time
	// excusedAt is when it was last up, or no source was. It is abandoned long after.
	excusedAt time.Time
	abandoned bool
}

func (w *watermark) observe(latest time.Time) {
	if !w.latest.IsZero() && latest.Sub(w.latest) > watermarkSlack {
		w.steadyAt = latest.Add(regroupTime)
	}
	if w.latest = latest; latest.Sub(w.next) >= regroupTime {
		w.settled, w.next = w.next, latest
	}
}

// holds reports whether the host's clock is too far on for this stream.
func (w *watermark) holds(now time.Time) bool {
	age := now.Sub(w.latest)
	return !w.abandoned && (age > watermarkSlack || age > -watermarkSlack && w.latest.Before(w.steadyAt))
}

func isUp(s *source) bool {
	if s.transport == nil || s.ended {
		return false
	}
	state := s.transport.Status().State
	return state == sources.Reading || state == sources.Following
}

// survey finds the stream that the other sources must wait for, if there is one.
func (p *present) survey(all []*source, now time.Time) {
	p.slowest = time.Time{}
	for src, w := range p.streams {
		if isUp(src) || w.excusedAt.IsZero() || !slices.ContainsFunc(all, isUp) {
			w.excusedAt = now
		}
		w.abandoned = src.ended || now.Sub(w.excusedAt) > outagePatience
		if w.holds(now) && (p.slowest.IsZero() || w.latest.Before(p.slowest)) {
			p.slowest = w.latest
		}
	}
}

// admit reports whether a source may have its turn, in which all that it has
// posted must be taken. One that runs ahead would only fill the memory.
func (p *present) admit(src *source) bool {
	w := p.streams[src]
	if !p.slowest.IsZero() {
		reached := src.lastArrival
		if w != nil {
			reached = sample.UnixSeconds(w.latest)
		}
		if reached > sample.UnixSeconds(p.slowest.Add(mostLead)) {
			return false
		}
	}
	if src.transport == nil || src.transport.Kind() != sources.NATS {
		return true
	}
	latest := src.transport.Status().Watermark
	if latest.IsZero() {
		delete(p.streams, src)
		return true
	} else if w == nil {
		if w = new(watermark); p.streams == nil {
			p.streams = map[*source]*watermark{}
		}
		p.streams[src] = w
	}
	w.observe(latest)
	return true
}

// advance returns the time to tell, unless it has stood still.
func (p *present) advance(now time.Time) (at time.Time, moved bool) {
	at = now
	for _, w := range p.streams {
		if w.holds(now) && w.settled.Before(at) {
			at = w.settled
		}
	}
	if !at.Equal(now) && (at.Unix() <= 0 || !at.After(p.told)) {
		return at, false
	}
	p.told = at
	return at, true
}
