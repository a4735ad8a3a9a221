package report

import "github.com/lagtop/lagtop/internal/view"

type jsonDKF struct {
	Mode         string `json:"mode"`
	Model        string `json:"model"`
	Delta        figure `json:"delta"`
	Smoothed     bool   `json:"smoothed"`
	Sent         int64  `json:"sent"`
	DeadbandSent *int64 `json:"deadband_sent"`
	MeanError    figure `json:"mean_error"`
	MaxError     figure `json:"max_error"`

	Delay   *int64       `json:"delay"`
	Choices []jsonChoice `json:"choices"`
}

type jsonChoice struct {
	Delta figure `json:"delta"`
	Delay int    `json:"delay"`
	jsonTraffic
	DeadbandSent int64          `json:"deadband_sent"`
	Lag          *jsonLagEffect `json:"lag"`
}

type jsonLagEffect struct {
	Partner    string `json:"partner"`
	Confirmed  bool   `json:"confirmed"`
	Lost       bool   `json:"lost"`
	ShiftTicks *int64 `json:"shift_ticks"`
}

type jsonTraffic struct {
	Samples int64 `json:"samples"`
	Updates int64 `json:"updates"`
	Packets int64 `json:"packets"`
	Bytes   int64 `json:"bytes"`
}

func dkfOf(s *view.Snapshot, d *view.Suppression) *jsonDKF {
	if d == nil {
		return nil
	}
	mode := "simulated"
	if d.Received {
		mode = "received"
	}
	return &jsonDKF{
		Mode: mode, Model: d.Model, Delta: figure(d.MaxDelta), Smoothed: d.Smoothed, Sent: d.Sent,
		DeadbandSent: known(d.DeadbandSent, d.DeadbandSent >= 0), MeanError: figure(d.MeanError), MaxError: figure(d.MaxError),
		Delay: known(int64(d.Delay), !d.Received), Choices: convert(d.Choices, func(a view.Alternative) jsonChoice {
			choice := jsonChoice{Delta: figure(a.Delta), Delay: a.Delay, jsonTraffic: jsonTraffic(a.Traffic), DeadbandSent: a.DeadbandSent}
			if e := a.Lag; e.Measured && e.Partner < len(s.Channels) {
				choice.Lag = &jsonLagEffect{s.Channels[e.Partner].Name, e.Confirmed, e.Lost, known(e.Shift, !e.Lost)}
			}
			return choice
		}),
	}
}

func linkOf(in *view.Source) *jsonTraffic {
	if in.Link == "" {
		return nil
	}
	return (*jsonTraffic)(&in.Traffic)
}
