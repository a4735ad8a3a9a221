package tui

import (
	"errors"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/internal/view/viewtest"
)

func startRig(t *testing.T) *session { return start(t, viewtest.Rig(), 120, 40, Options{}) }

func rigWith(change func(*view.Snapshot)) *view.Snapshot {
	snap := viewtest.Rig()
	change(snap)
	return snap
}

func (s *session) sent(want ...view.Command) {
	s.t.Helper()
	if _, got := s.monitor.Asked(); !slices.Equal(got, want) {
		s.t.Fatalf("commands = %+v, want %+v", got, want)
	}
}

func TestSelectionFollowsTheBestUntilMoved(t *testing.T) {
	s := startRig(t)
	s.shows("heater leads outlet by 4.2 s   r")
	s.publish(rigWith(func(snap *view.Snapshot) { slices.Reverse(snap.Pairs) }))
	s.shows("room may lead outlet by 130 s")

	s.press("n")
	s.publish(viewtest.Rig())
	s.shows("flow leads pressure by 2.5 s", "pinned")
	s.publish(rigWith(func(snap *view.Snapshot) { snap.Pairs[3] = viewtest.Lag(5, 4, 3, 0.5) }))
	s.shows("pressure leads flow by 300 ms")
	s.publish(rigWith(func(snap *view.Snapshot) { snap.Pairs = snap.Pairs[:1] }))
	s.shows("no lag between flow and pressure")

	s.press("b")
	s.shows("heater leads outlet by 4.2 s   r", "best pair")
}

func TestSelectionOutlastsRenumbering(t *testing.T) {
	s := startRig(t)
	s.press("n n")
	s.publish(viewtest.Named())
	restarted := viewtest.Named("a", "b", "pressure", "pump")
	restarted.Pairs = []finding.Finding{viewtest.Lag(0, 1, 1, 1), viewtest.Lag(3, 2, 7, 0.5)}
	s.publish(restarted)
	s.shows("pump leads pressure by 700 ms")
}

func TestArrowsCrossTheMatrix(t *testing.T) {
	s := startRig(t)
	s.press("down") // over the diagonal
	s.shows("no lag between pump and outlet")
	s.press("right")
	s.shows("pump moves with flow")
	s.press("l l l l")
	s.shows("no lag between pump and room")
	s.press("end") // short of the diagonal
	s.shows("no lag between pressure and room")
}

func TestListIsTheDefaultWhenTheMatrixCannotFit(t *testing.T) {
	s := start(t, viewtest.Crowd(8), 120, 40, Options{})
	s.shows("row leads")
	s.resize(80, 24)
	s.shows("follower", "Suppression", "Correlation")
	s.press("v")
	s.shows("columns 1-7 of 8")
}

func TestFilter(t *testing.T) {
	s := start(t, viewtest.Crowd(64), 120, 40, Options{})
	s.press("/ OR_63 enter")
	s.shows("sensor_62 leads sensor_63", "1 of 63")
	s.press("/ q")
	s.shows("No channel's name contains")
	if s.quit {
		t.Error("q quit in the middle of typing")
	}
	s.press("esc")
	s.shows("1 of 2016")
}

func TestUnchangedSnapshotCostsNothing(t *testing.T) {
	s := startRig(t)
	for _, page := range []string{"1", "2", "3", "4"} {
		s.press(page)
		before, _ := s.monitor.Asked()
		s.model.frame = "not drawn again"
		s.poll(50)
		if after, _ := s.monitor.Asked(); after != before || s.model.View() != "not drawn again" {
			t.Errorf("page %s: %d requests while idle, and the frame %q", page, after-before, s.model.View())
		}
	}
	before, _ := s.monitor.Asked()
	s.publish(viewtest.Rig())
	if after, _ := s.monitor.Asked(); after != before {
		t.Error("curves were fetched for a page that shows none")
	}
}

func TestSnapshotsKeepWithinTheByteBudget(t *testing.T) {
	const seconds, frameBytes = 20, 9000
	s := startRig(t)
	frames := 0
	for range seconds * pollsPerSecond {
		snap := viewtest.Rig()
		if s.publish(snap); s.model.feed.snap.Snapshot == snap {
			frames++
			s.terminal.written += frameBytes
		}
	}
	if rate := frames * frameBytes / seconds; rate > bytesPerSecond+frameBytes/seconds || rate < bytesPerSecond*3/4 {
		t.Errorf("%d bytes a second, want just within %d", rate, bytesPerSecond)
	}
}

func TestFreeze(t *testing.T) {
	s := startRig(t)
	s.press("f")
	s.publish(rigWith(func(snap *view.Snapshot) { snap.Pairs[0].Lag = 50 }))
	s.shows("FROZEN", "→4.2s")
	s.press("f")
	s.poll(1)
	s.shows("heater leads outlet by 5 s")
}

func TestOfflineKeepsTheLastPictureAndAsksNothing(t *testing.T) {
	s := startRig(t)
	before, _ := s.monitor.Asked()
	s.publish(rigWith(func(snap *view.Snapshot) { snap.Offline = "connection refused" }))
	s.shows("OFFLINE", "connection refused", "◆ peak")
	s.press("n")
	s.shows("pump moves with flow", "while the monitor is away")
	if after, _ := s.monitor.Asked(); after != before {
		t.Error("an absent monitor was asked for curves")
	}
}

func TestFailedRequestIsShownAndTriedAgain(t *testing.T) {
	s := startRig(t)
	s.monitor.Fail(errors.New("timed out"))
	s.press("n")
	s.shows("timed out")
	s.monitor.Fail(nil)
	s.poll(retryPolls)
	s.shows("◆ peak")
}

