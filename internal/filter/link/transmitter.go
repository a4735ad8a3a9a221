package link

import (
	"cmp"
	"math"

	"github.com/lagtop/lagtop/internal/sample"
)

// Times are in seconds.
const (
	// heartbeat is the silence allowed a fast sensor.
	heartbeat = 1
	// updateDelay is how long after a frame the next waits to gather updates.
	updateDelay = 0.1
	// A receiver that has not replied for this long is taken to be absent.
	replyTimeout = 5
	// resendDelay doubles each time that one frame is resent.
	resendDelay = 0.05

	// historyFrames are kept for repairs.
	historyFrames = 1024
	// window is the most frames that may await a receiver's word. They fit a
	// socket's default buffer.
	window = 64
	// With no word from a receiver, frames are paced and each is sent again
	// this many frames later, far enough apart to outlast a burst of loss.
	blindRate, blindBurst     = 200, 16
	firstRepeat, secondRepeat = 4, 12
	// Frames this far apart outlast a burst by themselves, and a receiver that has
	// not answered one by then has missed it.
	slowFrames = 1.5
)

// TransmitterConfig describes a sender and its transport.
type TransmitterConfig struct {
	// Stream must differ at each start, and Origin must not.
	Stream, Origin uint32
	Key            []byte
	// Lossy says that frames can be lost, and Heartbeats that silence must be told from failure.
	Lossy, Heartbeats bool
	// Heartbeat is the silence allowed, in seconds, or 0 to follow the readings' pace.
	Heartbeat float64
	// Delay is the rounds of readings for which the caller may hold a row.
	Delay int
	// Obey is given each δ that the receiver asks for, if Limits are open.
	Limits Limits
	Obey   func(channel int32, delta float64)
}

// Transmitter is the sending end of a link. Its caller tells it the time with
// Advance, often, and writes whatever Take returns.
type Transmitter struct {
	outbox
	config  TransmitterConfig
	encoder encoder
	cadence cadence
	epoch   epoch
	// flags are for the frame being filled, and urgent says that it should not wait.
	flags    byte
	urgent   bool
	sealedAt float64
	// heldAt is when the caller began to hold rows, and infinite while it holds none.
	heldAt  float64
	roundAt float64
	// granted is the sequence number of the last reply that set a δ.
	granted uint64
	tokens  float64
	ended   bool
	// closing counts the rounds of repeats since the end.
	closing uint64
}

// epoch is the time since the last key frame.
type epoch struct {
	begun, keyWanted bool
	sequence         uint64
	at               float64
	// keyBytes is the cost of its first row.
	rows, bytes, keyBytes int64
}

// NewTransmitter returns a transmitter that has sent nothing.
func NewTransmitter(c TransmitterConfig, now float64) *Transmitter {
	never := math.Inf(-1)
	t := &Transmitter{config: c, sealedAt: never, heldAt: math.Inf(1), tokens: blindBurst}
	t.outbox = outbox{lossy: c.Lossy, signed: c.Key != nil, now: now, saved: spareFrames, heardAt: never, owedSince: never}
	t.cadence = cadence{given: c.Heartbeat, delay: c.Delay, promised: heartbeat}
	t.encoder.full = t.seal
	return t
}

// Round tells of a round of readings as it is taken, whether or not its rows are
// held. A time of NaN is the present.
func (t *Transmitter) Round(at float64) {
	if math.IsNaN(at) {
		at = t.now
	}
	t.cadence.pace.note(at)
	t.roundAt = t.now
}

// Hold says that the caller has begun to hold rows. It must begin them by WaitEnds.
func (t *Transmitter) Hold() { t.heldAt = min(t.heldAt, t.now) }

// WaitEnds returns the time at which held rows of a source that has stalled have
// waited as long as their delay usually takes, or at which a heartbeat that the
// user set would go without them.
func (t *Transmitter) WaitEnds() float64 {
	if t.traffic.Samples == 0 {
		return t.heldAt + shortestWait // A receiver cannot wait for a sender that it has not heard of.
	}
	// While rounds come, their count ends the wait, with a row that is fresh.
	end := max(t.heldAt+t.cadence.wait(), t.roundAt+max(shortestWait, 2*t.cadence.pace.Seconds))
	if t.cadence.given > 0 && !math.IsInf(end, 1) {
		return min(end, t.sealedAt+t.cadence.given)
	}
	return end
}

