package tui

import (
	"image"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/internal/view/viewtest"
)

func fileOf(snap *view.Snapshot) *view.Snapshot {
	snap.Sources[0].Size = 240000
	return snap
}

func stretchedRig() *view.Snapshot {
	snap := fileOf(viewtest.Rig())
	snap.Timebase = sample.Timebase{Clock: sample.Calendar, Origin: 1741946400, Step: 60, Seconds: 60}
	viewtest.WithPast(snap)
	snap.Timebase.Origin, snap.Ticks, snap.Past.Stretched = snap.Timebase.TimeOf(1000), 3000, true
	snap.Past.Marks, snap.Settings.Values = []view.Note{{Position: 270000, Text: "valve open"}}, []string{"from=1000", "until=4000"}
	return snap
}

func (s *session) lastCommand() view.Command {
	s.t.Helper()
	_, commands := s.monitor.Asked()
	if len(commands) == 0 {
		s.t.Fatalf("no command was sent:\n%s", s.text())
	}
	return commands[len(commands)-1]
}

func (s *session) drag(from, to image.Point) {
	s.mouse(tea.MouseButtonLeft, from)
	s.send(tea.MouseMsg{X: to.X, Y: to.Y, Button: tea.MouseButtonLeft, Action: tea.MouseActionMotion})
	s.send(tea.MouseMsg{X: to.X, Y: to.Y, Action: tea.MouseActionRelease})
}

func TestAFileOpensWholeAndALiveSourceFollowsItsEnd(t *testing.T) {
	s := start(t, fileOf(viewtest.Named("oven (°C)")), 80, 24, Options{})
	s.press("2")
	s.shows("all 10 min", "°C oven", "1.6┤", " 0s ")
	s.press("+ + end")
	s.shows("latest 150 s", "600s")
	s.press("home")
	s.shows("at 0.0s", "0.5048")

	grown := func(ticks int64) *view.Snapshot {
		snap := viewtest.Named("oven")
		snap.Ticks = ticks
		return viewtest.WithPast(snap)
	}
	s = start(t, grown(1), 80, 24, Options{})
	s.press("2")
	s.shows("0.50488┤")
	s.publish(grown(3000))
	s.shows("latest 25.6 s", "295s")
	s.press("pgup")
	s.publish(grown(6000))
	s.shows("270s", "end follow")
	s.press("end")
	s.shows("595s")
}

func TestAStretchIsSelectedByKeysOrMouse(t *testing.T) {
	s := start(t, fileOf(viewtest.Rig()), 80, 24, Options{})
	s.press("2 left a L L")
	s.shows("176 s selected, from 299.9s")
	s.press("a")
	if c := s.lastCommand(); c.Action != view.Stretch || math.Abs(c.Value-299.9) > 0.01 || math.Abs(c.End-476.4) > 0.01 {
		t.Errorf("sent %+v", c)
	}
	s.drag(image.Pt(60, 5), image.Pt(0, 30))
	s.press("a")
	if c := s.lastCommand(); c.Value != 0 || math.Abs(c.End-446) > 5 {
		t.Errorf("a drag off the left edge sent %+v", c)
	}

	s.publish(stretchedRig())
	for _, page := range strings.Fields("1 2 3 4") {
		s.press(page)
		s.shows("Stretch 2025-03-15 02:40 to 2025-03-17 04:40")
	}
	if s.press("u"); !math.IsInf(s.lastCommand().Value, -1) || !math.IsInf(s.lastCommand().End, 1) {
		t.Errorf("u sent %+v", s.lastCommand())
	}
}

func TestThePlotStaysWhileANewRunBegins(t *testing.T) {
	s := start(t, fileOf(viewtest.Rig()), 80, 24, Options{})
	s.press("2")
	begun := fileOf(viewtest.Rig())
	begun.Channels, begun.Pairs, begun.Progress, begun.Partial, begun.Past.Since = nil, nil, 0.4, true, 120
	s.publish(begun)
	s.shows("heater", "all 10 min", "analysing 40%", "Since 120.0s")
}

func TestTheWheelZoomsAboutThePointerAndTheAxisDrags(t *testing.T) {
	s := start(t, fileOf(viewtest.Named("oven")), 80, 24, Options{})
	s.press("2")
	at := s.find("480s").Add(image.Pt(2, -5))
	for range 3 {
		s.mouse(tea.MouseButtonWheelUp, at)
	}
	s.shows("75 s of")
	before := s.find("480s")
	if math.Abs(float64(before.X+2-at.X)) > 4 {
		t.Errorf("480s went from %v to %v", at, before)
	}
	if s.drag(before, before.Sub(image.Pt(20, 0))); s.find("480s").X != before.X-20 {
		t.Errorf("a drag of 20 took 480s from %v to %v", before, s.find("480s"))
	}
}

