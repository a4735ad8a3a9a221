package vocab

import "testing"

func TestWhatANameSays(t *testing.T) {
	for _, c := range []struct {
		name              string
		clock, identifier bool
		unit              float64
	}{
		{"elapsedTime (ms)", true, false, 1e-3},
		{"t_us", true, false, 1e-6},
		{"Zeit in Stunden", false, false, 3600},
		{"response time", false, false, 0},
		{"deviceId", false, true, 0},
		{"grid", false, false, 0},
	} {
		if title := TitleOf(c.name); title.NamesClock() != c.clock || title.NamesIdentifier() != c.identifier || title.Unit() != c.unit {
			t.Errorf("%q: clock %v, identifier %v, unit %v", title, title.NamesClock(), title.NamesIdentifier(), title.Unit())
		}
	}
}

func TestAUnitIsANameOnlyBesideOtherNames(t *testing.T) {
	if !NamesNothing("kPa", []string{"s", "kPa", "rpm"}) || !NamesNothing("col2", nil) || NamesNothing("Volts", []string{"Time", "Volts", "Amps"}) {
		t.Error("a header of units is not told from one of names")
	}
}