func TestDeltaKeysAddUpBeforeTheSnapshotShowsThem(t *testing.T) {
	s := startRig(t)
	s.press("+ 3 down ++-") // the first zooms
	change := func(delta float64) view.Command { return view.Command{Action: view.SetDelta, Target: 1, Value: delta} }
	s.sent(change(0.5), change(1), change(0.5))
	s.shows("δ of pump is now 0.5")
}

func TestDeltaOfALinkIsTheSenders(t *testing.T) {
	s := start(t, rigWith(func(snap *view.Snapshot) { snap.Channels[0].DKF.Received, snap.Channels[0].DKF.Provisional = true, 12 }), 120, 40, Options{})
	s.press("3 +")
	s.sent()
	s.shows("The sender sets δ", "12 provisional")
}

func TestDeltaOfALinkIsAskedForWithinItsLimits(t *testing.T) {
	s := start(t, rigWith(func(snap *view.Snapshot) {
		filter := snap.Channels[0].DKF
		filter.Received, filter.Limits.Open, filter.Limits.Max, filter.Delta, filter.Asked, filter.IsAsked = true, true, 3, 0.5, 1, true
	}), 120, 40, Options{})
	s.press("3 ++")
	s.sent(view.Command{Action: view.SetDelta, Value: 2}, view.Command{Action: view.SetDelta, Value: 3})
	s.shows("asking 1", "the sender's limit", "from 0 to 3")
}

func TestResetAsksFirst(t *testing.T) {
	s := startRig(t)
	s.press("r n r enter")
	s.sent()
	s.press("r y")
	s.sent(view.Command{Action: view.Reset})
}

func TestSendLine(t *testing.T) {
	s := startRig(t)
	s.press("i set space q9 backspace 1 enter")
	s.sent(view.Command{Action: view.SendLine, Text: "set q1"})
	s.monitor.Fail(errors.New("the port is closed"))
	s.press("i x enter")
	s.shows("the port is closed")
	s.poll(noticePolls)
	s.shows("q quit")
}

func TestPasteIsNeverACommand(t *testing.T) {
	s := startRig(t)
	s.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("ryq"), Paste: true})
	if s.sent(); s.quit {
		t.Error("pasted text quit")
	}
}

func TestSave(t *testing.T) {
	snap := viewtest.Rig()
	s := start(t, snap, 80, 24, Options{Save: func(got *view.Snapshot) (string, error) {
		if got != snap {
			t.Error("saved another snapshot than the one shown")
		}
		return strings.Repeat("/folder", 20) + "/findings.json", nil
	}})
	s.press("w")
	s.shows("Saved", "findings.json")
}

func TestReplayKeys(t *testing.T) {
	s := start(t, rigWith(func(snap *view.Snapshot) { snap.Replay = &view.Replay{Position: 50, Length: 2000, Speed: 10} }), 80, 24, Options{})
	s.shows("playing 10×", "0:00:50 of 0:33:20")
	s.press("space space . >> ]] [[[")
	s.sent(
		view.Command{Action: view.Pause}, view.Command{Action: view.Resume}, view.Command{Action: view.Step, Value: 1},
		view.Command{Action: view.SetSpeed, Value: 20}, view.Command{Action: view.SetSpeed, Value: 40},
		view.Command{Action: view.Seek, Value: 150}, view.Command{Action: view.Seek, Value: 250},
		view.Command{Action: view.Seek, Value: 150}, view.Command{Action: view.Seek, Value: 50}, view.Command{Action: view.Seek},
	)
}

func TestMouse(t *testing.T) {
	s := startRig(t)
	s.click("→130s?")
	s.shows("room may lead outlet")
	s.click("◆")
	s.shows("r = 0.52 at 130 s, room leading")
	s.click("3 Suppression")
	s.mouse(tea.MouseButtonWheelDown, s.find("deadband"))
	s.shows("pump · the signal")
}

func TestHangUpQuits(t *testing.T) {
	s := startRig(t)
	s.terminal.closed = true
	if s.send(pollMsg{}); !s.quit {
		t.Error("it outlived its terminal")
	}
}

func TestEmptyScreenSaysWhy(t *testing.T) {
	for want, source := range map[string]view.Source{
		"nothing has arrived":      {State: view.Following},
		"check --baud":             {State: view.Following, Bytes: 900},
		"ended without sending":    {State: view.Ended},
		"is in use by screen":      {State: view.Retrying, Problem: "the port is in use by screen"},
		"calibrating, please wait": {State: view.Following, Lines: 20, Recent: []string{"calibrating, please wait"}},
	} {
		snap := viewtest.Named()
		snap.Sources = []view.Source{source}
		start(t, snap, 120, 40, Options{}).shows(want)
	}
	start(t, &view.Snapshot{Offline: "no such socket"}, 80, 24, Options{}).shows("no such socket")
}

func TestSkippedLinesGiveTheirReasons(t *testing.T) {
	s := startRig(t)
	s.press("4")
	s.lacks("no numbers")
	s.press("v")
	s.shows(`line 6000: no numbers: watchdog\x1b[2J reset`)
}

func TestTheLayoutIsShownFromItsTop(t *testing.T) {
	snap := viewtest.Named("a")
	snap.Sources = []view.Source{{Name: "rig", Layouts: []string{"# Check: a doubt\n" + strings.Repeat("skip = 1\n", 99)}}}
	s := start(t, snap, 80, 24, Options{})
	s.press("4")
	s.lacks("a doubt")
	s.press("L")
	s.shows("# Check: a doubt")
}

func TestWithoutAFilterTheValuesAreListed(t *testing.T) {
	snap := viewtest.Named("a")
	snap.Channels[0].DKF = nil
	s := start(t, snap, 80, 24, Options{})
	s.press("3 +")
	s.sent()
	s.shows("suppression is off", "21.3", "No filter runs")
}