// BeginRow starts a row of at most MaxChannels different channels, and Sample
// must then be called for each. If it returns true the row begins a key frame,
// and every filter must be restarted first.
func (t *Transmitter) BeginRow(row sample.Row, ids []int32, channels []sample.Channel, base sample.Timebase) (restart bool) {
	if t.epoch.rows == 1 {
		t.epoch.keyBytes = t.epoch.bytes + int64(len(t.encoder.body))
	}
	if restart = t.isKeyDue() || t.encoder.isExhausted(row.Time, len(ids)); restart {
		if t.encoder.samples > 0 {
			t.encoder.flush()
		}
		t.flags, t.epoch = flagKey, epoch{begun: true, sequence: t.next, at: t.now}
		if t.encoder.key(t.config.Origin, base, row.Time); t.config.Limits.Open {
			t.encoder.record(opLimits, t.config.Limits.operands())
		}
	}
	// A frame goes with the last reading before it is due: the radio wakes once,
	// and the receiver can time the sender's clock by the newest row.
	t.urgent = t.urgent || t.now-t.sealedAt+t.cadence.pace.Seconds > 1.01*t.cadence.quiet()
	t.epoch.rows++
	t.saved++
	t.heldAt = math.Inf(1)
	t.encoder.beginRow(row, ids, channels)
	return restart
}

// isKeyDue weighs what a loss would cost against the filters' learning, which a key frame undoes.
func (t *Transmitter) isKeyDue() bool {
	e := &t.epoch
	switch {
	case !e.begun || e.keyWanted:
		return true
	case t.config.Heartbeats && t.flags&flagKey == 0 && t.cadence.isStale(e.rows):
		return true
	case t.isHeard() || t.discards:
		return false
	case t.config.Lossy:
		return t.next-e.sequence >= 16 && e.rows >= 16 || t.now-e.at >= 60
	}
	return e.bytes >= max(8<<10, 20*e.keyBytes) || e.rows >= 1024 && t.now-e.at >= 60
}

// Sample adds the row's next sample: its update, or nothing if it is suppressed.
func (t *Transmitter) Sample(update []byte) {
	t.encoder.sample(update)
	if t.traffic.Samples++; len(update) > 0 {
		t.traffic.Updates++
		t.urgent = true
	}
}

func (t *Transmitter) seal(body []byte) {
	if t.config.Lossy {
		t.flags |= flagRepairs
	}
	if t.flags&flagKey != 0 && t.config.Heartbeats {
		body[promiseAt] = t.cadence.renew() // By now more may be known of the pace.
	}
	slow := t.now-t.sealedAt >= slowFrames
	for slow && t.config.Heartbeats && len(body) < leastReply {
		body = append(body, opRun<<1|1) // A receiver answers with no more bytes than it has had.
	}
	sealed := frame{t.flags, t.config.Stream, t.next, uint32(int64(t.now)), body, t.config.Limits.Open}.seal(t.config.Key)
	if t.send(sealed, false); t.config.Lossy {
		t.history[t.next%historyFrames] = sentFrame{bytes: sealed, sealedAt: t.now, sentAt: t.now}
		t.repeat(t.next, slow)
	}
	t.next++
	t.tokens = max(t.tokens-1, -blindRate)
	t.epoch.bytes += int64(len(sealed))
	t.flags, t.urgent, t.sealedAt = 0, false, t.now
}

// Advance sets the time, between rows, and sends what has fallen due.
func (t *Transmitter) Advance(now float64) {
	t.tokens = min(blindBurst, t.tokens+max(0, now-t.now)*blindRate)
	t.now = now
	if now >= t.frameDue() {
		t.encoder.flush()
	}
	t.chase()
}

// frameDue returns when the next frame goes, unless rows come first.
func (t *Transmitter) frameDue() float64 {
	switch {
	case !t.epoch.begun || t.ended:
	case t.urgent:
		return t.sealedAt + updateDelay
	case t.encoder.samples > 0 && math.IsInf(t.heldAt, 1):
		return t.sealedAt + t.cadence.quiet()
	case t.config.Heartbeats && (t.saved > 0 || t.cadence.given > 0):
		return t.sealedAt + cmp.Or(t.cadence.given, t.cadence.promised)
	}
	return math.Inf(1)
}

// End sends the last frame. The caller should go on until Done.
func (t *Transmitter) End() {
	if t.epoch.begun && !t.ended {
		t.flags |= flagEnd
		t.encoder.flush()
	}
	t.ended, t.progressAt = true, t.now
}
