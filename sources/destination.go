package sources

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
)

// A wire is one connection to a destination.
type wire interface {
	// write sends a frame. Calls do not overlap.
	write(frame []byte) error
	// listen passes on replies until the connection fails or ctx is done.
	listen(ctx context.Context, replied func([]byte)) error
	// interrupt ends a write that is blocked.
	interrupt()
	// close delivers what it can. It is never called during write or listen.
	close() error
}

// route says how to reach a destination and what to expect of it.
type route struct {
	connect func(context.Context) (wire, error)
	twoWay  bool
	lossy   bool
	remote  bool // it may be down at first
	once    bool // a fault is final
	// kept, unless it is nil, takes the frames that are written while it is down.
	kept *unstored
}

// Destination is a place to send frames to. Its methods are safe for
// concurrent use.
type Destination struct {
	route   route
	health  *health
	replies chan []byte
	stop    context.CancelFunc
	stopped chan struct{}
	closed  error // set before the state is Ended

	mu   sync.Mutex
	wire wire // nil while down
	fail context.CancelCauseFunc
}

// Dial opens a path, "-" for standard output, or a URL with the scheme udp,
// tcp, mqtt, mqtts, nats or natss. It waits for a FIFO to have a reader. ctx
// bounds the dialling only, so that last frames can be sent after it is done.
func Dial(ctx context.Context, address string, o Options) (*Destination, error) {
	at, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	h := newHealth(at.shown)
	r, err := routeTo(at, o, h)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", at.shown, err)
	}
	first, err := r.connect(ctx)
	if errors.Is(err, errNotSerial) {
		r = fileRoute(at.path, true)
		first, err = r.connect(ctx)
	}
	d := &Destination{route: r, health: h, stopped: make(chan struct{})}
	switch {
	case err == nil:
		d.health.enter(Reading)
	case r.remote && o.Follow && ctx.Err() == nil && !isHopeless(err):
		first = nil
		d.health.retrying(err)
	default:
		return nil, fmt.Errorf("%s: %w", at.shown, err)
	}
	if r.twoWay {
		d.replies = make(chan []byte, outboxReplies)
	}
	ctx, d.stop = context.WithCancel(context.WithoutCancel(ctx))
	session := d.attach(ctx, first)
	go d.maintain(ctx, session, first)
	return d, nil
}

func routeTo(at address, o Options, h *health) (route, error) {
	switch at.kind {
	case File:
		return fileRoute(at.path, o.Overwrite), nil
	case Pipe:
		return pipeRoute(at.path), nil
	case Serial:
		if o.Framing.fewerBits > 0 {
			return route{}, errors.New("frames need 8 data bits; put ,framing=8N1 after the destination")
		}
		return serialRoute(at.path, o), nil
	case UDP, TCP:
		return socketRoute(at), nil
	case MQTT, NATS:
		return brokerRoute(at.broker, h)
	}
	return route{}, errors.New("cannot send by listening; listen at the monitor, and use tcp:// here")
}

// attach puts a wire to use, until the context returned is done.
func (d *Destination) attach(ctx context.Context, w wire) context.Context {
	d.mu.Lock()
	defer d.mu.Unlock()
	if w != nil {
		d.wire = w
		ctx, d.fail = context.WithCancelCause(ctx)
	}
	return ctx
}

func (d *Destination) maintain(ctx, session context.Context, w wire) {
	defer close(d.stopped)
	_ = keepTrying(ctx, d.health, func() (err error) {
		if w == nil {
			next, err := d.route.connect(ctx)
			if err != nil {
				return errors.New(err.Error()) // No fault is hopeless: Write has nobody to tell.
			}
			w, session = next, d.attach(ctx, next)
			d.health.enter(Reading)
		}
		d.fail(w.listen(session, d.replied))
		if err := d.detach(w); ctx.Err() != nil {
			d.closed = err
		}
		w = nil
		if refusal := context.Cause(session); errors.Is(refusal, errForbidden) {
			d.closed = refusal
			d.health.warnForGood(refusal.Error())
			return nil
		}
		return context.Cause(session)
	})
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.route.kept != nil {
		d.route.kept.giveUp()
	}
	d.health.update(func(s *Status) { s.State = Ended })
	if d.replies != nil {
		close(d.replies)
	}
}

func (d *Destination) detach(w wire) error {
	idle := make(chan struct{})
	go func() {
		defer close(idle)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.wire = nil
	}()
	interruptUntil(idle, w.interrupt)
	return w.close()
}

func (d *Destination) replied(data []byte) {
	select {
	case d.replies <- bytes.Clone(data):
	default: // Nobody is reading them.
	}
}

// Write sends one frame, and waits while the other end is slow. While the link
// is down, frames are dropped and counted in Status; only a file, standard
// output, a closed Destination or a broker that forbids the topic gives an error.
//
// Frames for a JetStream stream are kept instead, up to 16 MiB, until it has
// stored them. So it may store one twice.
func (d *Destination) Write(frame []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	err := errNotConnected
	if d.wire != nil {
		err = cause(d.wire.write(frame))
	}
	if err == nil {
		return len(frame), nil
	}
	switch status := d.Status(); {
	case status.State == Ended && errors.Is(d.closed, errForbidden):
		return 0, fmt.Errorf("%s: %w", status.Address, d.closed)
	case status.State == Ended:
		return 0, fmt.Errorf("%s: %w", status.Address, fs.ErrClosed)
	case d.route.once:
		return 0, fmt.Errorf("%s: %w", status.Address, err)
	case d.wire != nil:
		d.wire = nil
		d.fail(err)
	}
	if d.route.kept != nil {
		d.route.kept.add(frame)
	} else {
		d.health.drop(1)
	}
	return len(frame), nil
}

// Replies gives what the other end sends back, and is closed by Close. It is
// nil for a one-way destination.
func (d *Destination) Replies() <-chan []byte { return d.replies }

// Lossy reports whether frames can go missing while the link seems to be up.
func (d *Destination) Lossy() bool { return d.route.lossy }

// Status reports how the link is doing. It is Reading while it is up.
func (d *Destination) Status() Status { return d.health.status() }

// Close delivers what it can and releases the destination.
func (d *Destination) Close() error {
	d.stop()
	<-d.stopped
	if d.closed != nil && !errors.Is(d.closed, os.ErrClosed) {
		return fmt.Errorf("%s: %w", d.Status().Address, cause(d.closed))
	}
	return nil
}
