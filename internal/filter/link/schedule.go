package link

// A record that is not an update holds one of these operations.
const (
	opRun     = iota // nothing but its suppressed samples
	opChannel        // names the next channel
	opLayout         // begins a new layout, for the coming row
	opMembers        // adds a run of channels to it
	opSelect         // gives the coming row's layout
	opTime           // gives its time
	opStep           // gives its layout's time step
	opBreak          // says that the sender lost data before it
	opUntimed        // says that it has no time
	opLimits         // gives the values of δ that the receiver may ask for
)

// A channel's flags.
const (
	channelHeld = 1 << iota
	channelWraps
)

// Limits between one key frame and the next.
const (
	// MaxChannels is the most that a link carries.
	MaxChannels = 2048
	maxLayouts  = 1024
	maxMembers  = 1 << 16 // of all layouts together
	maxName     = 255
	maxDecimals = 18
)

// layout is a set of channels that share rows, with a clock of its own so that
// devices of different rates can be interleaved cheaply.
type layout struct {
	Members    []int32
	Last, Step int64
	// Next is the layout that followed this one last time.
	Next int
}

// schedule predicts each row's channels and time. Both ends keep it equal.
// Times are whole numbers of the stream's decimal unit.
type schedule struct {
	Layouts           []layout
	Members           int
	Current, Previous int
	Time              int64
}

func (s *schedule) addLayout() {
	s.Current = len(s.Layouts)
	s.Layouts = append(s.Layouts, layout{Next: s.Current})
}

func (s *schedule) addMembers(first, count int32) {
	l := &s.Layouts[s.Current]
	for i := range count {
		l.Members = append(l.Members, first+i)
	}
	s.Members += int(count)
}

func (s *schedule) predictTime() int64 {
	l := &s.Layouts[s.Current]
	return max(l.Last+l.Step, s.Time)
}

func (s *schedule) endRow(time int64) {
	s.Layouts[s.Previous].Next = s.Current
	l := &s.Layouts[s.Current]
	l.Last, s.Time = time, time
	s.Previous, s.Current = s.Current, l.Next
}
