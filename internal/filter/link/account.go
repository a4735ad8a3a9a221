package link

// Account says what became of every frame: Received = Used + Skipped() + Waiting.
type Account struct {
	Received, Used int64
	// Waiting frames are held until those before them come. Finish leaves none.
	Waiting int64
	// Damaged counts each stretch of bytes that was no frame as one.
	Damaged int64
	// Refused frames failed a check of version, signature, age or a limit, or
	// were echoes of replies.
	Refused int64
	// Repeated frames had come before, or came after they were given up. They
	// are no fault: a one-way link sends every frame three times.
	Repeated int64
	// Unusable frames were malformed, found no room to wait, or fell between a
	// loss, or a late start, and the next key frame.
	Unusable int64
}

// Skipped counts the frames that gave nothing, and never will.
func (a Account) Skipped() int64 { return a.Damaged + a.Refused + a.Repeated + a.Unusable }

// account derives Used, so that it also adds up for a saved state that lacks some counts.
func (s *receiverState) account() Account {
	a := Account{
		Received: s.Frames + s.Damaged + s.Refused, Waiting: int64(s.held()),
		Damaged: s.Damaged, Refused: s.Refused, Repeated: s.Repeated, Unusable: s.Unusable,
	}
	a.Used = a.Received - a.Skipped() - a.Waiting
	return a
}
