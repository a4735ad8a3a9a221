package sample

import (
	"errors"
	"time"
)

// ParseZone reads a zone's name or its offset.
func ParseZone(name string) (*time.Location, error) {
	if t, err := time.Parse("-07:00", name); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, errors.New("want a zone such as Europe/Paris, Local or +02:00")
	}
	return zone, nil
}
