package settings

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/filter/bank"
	"github.com/lagtop/lagtop/internal/sample"
)

// NoModel, as the DKF's model, turns the filter off.
const NoModel = "none"

func filterSettings() []Setting {
	return []Setting{
		{Key: "delta", Effect: OnRun, List: true, Usage: "the bound δ, as `X` for every channel or NAME=X for one (default: from the data)", apply: addDelta, stored: deltas},
		{Key: "delay", Effect: OnRun, Default: "0", Usage: "let an update wait for `N` more samples, to send far fewer", apply: func(p *parsed, v string) (err error) {
			if p.DKF.Delay, err = strconv.Atoi(v); err != nil {
				return errors.New("want a count of samples, such as 32")
			}
			return nil
		}, stored: func(p *parsed) []string { return []string{fmt.Sprint(p.DKF.Delay)} }},
		{Key: "heartbeat", Effect: OnRun, Carried: true, Usage: "`DURATION` of silence that a link allows (default: 10 readings, from 1s to 10s)", apply: func(p *parsed, v string) (err error) {
			if p.DKF.Heartbeat, err = sample.ParseSeconds(v); err == nil && p.DKF.Heartbeat == 0 {
				return errors.New("want a time above 0: a sender that may stay silent for ever cannot be told from a dead one")
			}
			return err
		}},
		{Key: "model", Effect: OnRun, Default: "auto", Usage: "`MODEL` that predicts: " + strings.Join(append(bank.Models(), NoModel), ", "),
			apply: asText(func(p *parsed) *string { return &p.DKF.Model })},
		length("period", "`LENGTH` of the sinusoidal model's period", func(p *parsed) *sample.Length { return &p.DKF.Period }),
		{Key: "smooth", Effect: OnRun, Default: "0", Usage: "smooth first, with process noise `F`; δ then holds for the smoothed signal", apply: func(p *parsed, v string) (err error) {
			if p.DKF.Smooth, err = strconv.ParseFloat(v, 64); err != nil {
				return errors.New("want a number")
			}
			return nil
		}, stored: func(p *parsed) []string { return []string{fmt.Sprint(p.DKF.Smooth)} }},
		{Key: "group", Effect: OnRun, List: true, Usage: "`CHANNELS` that form one vector reading, such as x,y", apply: func(p *parsed, v string) error {
			p.DKF.Groups = append(p.DKF.Groups, strings.Split(v, ","))
			return nil
		}},
	}
}

func addDelta(p *parsed, spelling string) error {
	equals := strings.LastIndex(spelling, "=")
	delta, err := strconv.ParseFloat(spelling[equals+1:], 64)
	switch {
	case err != nil || !(delta > 0 || delta == 0 && equals >= 0) || math.IsInf(delta, 0):
		return errors.New("want a number above 0, or NAME=NUMBER")
	case equals < 0:
		p.DKF.Delta = delta
	case p.DKF.Deltas == nil:
		p.DKF.Deltas = map[string]float64{spelling[:equals]: delta}
	default:
		p.DKF.Deltas[spelling[:equals]] = delta
	}
	return nil
}

func deltas(p *parsed) []string {
	var spellings []string
	if p.DKF.Delta != 0 {
		spellings = append(spellings, fmt.Sprint(p.DKF.Delta))
	}
	for _, name := range slices.Sorted(maps.Keys(p.DKF.Deltas)) {
		spellings = append(spellings, fmt.Sprint(name, "=", p.DKF.Deltas[name]))
	}
	return spellings
}
