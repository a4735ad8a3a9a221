package sources

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// State says what a source or a destination is doing.
type State string

// A file is Reading until it has caught up, then Following. Any other
// transport is Reading while it is up.
const (
	Opening   State = "opening"
	Reading   State = "reading"
	Following State = "following"
	Retrying  State = "retrying"
	Ended     State = "ended"
)

// Status is a copy of a source's or a destination's condition.
type Status struct {
	State State
	// Problem says why the state is Retrying. In any other state it is a
	// warning, such as that a gzip file was cut short.
	Problem string
	// Address is the address as bound, without credentials.
	Address string
	// Size is the length of a file on disk, and Read how much of that has been
	// read. Both are 0 for other transports.
	Size, Read int64
	// Dropped counts the lines that were lost on this machine or, to a
	// destination, the frames. A datagram or message counts as one line if it
	// has no line end, holds link frames, or was lost unseen.
	Dropped int64
	// Unseen is the part of Dropped that stands for datagrams or messages whose
	// lines could not be counted, as when the kernel dropped them.
	Unseen int64
	// Writable says that Reply can work.
	Writable bool
	// Watermark is zero unless a JetStream stream is being read or awaited. Then
	// all that it stored before this time has been emitted. A resumed source
	// gives the Unix epoch until it knows better.
	Watermark time.Time

	// warnings has each one after a NUL; a slice would make == illegal.
	warnings string
}

// Warnings lists what has made the input less than whole, oldest first. Unlike
// Problem, which may repeat one, they stay when the trouble has passed.
func (s Status) Warnings() []string { return strings.Split(s.warnings, "\x00")[1:] }

const mostWarnings = 20

// health is the Status that a transport keeps up to date.
type health struct {
	mu      sync.Mutex
	now     Status
	warning string
}

func newHealth(address string) *health {
	return &health{now: Status{State: Opening, Address: address}}
}

func (h *health) status() Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.now
}

func (h *health) update(change func(*Status)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change(&h.now)
}

// enter moves to a healthy state. A warning outlives that; a fault does not.
func (h *health) enter(state State) {
	h.update(func(s *Status) {
		if s.State == Retrying {
			s.Problem = h.warning
		}
		s.State = state
	})
}

func (h *health) retrying(err error) {
	h.update(func(s *Status) { s.State, s.Problem = Retrying, err.Error() })
}

func (h *health) warn(problem string) {
	h.update(func(s *Status) {
		if h.warning = problem; s.State != Retrying {
			s.Problem = problem
		}
	})
}

// remember adds a lasting warning, once.
func (h *health) remember(warning string) {
	h.update(func(s *Status) {
		if all := s.Warnings(); len(all) < mostWarnings && !slices.Contains(all, warning) {
			s.warnings += "\x00" + warning
		}
	})
}

// warnForGood makes a warning both the present problem and a lasting one.
func (h *health) warnForGood(warning string) {
	h.warn(warning)
	h.remember(warning)
}

// retract withdraws a lasting warning that has proved false.
func (h *health) retract(warning string) {
	h.update(func(s *Status) { s.warnings = strings.Replace(s.warnings, "\x00"+warning, "", 1) })
}

// reach moves the watermark on, and never back.
func (h *health) reach(watermark time.Time) {
	h.update(func(s *Status) {
		if watermark.After(s.Watermark) {
			s.Watermark = watermark
		}
	})
}

func (h *health) drop(lines int64) {
	h.update(func(s *Status) { s.Dropped += lines })
}

func (h *health) dropUnseen(messages int64, why string) {
	h.update(func(s *Status) { s.Dropped, s.Unseen = s.Dropped+messages, s.Unseen+messages })
	h.remember(why)
}

// cause strips the operation and the address from a system error, since our
// messages start with the address already.
func cause(err error) error {
	if e, ok := errors.AsType[*os.SyscallError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*net.OpError](err); ok && e.Op != "remote error" {
		return e.Err
	}
	return err
}
