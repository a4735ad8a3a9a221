package alert

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// Outlets is a log and the other outlets of one service. The service's own
// lines queue in the log too, so nothing waits for a log that is blocked.
type Outlets struct {
	log    *Outlet
	others []*Outlet
}

// NewOutlets starts with a log, which gets each event's text after the host's time.
func NewOutlets(log func(string) error) *Outlets {
	deliver := func(_ context.Context, e view.Event) error {
		// A service may outlive the terminal or the pipe that started it, and that is no loss.
		if err := log(e.Text); !errors.Is(err, syscall.EIO) && !errors.Is(err, syscall.EPIPE) {
			return err
		}
		return nil
	}
	return &Outlets{log: newOutlet("the log", recordPolicy(), deliver, func() {})}
}

// Add must come before any Send.
func (s *Outlets) Add(o *Outlet) { s.others = append(s.others, o) }

// Send queues an event everywhere.
func (s *Outlets) Send(e view.Event) {
	for _, o := range s.others {
		o.Send(e)
	}
	// An event may be dated well before it is noticed.
	switch at := string(e.Clock.AppendTime(nil, e.At)); {
	case e.Source != "" || e.Clock == sample.Calendar && time.Since(e.Time).Abs() < time.Second:
	case e.Clock == sample.Calendar:
		e.Text += " (at " + at + ")"
	default:
		e.Text += fmt.Sprintf(" (at tick %d)", e.Tick)
	}
	s.write(e)
}

// write stamps a line as it is queued, since the log may be blocked.
func (s *Outlets) write(e view.Event) {
	e.Text = time.Now().UTC().Format(time.RFC3339) + " " + e.Text
	s.log.Send(e)
}

// Say queues a line for the log.
func (s *Outlets) Say(line string) { s.write(view.Event{Kind: notice, Text: line}) }

// Warn queues a warning for the log.
func (s *Outlets) Warn(line string) { s.Say("warning: " + line) }

// Warnings has a line for each outlet that has lost events.
func (s *Outlets) Warnings() (warnings []string) {
	for _, o := range append(slices.Clip(s.others), s.log) {
		if losses := o.Losses(); losses.Events > 0 {
			warnings = append(warnings, losses.String())
		}
	}
	return warnings
}

// Close gives the outlets some time to finish, and the log a little more to tell what they lost.
func (s *Outlets) Close(grace time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	var closing sync.WaitGroup
	for _, o := range s.others {
		closing.Go(func() { o.Close(ctx) })
	}
	closing.Wait()
	for _, warning := range s.Warnings() {
		s.Warn("in all, " + warning)
	}
	ctx, cancel = context.WithTimeout(context.Background(), grace/4)
	defer cancel()
	s.log.Close(ctx)
}

// Annotate returns m with the outlets' losses among its warnings. The log may be
// on the disk that is full, so reports, screens and metrics must tell of them too.
func (s *Outlets) Annotate(m view.Monitor) view.Monitor { return &annotated{Monitor: m, outlets: s} }

type annotated struct {
	view.Monitor
	outlets *Outlets

	mu            sync.Mutex
	plain, latest *view.Snapshot
}

func (a *annotated) Snapshot() *view.Snapshot {
	a.mu.Lock()
	defer a.mu.Unlock()
	plain := a.Monitor.Snapshot()
	warnings := slices.Concat(plain.Warnings, a.outlets.Warnings())
	if plain != a.plain || !slices.Equal(warnings, a.latest.Warnings) {
		a.plain, a.latest = plain, new(*plain)
		a.latest.Warnings = warnings
	}
	return a.latest
}
