package report

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/lagtop/lagtop/internal/view"
)

type jsonEvent struct {
	Time       *string        `json:"time"`
	Kind       view.EventKind `json:"kind"`
	Text       string         `json:"text"`
	Tick       int64          `json:"tick"`
	Leader     string         `json:"leader,omitempty"`
	Follower   string         `json:"follower,omitempty"`
	LagTicks   *int64         `json:"lag_ticks,omitempty"`
	LagSeconds *figure        `json:"lag_seconds,omitempty"`
	R          *figure        `json:"r,omitempty"`
	Channel    string         `json:"channel,omitempty"`
	Value      *figure        `json:"value,omitempty"`
	Source     string         `json:"source,omitempty"`
}

func eventOf(e view.Event) jsonEvent {
	line := jsonEvent{
		Time: known(e.Time.UTC().Format(time.RFC3339Nano), !e.Time.IsZero()), Kind: e.Kind, Text: e.Text, Tick: e.Tick,
		Leader: e.Leader, Follower: e.Follower, Channel: e.Channel, Source: e.Source,
	}
	if e.Leader != "" {
		line.LagTicks, line.LagSeconds, line.R = &e.Lag, new(figure(e.LagSeconds)), new(figure(e.R))
	}
	if e.Kind == view.Outlier || e.Kind == view.ChannelStuck {
		line.Value = new(figure(e.Value))
	}
	return line
}

// EventJSON gives an event as one line of JSON.
func EventJSON(e view.Event) []byte {
	var data bytes.Buffer
	out := json.NewEncoder(terminalSafe{&data})
	out.SetEscapeHTML(false)
	_ = out.Encode(eventOf(e)) // Strings and figures always encode.
	return data.Bytes()
}
