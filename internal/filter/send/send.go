// Package send is the sensor's end of a DKF link: it filters samples and writes
// the updates to a destination.
package send

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/lagtop/lagtop/internal/filter/bank"
	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

// Config sets up a Sender.
type Config struct {
	Filter bank.Config
	// Key, unless it is nil, signs the frames.
	Key []byte
	// Limits are the values of δ that the receiver may ask for.
	Limits link.Limits
}

// Destination is where frames go. The Sender does not close it.
type Destination interface {
	// Write sends one datagram.
	Write(frame []byte) (int, error)
	// Replies is nil for a one-way destination.
	Replies() <-chan []byte
	Lossy() bool
}

// Sender is safe for concurrent use.
type Sender struct {
	config Config
	dest   Destination
	stop   func()

	// mu guards the rest, and changed wakes those who wait for the link.
	mu          sync.Mutex
	changed     *sync.Cond
	bank        *bank.Bank
	line        *bank.Line
	transmitter *link.Transmitter
	// obeyed counts the changes of δ that the receiver has made.
	obeyed   int64
	clock    sample.HostClock
	channels []sample.Channel
	err      error
}

// New starts a sender, which must be closed.
func New(c Config, dest Destination) (*Sender, error) {
	if err := c.Filter.Validate(); err != nil {
		return nil, err
	}
	s := &Sender{config: c, dest: dest}
	s.changed = sync.NewCond(&s.mu)
	s.bank = bank.NewSending(c.Filter)
	s.transmitter = link.NewTransmitter(link.TransmitterConfig{
		Stream: rand.Uint32(), Origin: origin(), Key: c.Key, Limits: c.Limits, Obey: s.obey,
		Lossy: dest.Lossy(), Heartbeats: dest.Lossy() || dest.Replies() != nil || c.Filter.Heartbeat > 0,
		Heartbeat: c.Filter.Heartbeat, Delay: c.Filter.Delay,
	}, s.now())
	s.line = bank.NewLine(s.bank, s.transmitter)
	quit, done := make(chan struct{}), make(chan struct{})
	s.stop = sync.OnceFunc(func() { close(quit); <-done })
	go func() {
		defer close(done)
		s.attend(quit)
	}()
	return s, nil
}

func (s *Sender) now() float64 { return sample.UnixSeconds(s.clock.Steady(time.Now())) }

// origin is the same whenever one command is run in one place, which lets a
// receiver tell a restart from a second sender.
func origin() uint32 {
	host, _ := os.Hostname()
	folder, _ := os.Getwd()
	return crc32.ChecksumIEEE(fmt.Append(nil, host, folder, os.Args))
}

func (s *Sender) obey(channel int32, delta float64) {
	if before := s.bank.Summary(int(channel)).Delta; s.bank.SetDelta(int(channel), delta) == nil && delta != before {
		s.obeyed++
	}
}

// attend sends heartbeats, repairs and rows that have waited long enough, whether
// or not samples come.
func (s *Sender) attend(quit <-chan struct{}) {
	ticker := time.NewTicker(25 * time.Millisecond)
	defer ticker.Stop()
	replies := s.dest.Replies()
	var unread []byte
	for {
		select {
		case <-quit:
			return
		case <-ticker.C:
		case data, open := <-replies:
			if unread = append(unread, data...); !open {
				replies = nil
			}
		}
		s.mu.Lock()
		s.line.Advance(s.now())
		unread = append(unread[:0], s.transmitter.Reply(unread)...)
		s.flush()
		s.mu.Unlock()
		s.changed.Broadcast()
	}
}

func (s *Sender) flush() {
	for _, datagram := range s.transmitter.Take() {
		if s.err == nil {
			_, s.err = s.dest.Write(datagram)
		}
	}
}

// Add sends a batch. It waits while a lossy link's receiver is behind.
func (s *Sender) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	if len(channels) > link.MaxChannels {
		return fmt.Errorf("a link carries at most %d channels, and there are %d: choose some with --only", link.MaxChannels, len(channels))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.channels = append(s.channels, channels[min(len(s.channels), len(channels)):]...)
	s.line.Admit(channels, base)
	for i := 0; i < len(b.Rows) && s.err == nil; i++ {
		s.await(s.transmitter.Ready)
		s.line.Write(b, i, b.Rows[i].Arrival)
		s.flush()
	}
	if s.config.Filter.Delay > 0 { // A receiver times a whole wait's rows by when they come.
		s.line.Advance(s.now())
		s.flush()
	}
	return s.err
}

func (s *Sender) await(condition func() bool) {
	for s.err == nil && !condition() {
		s.changed.Wait()
	}
}

// Close sends what is left and waits briefly for requests to repair it.
func (s *Sender) Close() error {
	defer s.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.line.Release()
	s.transmitter.End()
	s.flush()
	s.await(s.transmitter.Done)
	return s.err
}

// Summary says in one line what has been sent and saved.
func (s *Sender) Summary() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var samples, sent, deadband int64
	for channel := range s.channels {
		figures := s.bank.Summary(channel)
		samples, sent, deadband = samples+figures.Samples, sent+figures.Sent, deadband+figures.DeadbandSent
	}
	if samples == 0 {
		return "there were no samples to send"
	}
	traffic := s.transmitter.Traffic()
	summary := fmt.Sprintf("sent %s (a deadband: %d) in %s", text.Count(sent, "update"), deadband,
		link.Savings(traffic.Packets, traffic.Bytes, s.line.Rows(), samples))
	if s.obeyed > 0 {
		summary += "; the receiver made " + text.Count(s.obeyed, "change") + " of δ"
	}
	return summary
}

// Warnings returns what the user should know, once the sender is closed.
func (s *Sender) Warnings() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	warnings := s.bank.Warnings()
	for _, name := range s.config.Filter.Unmatched(s.channels) {
		warnings = append(warnings, fmt.Sprintf("--delta or --group names %q, but there is no such channel", name))
	}
	if s.config.Filter.Smooth > 0 {
		warnings = append(warnings, "with --smooth, the receiver's values are within δ of the smoothed signal, not of the samples")
	}
	if slices.ContainsFunc(s.channels, func(c sample.Channel) bool { return c.Received }) {
		warnings = append(warnings, "some channels came over a link already: its δ and this one add up")
	}
	if t := s.transmitter; s.dest.Lossy() && s.dest.Replies() != nil && t.Unconfirmed() > 0 {
		if t.WasHeard() {
			warnings = append(warnings, "the receiver did not confirm the last "+text.Count(int64(t.Unconfirmed()), "frame"))
		} else {
			warnings = append(warnings, "no receiver answered: unless the link is one-way, check that it runs and has the same --key-file")
		}
	}
	return warnings
}
