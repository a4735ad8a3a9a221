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
}

type jsonTraffic struct {
	Samples int64 `json:"samples"`
	Updates int64 `json:"updates"`
	Packets int64 `json:"packets"`
	Bytes   int64 `json:"bytes"`
}

func dkfOf(d *view.Suppression) *jsonDKF {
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
	}
}

func linkOf(in *view.Source) *jsonTraffic {
	if in.Link == "" {
		return nil
	}
	return (*jsonTraffic)(&in.Traffic)
}
