package metrics

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

func TestScrape(t *testing.T) {
	s := &view.Snapshot{
		Timebase:  sample.Timebase{Seconds: 0.1},
		Sources:   []view.Source{{Name: "rig", State: view.Retrying, Dropped: 3, Link: "up", Traffic: link.Traffic{Packets: 5, Bytes: 90}}},
		Simulated: &link.Traffic{Packets: 7, Bytes: 130},
		Channels:  []view.Channel{{Name: "in\"let\n\xff", DKF: &view.Suppression{Samples: 4, Sent: 1}}},
	}
	for i := range maxPairs + 50 {
		s.Channels = append(s.Channels, view.Channel{Name: fmt.Sprint("c", i)})
		s.Pairs = append(s.Pairs, finding.Finding{Follower: i + 1, Lag: 42, Verdict: finding.Confirmed})
	}
	s.Pairs = append(s.Pairs, finding.Finding{Leader: 1, Follower: 2, Verdict: finding.Unconfirmed})
	s.Pairs[1].Response = &finding.Response{Gain: finding.Estimate{Value: -0.5}, DeadTime: finding.Estimate{Value: 80}, TimeConstant: finding.Estimate{Value: 600}}
	response := httptest.NewRecorder()
	handler(func() *view.Snapshot { return s }).ServeHTTP(response, httptest.NewRequest("GET", "/metrics", nil))
	body := response.Body.String()
	for _, want := range []string{
		`lagtop_lag_seconds{follower="c0",leader="in\"let\\n\\xff"} 4.2`, `lagtop_confirmed_pairs 250`,
		`lagtop_dkf_suppression_ratio{channel="in\"let\\n\\xff"} 0.75`,
		`lagtop_gain{follower="c1",leader="in\"let\\n\\xff"} -0.5`, `lagtop_dead_time_seconds{follower="c1",leader="in\"let\\n\\xff"} 8`,
		`lagtop_time_constant_ticks{follower="c1",leader="in\"let\\n\\xff"} 600`,
		`lagtop_source_up{source="rig"} 0`, `lagtop_source_dropped_total{source="rig"} 3`,
		`lagtop_dkf_packets_total{source="rig"} 5`, `lagtop_dkf_bytes_total{source="rig"} 90`,
		`lagtop_dkf_simulated_packets_total 7`, `lagtop_dkf_simulated_bytes_total 130`,
	} {
		if !strings.Contains(body, want+"\n") {
			t.Errorf("no line %s", want)
		}
	}
	if got := strings.Count(body, "lagtop_gain{"); got != 1 {
		t.Errorf("%d gains for one response", got)
	}
	if got := strings.Count(body, "lagtop_lag_seconds{"); got != maxPairs {
		t.Errorf("%d pairs, want %d", got, maxPairs)
	}
}

func TestLabelsAreSafeAndStayApart(t *testing.T) {
	names := []string{"a\x1b", "a\a", `a\x1b`, "a\xff", "a\xfe", "a\u009b", `\\host\°C`}
	want := []string{`a\x1b (2)`, `a\a`, `a\x1b`, `a\xff`, `a\xfe`, `a\u009b`, `\\host\°C`}
	if got := labels(names, func(name string) string { return name }); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNoHostMeansEachLoopback(t *testing.T) {
	want := []string{"127.0.0.1"}
	if trial, err := net.Listen("tcp", "[::1]:0"); err == nil {
		trial.Close()
		want = append(want, "::1")
	}
	for address, want := range map[string][]string{":0": want, "localhost:0": want, "127.0.0.1:0": want[:1]} {
		server, err := Listen(address)
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		var serving sync.WaitGroup
		serving.Go(func() { server.Serve(ctx, func() *view.Snapshot { return &view.Snapshot{Ticks: 7} }) })
		var hosts []string
		_, port, _ := net.SplitHostPort(server.listeners[0].Addr().String())
		for _, listener := range server.listeners {
			hosts = append(hosts, listener.Addr().(*net.TCPAddr).IP.String())
		}
		if !slices.Equal(hosts, want) {
			t.Fatalf("%s listens on %v", address, hosts)
		}
		for _, host := range hosts {
			response, err := http.Get("http://" + net.JoinHostPort(host, port) + "/metrics")
			if err != nil {
				t.Fatal(err)
			}
			if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), "lagtop_ticks_total 7\n") {
				t.Errorf("%s answers %.200s", host, body)
			}
			response.Body.Close()
		}
		stop()
		serving.Wait()
	}
}
