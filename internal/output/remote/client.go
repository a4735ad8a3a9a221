package remote

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
)

const pollEvery = 250 * time.Millisecond

// Client is a view.Monitor behind a socket. It outlives the server's restarts.
type Client struct {
	// Snapshots and plots have their own lines, so that a slow question delays neither.
	polls, plots, questions line
	latest                  atomic.Pointer[view.Snapshot]
	stop                    context.CancelFunc
	done                    chan struct{}
}

// Dial connects and fetches the first snapshot.
func Dial(ctx context.Context, path string) (*Client, error) {
	ctx, stop := context.WithCancel(ctx)
	c := &Client{polls: line{ctx: ctx, path: path}, questions: line{ctx: ctx, path: path}, stop: stop, done: make(chan struct{})}
	c.plots = line{ctx: ctx, path: path}
	if err := c.poll(); err != nil {
		stop()
		return nil, err
	}
	go c.keepPolling(ctx)
	return c, nil
}

func (c *Client) poll() error {
	reply, err := c.polls.ask(request{Question: askSnapshot})
	if reply.Snapshot != nil {
		c.latest.Store(reply.Snapshot)
	}
	return err
}

func (c *Client) keepPolling(ctx context.Context) {
	defer close(c.done)
	for wait := pollEvery; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		began := time.Now()
		if err := c.poll(); err != nil && c.Snapshot().Offline != err.Error() {
			stale := *c.Snapshot()
			stale.Offline = err.Error()
			c.latest.Store(&stale)
		}
		// A huge snapshot is fetched less often, to spare the server.
		wait = min(max(pollEvery, 8*time.Since(began)), 3*time.Second)
	}
}

// Snapshot returns the last one heard.
func (c *Client) Snapshot() *view.Snapshot { return c.latest.Load() }

// Pair asks the server for a pair's detail.
func (c *Client) Pair(first, second int) (finding.Detail, error) {
	reply, err := c.questions.ask(request{Question: askPair, First: first, Second: second})
	return reply.Pair, err
}

// Channel asks the server for a channel's detail.
func (c *Client) Channel(channel int) (view.ChannelDetail, error) {
	reply, err := c.questions.ask(request{Question: askChannel, First: channel})
	return reply.Channel, err
}

// Alternatives asks the server for a trial of δ on a channel.
func (c *Client) Alternatives(channel int) ([]view.Alternative, error) {
	reply, err := c.questions.ask(request{Question: askAlternatives, First: channel})
	return reply.Alternatives, err
}

// Plot asks the server for columns to draw.
func (c *Client) Plot(r view.PlotRequest) ([]view.Plotted, error) {
	reply, err := c.plots.ask(request{Question: askPlot, Plot: r})
	return reply.Plot, err
}

// Do has the server carry out a command.
func (c *Client) Do(command view.Command) error {
	_, err := c.questions.ask(request{Question: askDo, Command: command})
	return err
}

// Close hangs up.
func (c *Client) Close() {
	c.stop()
	<-c.done
}

// line is a connection that is made again whenever it is needed.
type line struct {
	ctx  context.Context
	path string

	mu     sync.Mutex
	conn   net.Conn
	in     *gob.Decoder
	out    *gob.Encoder
	hangUp func()
}

func (l *line) ask(asked request) (response, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A failed write means that the server went before it heard anything, so
	// even a command is safe to send again.
	if l.conn == nil || l.send(asked) != nil {
		if err := l.connect(); err != nil {
			return response{}, err
		}
		if err := l.send(asked); err != nil {
			return response{}, l.lost()
		}
	}
	var reply response
	if l.in.Decode(&reply) != nil {
		return response{}, l.lost()
	}
	if !reply.HasPValues {
		reply.forgetPValues()
	}
	if reply.Error != "" {
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}

func (l *line) send(asked request) error {
	return errors.Join(l.conn.SetDeadline(time.Now().Add(patience)), l.out.Encode(&asked))
}

func (l *line) lost() error {
	l.hangUp()
	return fmt.Errorf("the server at %s has stopped answering", l.path)
}

func (l *line) connect() error {
	if l.conn != nil {
		l.hangUp()
	}
	conn, err := new(net.Dialer).DialContext(l.ctx, "unix", onDisk(l.path))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return fmt.Errorf("nothing is serving %s; start `lagtop serve`, or name its socket with --socket", l.path)
	} else if err != nil {
		return err
	}
	forget := context.AfterFunc(l.ctx, func() { conn.Close() })
	l.conn, l.in, l.out = conn, gob.NewDecoder(conn), gob.NewEncoder(conn)
	l.hangUp = func() {
		forget()
		conn.Close()
		l.conn = nil
	}
	if err := shakeHands(conn); err != nil {
		l.hangUp()
		return fmt.Errorf("%s: %w", l.path, err)
	}
	return nil
}
