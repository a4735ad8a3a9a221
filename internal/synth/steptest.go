package synth

import "cmp"

// StepTestTable is a heater that is switched by hand every few minutes, and a probe
// downstream: dead time 8 s, time constant 60 s, 0.6 °C per %. After half an hour
// the flow is halved, which doubles the dead time.
func StepTestTable(seed uint64, rows int) Table {
	const halfHour, room = 1800, 20
	rng, rows := NewRand(seed), cmp.Or(rows, halfHour)
	var heater []float64
	for len(heater) < rows {
		heater = append(heater, StepTest(rng, halfHour, 6)...)
	}
	heater = heater[:rows]
	full, halved := Plant{0.6, 8, 60}.Respond(heater), Plant{0.6, 16, 60}.Respond(heater)
	outlet := mapped(full, func(t, rise float64) float64 {
		if t >= halfHour {
			rise = halved[int(t)]
		}
		return room + rise
	})
	return Table{Names: []string{"heater (%)", "outlet (°C)"}, Columns: [][]float64{heater, Rounded(Probe(rng, outlet), 0.01)}, Step: 1}
}
