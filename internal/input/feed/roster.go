package feed

import (
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

// What a stream's channel can map to, besides a channel number.
const (
	filteredOut = -1
	refused     = -2
	// From firstHidden on, numbers are those of channels that only a formula wants.
	firstHidden = 1 << 14
)

// RosterState is the channels that were admitted, and an account of the rest.
type RosterState struct {
	// Channels and Hidden have the names that they came with.
	Channels, Hidden  []sample.Channel
	Refused, Filtered int
	FirstRefused      string
}

// roster numbers and names the channels of all streams.
type roster struct {
	RosterState
	most          int
	taken         map[string]bool
	filteredNames []string // the first few
	// shifted says that one source's clock is corrected to match another's.
	shifted bool

	renames renames
	// named are the Channels as they are shown, and shown their names.
	named []sample.Channel
	shown map[string]bool
}

// admit returns the number of a stream's new channel.
func (r *roster) admit(s *Stream, sender string, c sample.Channel, needed func(sample.Channel, *roster) bool) int32 {
	own, local := c.Name, c.Name
	if s.Topic {
		local = topicName(sender, own)
	}
	if c.Name = s.Prefix + local; r.taken[c.Name] && sender != "" && !s.Topic {
		c.Name = s.Prefix + sender + "/" + local
	}
	if c.Source = s.Source; !s.Pick.wants(own, local, c.Name, r.renames.apply(local), r.renames.apply(c.Name)) {
		if needed(c, r) {
			r.Hidden = append(r.Hidden, c)
			return firstHidden + int32(len(r.Hidden)-1)
		}
		if r.Filtered++; len(r.filteredNames) < 10 {
			r.filteredNames = append(r.filteredNames, c.Name)
		}
		return filteredOut
	}
	return r.add(c)
}

func (r *roster) add(c sample.Channel) int32 {
	if len(r.Channels) >= min(r.most, firstHidden) {
		if r.Refused++; r.Refused == 1 {
			r.FirstRefused = c.Name
		}
		return refused
	}
	c.Name = text.Distinct(c.Name, func(name string) bool { return r.taken[name] })
	r.Channels, r.taken[c.Name] = append(r.Channels, c), true
	r.show(c)
	return int32(len(r.Channels) - 1)
}

func (r *roster) show(c sample.Channel) {
	c.Shifted = r.shifted
	c.Name = text.Distinct(r.renames.apply(c.Name), func(name string) bool { return r.shown[name] })
	r.named, r.shown[c.Name] = append(r.named, c), true
}

// rename makes a new list, since others may be reading the old one.
func (r *roster) rename(all renames) {
	r.renames, r.named, r.shown = all, nil, map[string]bool{}
	for _, c := range r.Channels {
		r.show(c)
	}
}

// shift has all channels interpolated onto the ticks from now on. Two clocks a hair
// apart could otherwise be rounded opposite ways, and be a whole tick apart.
func (r *roster) shift() {
	if !r.shifted {
		r.shifted = true
		r.rename(r.renames)
	}
}

// calls reports whether a name is a channel's, before or after renaming.
func (r *roster) calls(c sample.Channel, name string) bool {
	return isCalled(c.Name, name) || isCalled(r.renames.apply(c.Name), name)
}

// find returns the numbers of the channels that have a name.
func (r *roster) find(name string) (numbers []int32) {
	for i, c := range slices.Concat(r.Channels, r.Hidden) {
		if i >= len(r.Channels) {
			i += firstHidden - len(r.Channels)
		}
		if r.calls(c, name) {
			numbers = append(numbers, int32(i))
		}
	}
	return numbers
}

func (r *roster) channel(number int32) sample.Channel {
	if number >= firstHidden {
		return r.Hidden[number-firstHidden]
	}
	return r.Channels[number]
}

// topicName leaves out the name of a payload that is just a number.
func topicName(topic, name string) string {
	if name == "value" {
		return topic
	}
	return topic + "/" + name
}

// Overflow is an error once a channel has been left out for want of room.
func (f *Feed) Overflow() error {
	if r := &f.roster; r.Refused > 0 {
		return fmt.Errorf("only %d channels fit the memory budget, and there are %d or more; choose with --only, or make room with --memory", len(r.Channels), len(r.Channels)+r.Refused)
	}
	return nil
}

func (r *roster) warnings() []string {
	if r.Refused == 0 {
		return nil
	}
	return []string{fmt.Sprintf("only %d channels fit the memory budget, so %d more are left out, from %q on; choose with --only, or make room with --memory",
		len(r.Channels), r.Refused, r.FirstRefused)}
}