func TestPickingChannels(t *testing.T) {
	s := start(t, rigWith(func(snap *view.Snapshot) { snap.Channels[0].Max = snap.Channels[0].Min }), 80, 24, Options{})
	s.press("2")
	s.shows("1-4 of 6", "flow")
	s.press("down down")
	s.shows("3-6 of 6", "pressure")
	s.press("c down space")
	s.click("[ ] room")
	s.press("c")
	s.shows("pump", "room")
	s.lacks("pressure")
}

func TestAMarkTakesTheMomentOfItsKey(t *testing.T) {
	s := startRig(t)
	s.press("2 m")
	s.publish(rigWith(func(snap *view.Snapshot) { snap.Past.Last += 50 }))
	s.press("door enter")
	if c := s.lastCommand(); c.Action != view.Mark || c.Text != "door" || math.Abs(c.Value-599.9) > 1e-9 {
		t.Errorf("sent %+v", c)
	}
}

func TestThePlottersKeysWaitForData(t *testing.T) {
	s := start(t, rigWith(func(snap *view.Snapshot) { snap.Past = view.Past{Stretched: true} }), 80, 24, Options{})
	s.press("2 m left + a right s v c pgup")
	s.shows("No samples to draw yet")
}

func TestEveryPenShowsASpikeAndAGap(t *testing.T) {
	columns := slices.Repeat([]history.Column{{}}, 20)
	columns[3].High = 9
	for x := 10; x < 14; x++ {
		columns[x].Low, columns[x].High = math.NaN(), math.NaN()
	}
	for _, p := range []pen{pens{}.get(0, plain), pens{ascii: true}.get(0, plain), pens{colourless: true}.get(1, plain)} {
		c := canvas.New(10, 3, false)
		p.draw(c, columns, scaleOf(columns), [2]int{0, 10})
		if drawn := c.Render(newPalette(noColour)); !regexp.MustCompile(`^ \S {8}\n \S {8}\n\S{5}  \S{3}$`).MatchString(drawn) {
			t.Errorf("%+v drew\n%s", p, drawn)
		}
	}
}

func TestValueAxes(t *testing.T) {
	for s, want := range map[scale]string{
		{0, 100}: "100┤ 0┤", {5, 5}: "5┤", {101325.25, 101325.75}: "+0.75┤ +0.25┤ 101325", {-1.5e12, 3e-9}: "3e-09┤ -2e+12┤", {43.2104, 43.2156}: "43.2156┤ 43.2104┤",
	} {
		c := canvas.New(gutter, 3, false)
		offset := s.drawAxis(c, plain)
		if got := strings.Join(strings.Fields(strings.ReplaceAll(c.Render(newPalette(noColour)), "│", "")+" "+offset), " "); got != want {
			t.Errorf("%v: got %q, want %q", s, got, want)
		}
	}
}

func TestMoments(t *testing.T) {
	paris := time.FixedZone("CET", hour)
	for _, c := range []struct {
		base     sample.Timebase
		position float64
		want     string
	}{
		{sample.Timebase{Step: 1}, 4200, "row 4200"},
		{sample.Timebase{Clock: sample.Elapsed, Step: 0.25, Seconds: 0.25}, 97.25, "97.25s"},
		{sample.Timebase{Clock: sample.Elapsed, Step: 1, Seconds: 1}, 2*hour + 61, "2:01:01"},
		{sample.Timebase{Clock: sample.Elapsed, Step: 60, Seconds: 60}, 3*day + 60, "3d 00:01:00"},
		{sample.Timebase{Clock: sample.Elapsed, Step: 2e-9, Seconds: 2e-9}, 1.234e-6, "1.234µs"},
		{sample.Timebase{Clock: sample.TimeOfDay, Origin: 23 * hour, Step: 1, Seconds: 1}, hour + 5, "00:00:05"},
		{sample.Timebase{Clock: sample.Calendar, Origin: 1741946400, Step: 0.1, Seconds: 0.1}, 30.3, "2025-03-14 11:00:30.3"},
	} {
		if got := (clock{c.base, paris, c.position}).moment(c.position); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAFindingThatAStretchLacksLeavesTheCaption(t *testing.T) {
	snap := viewtest.Rig()
	best := snap.Pairs[0]
	s := start(t, snap, 80, 24, Options{})
	s.press("n p 2")
	sentence := s.model.chosen.pair.snap.name(best.Follower) + " by "
	s.shows(sentence)
	emptied := *snap
	emptied.Pairs = nil
	s.publish(&emptied)
	s.lacks(sentence)
}
