package remote

import (
	"context"
	"encoding/gob"
	"errors"
	"math"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/internal/view/viewtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type still struct{ snapshot *view.Snapshot }

func (s still) Snapshot() *view.Snapshot { return s.snapshot }

func (still) Pair(first, second int) (finding.Detail, error) {
	return finding.Detail{Finding: finding.Finding{Leader: first, Follower: second, R: math.NaN()}}, nil
}

func (still) Alternatives(int) ([]view.Alternative, error) { return nil, nil }

func (still) Channel(int) (view.ChannelDetail, error) {
	return view.ChannelDetail{Readings: make([]float64, 1<<20)}, nil
}

func (still) Plot(r view.PlotRequest) ([]view.Plotted, error) {
	return make([]view.Plotted, len(r.Lines)), nil
}

func (still) Do(c view.Command) error { return errors.New("cannot " + string(c.Action)) }

// socketPath is short, as t.TempDir on some systems is not.
func socketPath(t *testing.T) string {
	folder, err := os.MkdirTemp("", "lt")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	return filepath.Join(folder, "s.sock")
}

func serve(t *testing.T, path string, ticks int64) (stop func()) {
	server, err := Listen(path)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		server.Serve(ctx, still{&view.Snapshot{Ticks: ticks}})
		server.Close()
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return stop
}

func await(t *testing.T, what string, holds func() bool) {
	for tries := 0; !holds(); tries++ {
		if time.Sleep(10 * time.Millisecond); tries > 2000 {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestAViewerSurvivesARestart(t *testing.T) {
	path := socketPath(t)
	stop := serve(t, path, 1)
	client, err := Dial(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if err := client.Do(view.Command{Action: view.Pause}); err == nil || err.Error() != "cannot pause" {
		t.Errorf("the server's error came as %v", err)
	}
	if lines, err := client.Plot(view.PlotRequest{Lines: make([]view.PlotLine, 3)}); err != nil || len(lines) != 3 {
		t.Errorf("a plot of three lines came as %v, %v", lines, err)
	}
	stop()
	await(t, "the loss to show", func() bool { return client.Snapshot().Offline != "" && client.Snapshot().Ticks == 1 })
	serve(t, path, 2)
	await(t, "the new server", func() bool { return client.Snapshot().Offline == "" && client.Snapshot().Ticks == 2 })
	if detail, err := client.Pair(3, 4); err != nil || detail.Finding.Follower != 4 || !math.IsNaN(detail.Finding.R) {
		t.Errorf("the first question after the restart gave %+v, %v", detail, err)
	}
}

// answering serves one viewer's connections with a function.
func answering(t *testing.T, answer func(net.Conn)) *Client {
	path := socketPath(t)
	listener, err := net.Listen("unix", path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	for range 2 { // for polls and for questions
		go func() {
			if conn, err := listener.Accept(); err == nil {
				defer conn.Close()
				answer(conn)
			}
		}()
	}
	client, err := Dial(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func TestFindingsAndFitsCrossWhole(t *testing.T) {
	monitor := viewtest.New(viewtest.Plant())
	client := answering(t, func(conn net.Conn) { converse(conn, monitor) })
	if got, want := client.Snapshot().Pairs, monitor.Snapshot().Pairs; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	want, _ := monitor.Pair(0, 1)
	if got, err := client.Pair(0, 1); err != nil || got.Overlay == nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the detail changed on its way: %v", err)
	}
}

func TestAMissingPValueIsNotZero(t *testing.T) {
	client := answering(t, func(conn net.Conn) {
		in, out := gob.NewDecoder(conn), gob.NewEncoder(conn)
		for err := shakeHands(conn); err == nil && in.Decode(new(request)) == nil; {
			err = out.Encode(response{Snapshot: &view.Snapshot{Pairs: []finding.Finding{{Lag: 3}}}})
		}
	})
	if p := client.Snapshot().Pairs[0].PValue; !math.IsNaN(p) {
		t.Errorf("got %v", p)
	}
}

func TestAStalledViewerHoldsUpNobody(t *testing.T) {
	path := socketPath(t)
	serve(t, path, 7)
	stalled := line{ctx: t.Context(), path: path}
	if err := errors.Join(stalled.connect(), stalled.send(request{Question: askChannel})); err != nil {
		t.Fatal(err)
	}
	client, err := Dial(t.Context(), path)
	if err != nil || client.Snapshot().Ticks != 7 {
		t.Fatalf("the second viewer: %v", err)
	}
	client.Close()
}

func TestOnlyAStaleSocketIsReplaced(t *testing.T) {
	path := socketPath(t)
	foreign, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Listen(path); err == nil || !strings.Contains(err.Error(), "served already") {
		t.Errorf("a live socket: %v", err)
	}
	foreign.SetUnlinkOnClose(false)
	foreign.Close()
	stop := serve(t, path, 1)
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		t.Errorf("the socket is open to others: %v, %v", info, err)
	}
	stop()
	if err := os.WriteFile(path, []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Listen(path); err == nil || !strings.Contains(err.Error(), "not a socket") {
		t.Errorf("an ordinary file: %v", err)
	}
}

func TestEverySocketIsAFileWithPermissions(t *testing.T) {
	t.Chdir(filepath.Dir(socketPath(t)))
	serve(t, "@lagtop-test", 1)
	client, err := Dial(t.Context(), "@lagtop-test")
	if err != nil {
		t.Fatal(err)
	}
	client.Close()
	if info, err := os.Stat("@lagtop-test"); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		t.Errorf("the socket is open to others: %v, %v", info, err)
	}
}

func TestAnotherVersionIsNamed(t *testing.T) {
	path := socketPath(t)
	listener, err := net.Listen("unix", path)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = conn.Read(make([]byte, 16))
			_, _ = conn.Write([]byte(greeting + "\x09"))
		}
	}()
	if _, err := Dial(t.Context(), path); err == nil || !strings.Contains(err.Error(), "protocol 9") {
		t.Errorf("got %v", err)
	}
}
