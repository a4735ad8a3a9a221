package screen

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/state/sealed"
)

// A saved Screen is a byte of version, the length of a sealed savedScreen as 8 bytes,
// that, and then the bulk: each level's pages and open blocks, and each candidate's
// probes. Numbers are little-endian. The bulk is hundreds of megabytes, which gob would
// copy thrice. The version follows on from braid.Set's, which may be stored in its place.
const stateVersion, headAt = 2, 9

type savedScreen struct {
	Config            Config
	Channels          int
	Ticks, QuietSince int64
	// Pages is indexed by level, and Sums by candidate and level.
	Pages      [][]savedPage
	Candidates []Candidate
	Crowded    []int
	Sums       [][]savedSums
	Pending    []*look
}

type savedPage struct {
	Number   int64
	Channels int
}

type savedSums struct {
	To int64
	// From has the first cell of each epoch.
	From []int64
}

// IsSaved reports whether data is meant for Restore.
func IsSaved(data []byte) bool { return len(data) > 0 && data[0] == stateVersion }

// Save returns pieces that Restore takes, joined. They stay as they are while the Screen
// goes on, though most are its own pages, and must not be changed.
func (s *Screen) Save() ([][]byte, error) {
	saved := savedScreen{Config: s.config, Channels: s.channels, Ticks: s.ticks, QuietSince: s.quietSince, Pending: s.pending}
	saved.Candidates, saved.Crowded = s.followed.Candidates, s.followed.Crowded
	pieces := make([][]byte, 2)
	for _, shelf := range s.levels {
		var pages []savedPage
		for _, p := range shelf.pages {
			pages, pieces = append(pages, savedPage{p.number, len(p.blocks) / blockBytes}), append(pieces, p.blocks)
		}
		open := make([]byte, 0, s.channels*8*(blockCells+1))
		for i := range shelf.open {
			open = appendFloats(appendFloats(open, shelf.open[i].cells[:]...), shelf.open[i].before)
		}
		saved.Pages, pieces = append(saved.Pages, pages), append(pieces, open)
	}
	for _, c := range s.followed.Candidates {
		levels, probes := make([]savedSums, len(c.sums)), 0
		for level, sums := range c.sums {
			levels[level].To = sums.to
			for _, e := range sums.epochs {
				levels[level].From, probes = append(levels[level].From, e.from), probes+len(e.probes)
			}
		}
		piece := make([]byte, 0, int64(probes)*probeBytes)
		c.eachSum(func(p *probe) { piece = appendFloats(piece, p[:]...) })
		saved.Sums, pieces = append(saved.Sums, levels), append(pieces, piece)
	}
	head, err := sealed.Encode(stateVersion, saved)
	pieces[0], pieces[1] = binary.LittleEndian.AppendUint64([]byte{stateVersion}, uint64(len(head))), head
	return pieces, err
}

func (c *Candidate) eachSum(visit func(*probe)) {
	for _, sums := range c.sums {
		for _, e := range sums.epochs {
			for i := range e.probes {
				visit(&e.probes[i])
			}
		}
	}
}

func appendFloats(dst []byte, values ...float64) []byte {
	for _, v := range values {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(v))
	}
	return dst
}

func readFloats(dst []float64, src []byte) (rest []byte) {
	for i := range dst {
		dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(src[8*i:]))
	}
	return src[8*len(dst):]
}

var errMisfit = errors.New("the parts of the saved state do not fit together")

// Restore returns a Screen that carries on as if the saved one had never stopped. The
// bulk has no checksum of its own: the file that holds it has.
func Restore(c Config, data []byte, judge Judge) (*Screen, error) {
	if len(data) < headAt || binary.LittleEndian.Uint64(data[1:]) > uint64(len(data)-headAt) {
		return nil, errMisfit
	}
	bulk := data[headAt+binary.LittleEndian.Uint64(data[1:]):]
	saved, err := sealed.Decode[savedScreen](stateVersion, data[headAt:len(data)-len(bulk)])
	if err != nil {
		return nil, err
	} else if saved.Config.SumsMemory = c.SumsMemory; saved.Config != c {
		return nil, errors.New("they were saved with another --probes, --max-lag or --window")
	} else if !saved.sound(len(bulk)) {
		return nil, errMisfit
	}
	s := newScreen(c, judge)
	s.grow(saved.Channels)
	s.ticks, s.quietSince, s.followed, s.pending = saved.Ticks, saved.QuietSince, Selection{saved.Candidates, saved.Crowded}, saved.Pending
	for level, pages := range saved.Pages {
		shelf := &s.levels[level]
		for _, p := range pages {
			shelf.pages, bulk = append(shelf.pages, page{p.Number, slices.Clone(bulk[:p.Channels*blockBytes])}), bulk[p.Channels*blockBytes:]
		}
		for i := range shelf.open {
			var before [1]float64
			bulk = readFloats(before[:], readFloats(shelf.open[i].cells[:], bulk))
			shelf.open[i].before = before[0]
		}
	}
	for i, levels := range saved.Sums {
		own := &s.followed.Candidates[i]
		for level, sums := range levels {
			own.sums = append(own.sums, levelSums{to: sums.To})
			for _, from := range sums.From {
				_, width := c.probes(level)
				own.sums[level].epochs = append(own.sums[level].epochs, epoch{from, make([]probe, 2*width)})
			}
		}
		own.eachSum(func(p *probe) { bulk = readFloats(p[:], bulk) })
	}
	return s, nil
}
