package tui

import (
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// channelChoice is the selected channel, with its latest samples.
type channelChoice struct {
	snap     *shown
	filter   *nameFilter
	commands *commander
	footer   *footer
	ask      func(channel int) (view.ChannelDetail, error)
	fetched  fetched[int, view.ChannelDetail]
	try      func(channel int) ([]view.Alternative, error)
	tried    fetched[int, []view.Alternative]

	pinned string
	// number is -1 if no channel passes the filter.
	number int
}

func (c *channelChoice) locate() {
	c.number = slices.Index(c.snap.names, c.pinned)
	if matching := c.filter.matching; !slices.Contains(matching, c.number) {
		if c.number = -1; len(matching) > 0 {
			c.number = matching[0]
		}
	}
}

// pin selects the channel at a place among those that match, or the nearest.
func (c *channelChoice) pin(place int) {
	if matching := c.filter.matching; len(matching) > 0 {
		c.number = matching[clamp(place, 0, len(matching)-1)]
		c.pinned = c.snap.name(c.number)
	}
}

// keys serve each of the panes that show the channel.
func (c *channelChoice) keys() []binding {
	return append(rowKeys("channel", func(by int) { c.pin(slices.Index(c.filter.matching, c.number) + by) }),
		bindSteps(suppressionGroup, "+ -", "double or halve δ", c.scaleDelta, "-", "+", "_", "=").hinted(paneHint, "change δ"),
		c.filter.key().hinted(paneHint, "filter"))
}

// dkf returns the channel's filter, or nil if it has none.
func (c *channelChoice) dkf() *view.Suppression {
	if c.number < 0 {
		return nil
	}
	return c.snap.Channels[c.number].DKF
}

func (c *channelChoice) fetch() tea.Cmd {
	if c.dkf() == nil {
		return nil
	}
	return c.fetched.request(c.number, c.snap.Snapshot, c.ask)
}

// samples returns the latest, or else why there are none.
func (c *channelChoice) samples() (*view.ChannelDetail, string) {
	switch {
	case c.number < 0:
		return nil, "No channel to draw."
	case c.dkf() == nil:
		return nil, "No filter runs on this channel."
	}
	return c.fetched.of(c.number, c.snap.Snapshot)
}

// askedOf returns the δ that a link's sender has, or is being asked for.
func askedOf(s *view.Suppression) float64 {
	return either(s.IsAsked && s.Limits.Open, s.Limits.Nearest(s.Asked), s.Delta)
}

// scaleDelta doubles or halves the selected channel's δ.
func (c *channelChoice) scaleDelta(doublings int) {
	switch s := c.dkf(); {
	case s == nil:
		c.footer.say(caution, "No filter runs on this channel.")
	case s.Received && !s.Limits.Open:
		c.footer.say(caution, "The sender sets δ. Start `lagtop send` with --remote-delta to set it here.")
	case s.Delta == 0:
		c.footer.say(caution, "δ is still being estimated from the first samples.")
	case s.Received:
		wanted := math.Ldexp(c.commands.latest(view.SetDelta, c.number, askedOf(s)), doublings)
		delta := s.Limits.Nearest(wanted)
		c.commands.do(view.Command{Action: view.SetDelta, Target: c.number, Value: delta},
			"Asking for δ "+text.Number(delta, 3)+" on "+c.snap.name(c.number)+either(delta == wanted, "", ", the sender's limit"))
	default:
		delta := math.Ldexp(c.commands.latest(view.SetDelta, c.number, s.Delta), doublings)
		c.commands.do(view.Command{Action: view.SetDelta, Target: c.number, Value: delta},
			"δ of "+c.snap.name(c.number)+" is now "+text.Number(delta, 3))
	}
}
