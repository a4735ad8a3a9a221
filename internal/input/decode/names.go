package decode

import (
	"math"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// maxUnproven is how many names from structured formats may be channels
	// while seen only once. Past it, a name must recur first.
	maxUnproven   = 64
	maxCandidates = 8192
)

// names is a stream's table of channels. It only grows, and only so far.
type names struct {
	Channels []sample.Channel
	Traits   []traits
	// Candidates counts the sightings of names that are not channels yet. It
	// is emptied when full, so that only names that recur survive a flood.
	Candidates map[string]uint8
	Unproven   int
	index      map[string]int32
}

// traits is what is remembered of a channel's values.
type traits struct {
	Unit     string
	Unproven bool
	Last     float64
	// Lead is by how many its numbers other than 0 and 1 outnumber its words, up to measuredLead. Worded says that a word was read as 1.
	Lead   int8
	Worded bool
	// Row is the number of the last row that the channel was in.
	Row int64
}

func (n *names) find(name []byte) (int32, bool) {
	channel, ok := n.index[string(scan.Clip(name, scan.MaxName))]
	if ok && n.Traits[channel].Unproven {
		n.Traits[channel].Unproven = false
		n.Unproven--
	}
	return channel, ok
}

// add returns the channel of that name, which it makes if there is room.
func (n *names) add(c sample.Channel) (int32, bool) {
	c.Name = string(scan.Clip([]byte(c.Name), scan.MaxName))
	if channel, ok := n.index[c.Name]; ok || len(n.Channels) >= scan.MaxChannels || c.Name == "" {
		return channel, ok
	}
	if n.index == nil {
		n.index = map[string]int32{}
	}
	channel := int32(len(n.Channels))
	n.index[c.Name] = channel
	n.Channels = append(n.Channels, c)
	n.Traits = append(n.Traits, traits{})
	delete(n.Candidates, c.Name)
	return channel, true
}

// sight notes a name that is not a channel, and makes it one if it has earned
// that.
func (n *names) sight(c sample.Channel, prose bool) (int32, bool) {
	if !prose && n.Unproven < maxUnproven {
		channel, ok := n.add(c)
		if ok {
			n.Traits[channel].Unproven = true
			n.Unproven++
		}
		return channel, ok
	}
	name := string(scan.Clip([]byte(c.Name), scan.MaxName))
	seen := n.Candidates[name] + 1
	if seen >= detect.ProseSightings || !prose && seen > 1 {
		return n.add(c)
	}
	if n.Candidates == nil || len(n.Candidates) >= maxCandidates {
		n.Candidates = map[string]uint8{}
	}
	n.Candidates[name] = seen
	return 0, false
}

// convert puts a value into its channel's unit, which is the first that it was
// given in. A value in an unrelated unit goes to a channel of its own.
func (n *names) convert(channel int32, cell number.Cell) (int32, float64) {
	t := &n.Traits[channel]
	if len(cell.Unit) == 0 || t.Unit == string(cell.Unit) {
		return channel, cell.Value
	}
	if t.Unit == "" {
		if t.Unit = string(cell.Unit); !vocab.NamesCoordinate(n.Channels[channel].Name) || number.Pole(t.Unit) == "" {
			return channel, cell.Value
		}
		t.Unit = number.Pole(t.Unit)
	}
	if factor, ok := number.Convert(string(cell.Unit), t.Unit); ok && math.Abs(cell.Value) < 1e280 {
		return channel, cell.Value * factor
	}
	other := n.Channels[channel]
	other.Name += " (" + string(cell.Unit) + ")"
	sibling, ok := n.find([]byte(other.Name))
	if !ok {
		sibling, ok = n.sight(other, false)
	}
	if !ok {
		return channel, math.NaN()
	}
	return sibling, cell.Value
}

// names lists the names of the channels, and of all columns and keys.
func (s *state) names() (all []string) {
	for _, c := range s.Names.Channels {
		all = append(all, c.Name)
	}
	if s.reader != nil {
		all = append(all, s.reader.Plan.Names...)
	}
	return all
}
