package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/input/offset"
	"github.com/lagtop/lagtop/internal/input/spool"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/view"
)

// asRead undoes any correction of a clock.
func asRead() settings.Values { return settings.Values{"offset=", "drift="} }

// FindOffsets reads the files beforehand, to settle each offset=auto. If all have it, the
// first keeps its clock. Open does this unless it has been done. Publish may be nil.
func (c *Config) FindOffsets(publish func(*Status)) (err error) {
	inputs := slices.Clone(c.Inputs)
	fixed, moving, err := c.sides(inputs)
	if err != nil || len(moving) == 0 {
		return err
	}
	file, err := spool.Create()
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	names := shortNames(addressesOf(inputs))
	logs := make([]*offset.Log, 1+len(moving))
	for k := range logs {
		group, own := fixed, settings.Values(nil)
		if k > 0 {
			group, own = moving[k-1:k], asRead()
		}
		part := Config{Analysis: c.Analysis, Unticked: true, Publish: publish}
		part.Analysis.Feed = feed.Config{MaxChannels: c.Analysis.Feed.MaxChannels, Renames: c.Analysis.Feed.Renames}
		for _, i := range group {
			part.Inputs = append(part.Inputs, Input{Address: inputs[i].Address, Settings: inputs[i].Settings.With(own), found: inputs[i].found, name: names[i]})
		}
		logs[k] = offset.NewLog(file)
		if err := part.readInto(logs[k]); err != nil {
			return err
		}
	}
	matches, failed, err := offset.FindAll(logs)
	if err != nil {
		return fmt.Errorf("%s: offset=auto: %w", inputs[moving[failed-1]].Address, explainRefusal(err, logs[0].Counted()))
	}
	for k, i := range moving {
		inputs[i].found = foundOffset(matches[k+1], logs[0].Counted())
	}
	c.Inputs = inputs
	return nil
}

func addressesOf(inputs []Input) (addresses []string) {
	for _, in := range inputs {
		addresses = append(addresses, in.Address)
	}
	return addresses
}

// sides returns the numbers of the files whose clocks stand, and of those whose offsets are to be found.
func (c *Config) sides(inputs []Input) (fixed, moving []int, err error) {
	for i, in := range inputs {
		values := in.values(c.Analysis.Values)
		wanted := in.found == nil && values.Last("offset") == "auto"
		info, missing := os.Stat(in.Address)
		switch isFile := in.Transport == nil && !in.IsStream() && (missing != nil || info.Mode().IsRegular()); {
		case wanted && values.Last("drift") != "":
			return nil, nil, fmt.Errorf("%s: offset=auto finds the drift too; leave one of them out", withoutCredentials(in.Address))
		case wanted && !isFile:
			return nil, nil, fmt.Errorf("%s: offset=auto needs a file, as it reads to the end first; save some of this source, "+
				"find the offset on that and give it here, as in offset=-1.5s", withoutCredentials(in.Address))
		case wanted:
			moving = append(moving, i)
		case isFile:
			fixed = append(fixed, i)
		}
	}
	if len(moving) == len(inputs) && len(moving) > 1 {
		inputs[0].found, fixed, moving = &view.Offset{}, moving[:1], moving[1:]
	} else if len(moving) > 0 && len(fixed) == 0 {
		err = errors.New("offset=auto needs another file to slide against; a pipe or a live source will not do")
	}
	return fixed, moving, err
}

func (c *Config) readInto(sink feed.Sink) error {
	p, err := Open(*c, nil)
	if err != nil {
		return err
	}
	return cmp.Or(p.Run(context.Background(), sink), p.CheckYield(), p.Close())
}

// foundSettings stand in for offset=auto. They are what the user is shown, so that giving them repeats the run.
func (in Input) foundSettings() settings.Values {
	if !in.found.Found() {
		return asRead()
	}
	return asRead().With(in.found.Settings())
}

func (s *source) correction() *view.Offset {
	if s.input.found.Found() {
		return s.input.found
	} else if shift := s.options.Shift; shift.Given || shift.Drift != 0 {
		return &view.Offset{Shift: shift}
	}
	return nil
}
