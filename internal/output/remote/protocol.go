// Package remote carries a view.Monitor over a Unix socket. Viewers pull, one
// request at a time, so the server never queues anything for a slow one.
// Messages are gob, because gaps are NaN, which JSON refuses.
package remote

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
)

const (
	greeting = "lagtop"
	// protocolVersion changes only when gob's own tolerance of added fields
	// is not enough.
	protocolVersion = 1
	patience        = 30 * time.Second
)

type question uint8

const (
	askSnapshot question = iota
	askPair
	askChannel
	askDo
	askPlot
	askAlternatives
)

type request struct {
	Question      question
	First, Second int
	Command       view.Command
	Plot          view.PlotRequest
}

type response struct {
	// Snapshot is nil when this connection has had the latest already.
	Snapshot *view.Snapshot
	Pair     finding.Detail
	Channel  view.ChannelDetail
	Plot     []view.Plotted
	Error    string

	Alternatives []view.Alternative
	// HasPValues is false from a server whose findings have none, which gob makes 0.
	HasPValues bool
}

func (r *response) forgetPValues() {
	if r.Pair.Finding.PValue = math.NaN(); r.Snapshot != nil {
		for i := range r.Snapshot.Pairs {
			r.Snapshot.Pairs[i].PValue = math.NaN()
		}
	}
}

// shakeHands is the same on both sides: each says who it is, then listens.
func shakeHands(conn net.Conn) error {
	if err := conn.SetDeadline(time.Now().Add(5 * time.Second)); err != nil {
		return err
	}
	if _, err := conn.Write(append([]byte(greeting), protocolVersion)); err != nil {
		return err
	}
	heard := make([]byte, len(greeting)+1)
	if _, err := io.ReadFull(conn, heard); err != nil || string(heard[:len(greeting)]) != greeting {
		return errors.New("the other end does not answer as lagtop does")
	}
	if theirs := heard[len(greeting)]; theirs != protocolVersion {
		return fmt.Errorf("the other end speaks protocol %d and this lagtop speaks %d; use one version for both", theirs, protocolVersion)
	}
	return nil
}

// onDisk keeps a name that starts with @ from meaning one of Linux's abstract
// sockets, which have no permissions: any user could open it.
func onDisk(path string) string {
	if strings.HasPrefix(path, "@") {
		return "./" + path
	}
	return path
}

// DefaultPath is the same for a service, a login and a bare ssh command, which
// XDG_RUNTIME_DIR is not. The host's name keeps shared home folders apart.
func DefaultPath() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no default socket path (%w); give one with --socket", err)
	}
	host, err := os.Hostname()
	if err != nil {
		host = "localhost"
	}
	return filepath.Join(home, ".local", "state", "lagtop", fmt.Sprintf("%.24s.sock", host)), nil
}
