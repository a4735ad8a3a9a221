package main

import "testing"

func TestAPagesCommandCanBeTypedAndHasNoSecret(t *testing.T) {
	got := commandLine([]string{"report", "mqtt://ann:hunter2@broker/lab/#", "--socket=nats://hunter2@host/x?token=hunter2", "it's.csv", "--format", "html"})
	if want := `lagtop report 'mqtt://broker/lab/#' '--socket=nats://host/x?...' 'it'\''s.csv' --format html`; got != want {
		t.Errorf("got %s", got)
	}
}
