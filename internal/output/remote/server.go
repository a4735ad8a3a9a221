package remote

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/lagtop/lagtop/internal/view"
)

const longestPath = 103 // what a socket address holds on macOS; Linux takes 107

// Server is a listening socket that only its owner can open.
type Server struct {
	listener net.Listener
	lock     *flock.Flock
}

// Files lists what serving on path may make or remove.
func Files(path string) []string { return []string{path, lockOf(path)} }

func lockOf(path string) string { return path + ".lock" }

// Listen clears a stale socket, but never takes over a live one and never
// removes anything that is not a socket.
func Listen(path string) (*Server, error) {
	if path = onDisk(path); len(path) > longestPath {
		return nil, fmt.Errorf("%s is too long for a socket, at most %d bytes; give --socket a shorter path", path, longestPath)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// The lock decides between two servers that start together.
	lock := flock.New(lockOf(path))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked || answers(path) {
		lock.Close()
		return nil, fmt.Errorf("%s is being served already; `lagtop attach` shows it, or give --socket another path", path)
	}
	listener, err := replaceStale(path)
	if err != nil {
		lock.Close()
		return nil, err
	}
	return &Server{listener: listener, lock: lock}, nil
}

func answers(path string) bool {
	conn, err := net.DialTimeout("unix", path, time.Second)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

func replaceStale(path string) (net.Listener, error) {
	if info, err := os.Lstat(path); err == nil {
		if info.Mode()&fs.ModeSocket == 0 {
			return nil, fmt.Errorf("%s exists and is not a socket; give --socket another path", path)
		}
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return listenPrivately(path)
}

// Serve answers viewers until ctx ends.
func (s *Server) Serve(ctx context.Context, monitor view.Monitor) {
	defer context.AfterFunc(ctx, func() { s.listener.Close() })()
	var viewers sync.WaitGroup
	defer viewers.Wait()
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(100 * time.Millisecond) // Out of descriptors, most likely: that passes.
			continue
		}
		viewers.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(ctx, func() { conn.Close() })()
			converse(conn, monitor)
		})
	}
}

// Close removes the socket.
func (s *Server) Close() error {
	s.listener.Close()
	return s.lock.Close()
}

func converse(conn net.Conn, monitor view.Monitor) {
	if shakeHands(conn) != nil {
		return
	}
	in, out := gob.NewDecoder(conn), gob.NewEncoder(conn)
	var sent *view.Snapshot
	for {
		var asked request
		if conn.SetReadDeadline(time.Time{}) != nil || in.Decode(&asked) != nil {
			return
		}
		reply := response{HasPValues: true}
		var err error
		switch asked.Question {
		case askSnapshot:
			if latest := monitor.Snapshot(); latest != sent {
				reply.Snapshot, sent = latest, latest
			}
		case askPair:
			reply.Pair, err = monitor.Pair(asked.First, asked.Second)
		case askChannel:
			reply.Channel, err = monitor.Channel(asked.First)
		case askAlternatives:
			reply.Alternatives, err = monitor.Alternatives(asked.First)
		case askPlot:
			reply.Plot, err = monitor.Plot(asked.Plot)
		case askDo:
			err = monitor.Do(asked.Command)
		default:
			err = errors.New("the server is an older lagtop, which cannot do that")
		}
		if err != nil {
			reply.Error = err.Error()
		}
		if conn.SetWriteDeadline(time.Now().Add(patience)) != nil || out.Encode(&reply) != nil {
			return
		}
	}
}
