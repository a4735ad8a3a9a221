//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// This is Source.Step under the auto model, for four sources. Each part is named
// for the Go function that it follows, operation for operation, so that the bits
// are the same. A condition becomes a mask; a part is skipped only when no lane
// needs it. The destination is the last operand, and "a, b" subtracts, divides
// or compares b by a.

// DI has the lanes, BX the constants and SI the step. Y4 to Y10 are scratch.
#define READING Y0
#define DELTA   Y1
#define SENT    Y2
#define MOVED   Y3
#define WINNER  Y3 // if the lane sends; it takes over from MOVED
#define T       Y11 // the macros' own
#define U       Y12
#define ZERO    Y13
#define TINY    Y14
#define ABS     Y15

// Offsets in lanes.trackers, and of an older change or tap.
#define LEVEL (lanes_trackers+0*trackerLanes__size)
#define LINE  (lanes_trackers+1*trackerLanes__size)
#define LONG  (lanes_trackers+2*trackerLanes__size)
#define SHORT (lanes_trackers+3*trackerLanes__size)
#define AT(field, k) (field+32*k)(DI)
#define OF(tracker, field) (tracker+field)(DI)

#define LESS     $0x11
#define NOT_LESS $0x15
#define BEYOND   $0x16 // or NaN

#define SKIP_UNLESS(mask, label) VTESTPD mask, mask; JEQ label
#define SET(mask, v, field) VMOVUPD field, T; VBLENDVPD mask, v, T, T; VMOVUPD T, field
#define COPY(mask, from, field) VMOVUPD from, U; SET(mask, U, field)
#define ADD(mask, v, field) VANDPD mask, v, T; VADDPD field, T, T; VMOVUPD T, field
#define COUNT(mask, field) VMOVDQU field, T; VPSUBQ mask, T, T; VMOVDQU T, field
#define MISSES(v, mask) VSUBPD READING, v, mask; VANDPD ABS, mask, mask; VCMPPD BEYOND, DELTA, mask, mask
#define FLUSH(v, bound) VANDPD ABS, v, T; VCMPPD LESS, bound, T, T; VANDNPD v, T, v

#define PUSH(v, changes) \
	VMOVUPD AT(changes, 2), T; VMOVUPD T, AT(changes, 3); \
	VMOVUPD AT(changes, 1), T; VMOVUPD T, AT(changes, 2); \
	VMOVUPD AT(changes, 0), T; VMOVUPD T, AT(changes, 1); \
	VMOVUPD v, AT(changes, 0)

#define COPY_ALL(mask, from, to) \
	COPY(mask, AT(from, 0), AT(to, 0)); COPY(mask, AT(from, 1), AT(to, 1)); \
	COPY(mask, AT(from, 2), AT(to, 2)); COPY(mask, AT(from, 3), AT(to, 3))

#define TAP(changes, taps, k, v) VMOVUPD AT(changes, k), v; VMULPD AT(taps, k), v, v

#define RESONATE(changes, taps, v) \
	TAP(changes, taps, 3, v);                 \
	TAP(changes, taps, 2, T); VADDPD T, v, v; \
	TAP(changes, taps, 1, T); VADDPD T, v, v; \
	TAP(changes, taps, 0, T); VADDPD T, v, v; \
	FLUSH(v, TINY);                           \
	PUSH(v, changes)

// TIDY takes the lanes that are due in Y4, and their bound for FLUSH in Y5.
#define TIDY(t) \
	VMOVUPD OF(t, trackerLanes_level), Y6;            \
	VMOVUPD OF(t, trackerLanes_slope), Y7;            \
	VMOVUPD OF(t, trackerLanes_serverSlope), Y8;      \
	VADDPD  Y6, Y7, Y9;                               \
	VANDPD  ABS, Y9, Y9;                              \
	VCMPPD  BEYOND, laneConstants_largest(BX), Y9, Y9; \
	VANDPD  Y4, Y9, Y9;                               \
	VBLENDVPD Y9, READING, Y6, Y6;                    \
	VANDNPD Y7, Y9, Y7;                               \
	FLUSH(Y6, Y5); FLUSH(Y7, Y5); FLUSH(Y8, Y5);      \
	VMOVUPD Y6, OF(t, trackerLanes_level);            \
	VMOVUPD Y7, OF(t, trackerLanes_slope);            \
	VMOVUPD Y8, OF(t, trackerLanes_serverSlope)

#define TRACK(t, gain, slopeGain, damping) \
	VMOVUPD OF(t, trackerLanes_level), Y4; \
	VMOVUPD OF(t, trackerLanes_slope), Y5; \
	VMULPD  damping(BX), Y5, Y5;           \
	VSUBPD  Y4, READING, Y6;               \
	VSUBPD  Y5, Y6, Y6;                    \
	VADDPD  Y5, Y4, Y4;                    \
	VMULPD  gain(BX), Y6, Y7;              \
	VADDPD  Y7, Y4, Y4;                    \
	VMULPD  slopeGain(BX), Y6, Y7;         \
	VADDPD  Y7, Y5, Y5;                    \
	VMOVUPD Y4, OF(t, trackerLanes_level); \
	VMOVUPD Y5, OF(t, trackerLanes_slope)

// REHEARSE takes the weight in Y5.
#define REHEARSE(t, damping) \
	VMOVUPD   OF(t, trackerLanes_serverSlope), Y6;     \
	VMULPD    damping(BX), Y6, Y6;                     \
	VADDPD    OF(t, trackerLanes_serverLevel), Y6, Y7; \
	MISSES(Y7, Y8);                                    \
	VBLENDVPD Y8, OF(t, trackerLanes_level), Y7, Y7;   \
	VBLENDVPD Y8, OF(t, trackerLanes_slope), Y6, Y6;   \
	VMOVUPD   Y7, OF(t, trackerLanes_serverLevel);     \
	VMOVUPD   Y6, OF(t, trackerLanes_serverSlope);     \
	ADD(Y8, Y5, OF(t, trackerLanes_cost))

#define RESUME(t, mask) \
	COPY(mask, OF(t, trackerLanes_level), OF(t, trackerLanes_serverLevel)); \
	COPY(mask, OF(t, trackerLanes_slope), OF(t, trackerLanes_serverSlope))

// CHEAPER keeps the least cost in Y5 and its shape in Y6.
#define CHEAPER(cost, shape) \
	VCMPPD    LESS, Y5, cost, T; \
	VMINPD    Y5, cost, Y5;      \
	VBLENDVPD T, shape(BX), Y6, Y6

#define TRY(t, shape) VMOVUPD OF(t, trackerLanes_cost), Y7; CHEAPER(Y7, shape)

// SHRINK divides by the weight in Y5, in the lanes of Y6.
#define SHRINK(cost) VMOVUPD cost, U; VDIVPD Y5, U, U; FLUSH(U, TINY); SET(Y6, U, cost)

// FOLLOW takes a tracker's level, slope and damping into Y6 to Y8, where Y4 is its shape.
#define FOLLOW(t, shape, damping) \
	VPCMPEQQ  shape(BX), Y4, T;                     \
	VBLENDVPD T, OF(t, trackerLanes_level), Y6, Y6; \
	VBLENDVPD T, OF(t, trackerLanes_slope), Y7, Y7; \
	VBLENDVPD T, damping(BX), Y8, Y8

// TRAVEL rounds v to whole units of δ, as whole does, and scales it back, as
// course.set does. Adding 0 clears the sign of a zero.
#define TRAVEL(v, unit) \
	VMULPD   unit(BX), DELTA, T;                        \
	VDIVPD   T, v, v;                                   \
	VANDPD   ABS, v, T;                                 \
	VCMPPD   LESS, laneConstants_largestWhole(BX), T, T; \
	VROUNDPD $8, v, v;                                  \
	VANDPD   T, v, v;                                   \
	VADDPD   ZERO, v, v;                                \
	VMULPD   unit(BX), v, v;                            \
	VMULPD   DELTA, v, v

#define SEND_CHANGE(k, mask) \
	VMOVUPD AT(lanes_changes, k), U;     \
	TRAVEL(U, laneConstants_offsetUnit); \
	SET(mask, U, AT(lanes_courseChanges, k))

// func stepLanesAVX2(l *lanes, c *laneConstants, steps []laneStep)
TEXT ·stepLanesAVX2(SB), NOSPLIT, $0-40
	MOVQ    l+0(FP), DI
	MOVQ    c+8(FP), BX
	MOVQ    steps_base+16(FP), SI
	MOVQ    steps_len+24(FP), CX
	VMOVUPD lanes_delta(DI), DELTA
	VMOVUPD laneConstants_tiny(BX), TINY
	VMOVUPD laneConstants_abs(BX), ABS
	VXORPD  ZERO, ZERO, ZERO

step:
	// course.predict. A shape with no slope has a slope of 0, and the changes
	// of one that is not resonant are set before they are next used.
	VMOVUPD   laneStep_reading(SI), READING
	VMOVUPD   lanes_slope(DI), Y5
	VMULPD    lanes_damping(DI), Y5, Y5
	FLUSH(Y5, TINY)
	VMOVUPD   Y5, lanes_slope(DI)
	VMOVDQU   lanes_hasPeriod(DI), Y7
	VANDPD    laneStep_usualChange(SI), Y7, Y7
	VMOVDQU   lanes_shape(DI), Y4
	VPCMPEQQ  laneConstants_seasonal(BX), Y4, Y6
	VBLENDVPD Y6, Y7, Y5, Y5
	VPCMPEQQ  laneConstants_resonant(BX), Y4, Y6
	SKIP_UNLESS(Y6, begin)
	RESONATE(lanes_courseChanges, lanes_courseTaps, Y7)
	VBLENDVPD Y6, Y7, Y5, Y5

begin:
	// sourceState.begin, and the counts. Y10 keeps the prediction.
	VADDPD    lanes_level(DI), Y5, Y10
	MISSES(Y10, SENT)
	VMOVUPD   Y10, laneStep_expected(SI)
	VMOVDQU   SENT, laneStep_sent(SI)
	VMOVUPD   lanes_held(DI), Y4
	MISSES(Y4, MOVED)
	VBLENDVPD MOVED, READING, Y4, Y4
	VMOVUPD   Y4, lanes_held(DI)
	COUNT(SENT, lanes_sent(DI))
	COUNT(MOVED, lanes_deadbandSent(DI))

	// The update is worked out as if every lane sent, so that its long chain of
	// operations need not wait for the prediction.
	VPAND    laneConstants_deadbandEarning(BX), MOVED, Y4
	VPADDQ   lanes_credit(DI), Y4, Y4
	VMOVDQU  laneConstants_updateCost(BX), Y5
	VPCMPGTQ Y4, Y5, Y6
	VMOVDQU  Y6, lanes_broke(DI)
	VPAND    SENT, Y5, Y5
	VPSUBQ   Y5, Y4, Y4
	VMOVDQU  Y4, lanes_credit(DI)

	// chooser.tidy
	VMOVDQU  lanes_count(DI), Y4
	VPAND    laneConstants_tidyMask(BX), Y4, Y4
	VPCMPEQQ ZERO, Y4, Y4
	SKIP_UNLESS(Y4, observe)
	VANDPD   TINY, Y4, Y5
	TIDY(LEVEL); TIDY(LINE); TIDY(LONG); TIDY(SHORT)

observe:
	// chooser.observe
	VSUBPD   OF(LEVEL, trackerLanes_level), READING, Y4
	VMULPD   laneConstants_levelGain(BX), Y4, Y4
	VADDPD   OF(LEVEL, trackerLanes_level), Y4, Y4
	VMOVUPD  Y4, OF(LEVEL, trackerLanes_level)
	VSUBPD   OF(LINE, trackerLanes_level), READING, Y4
	VMOVUPD  Y4, OF(LINE, trackerLanes_slope)
	VMOVUPD  READING, OF(LINE, trackerLanes_level)
	TRACK(LONG, laneConstants_longGain, laneConstants_longSlopeGain, laneConstants_longDamping)
	TRACK(SHORT, laneConstants_shortGain, laneConstants_shortSlopeGain, laneConstants_shortDamping)
	VSUBPD   lanes_previous(DI), READING, Y4
	VMOVUPD  READING, lanes_previous(DI)
	PUSH(Y4, lanes_changes)
	VPCMPEQQ Y4, Y4, Y4
	COUNT(Y4, lanes_count(DI))

	// Y4 has the lanes that rehearse, and Y9 those that are awake after this step.
	VMOVDQU  lanes_rest(DI), Y5
	VPCMPEQQ ZERO, Y5, Y4
	VPCMPGTQ ZERO, Y5, Y6
	VPADDQ   Y6, Y5, Y5
	VMOVDQU  Y5, lanes_rest(DI)
	VPCMPEQQ ZERO, Y5, Y9

	// chooser.rehearse. A resting lane's weight is 0, and resume replaces the rest of what it does.
	VANDPD    lanes_weight(DI), Y4, Y5
	ADD(MOVED, Y5, lanes_holdCost(DI))
	VMOVDQU   lanes_winner(DI), WINNER
	SKIP_UNLESS(Y9, choose)
	REHEARSE(LEVEL, laneConstants_one)
	REHEARSE(LINE, laneConstants_one)
	REHEARSE(LONG, laneConstants_longDamping)
	REHEARSE(SHORT, laneConstants_shortDamping)
	RESONATE(lanes_serverChanges, lanes_taps, Y6)
	VADDPD    lanes_resonantLevel(DI), Y6, Y6
	MISSES(Y6, Y8)
	VBLENDVPD Y8, READING, Y6, Y6
	VMOVUPD   Y6, lanes_resonantLevel(DI)
	ADD(Y8, Y5, lanes_resonantCost(DI))
	COPY_ALL(Y8, lanes_changes, lanes_serverChanges)
	VANDPD    lanes_hasPeriod(DI), Y4, Y7
	SKIP_UNLESS(Y7, resume)
	VMOVUPD   lanes_seasonalLevel(DI), Y6
	VADDPD    laneStep_usualChange(SI), Y6, Y6
	MISSES(Y6, Y8)
	VANDPD    Y7, Y8, Y8
	VBLENDVPD Y8, READING, Y6, Y6
	SET(Y7, Y6, lanes_seasonalLevel(DI))
	ADD(Y8, Y5, lanes_seasonalCost(DI))

resume:
	// chooser.resume
	VANDNPD Y9, Y4, Y4
	SKIP_UNLESS(Y4, cheapest)
	RESUME(LEVEL, Y4); RESUME(LINE, Y4); RESUME(LONG, Y4); RESUME(SHORT, Y4)
	SET(Y4, READING, lanes_seasonalLevel(DI))
	SET(Y4, READING, lanes_resonantLevel(DI))
	COPY_ALL(Y4, lanes_changes, lanes_serverChanges)

cheapest:
	// chooser.cheapest
	VMOVUPD   lanes_weight(DI), Y4
	VMULPD    laneConstants_half(BX), Y4, Y6
	VMOVUPD   lanes_holdCost(DI), Y5
	VSUBPD    Y6, Y5, Y5
	VXORPD    Y6, Y6, Y6
	TRY(LEVEL, laneConstants_level)
	TRY(LINE, laneConstants_line)
	TRY(LONG, laneConstants_longArc)
	TRY(SHORT, laneConstants_shortArc)
	VMOVDQU   lanes_hasPeriod(DI), Y7
	VBLENDVPD Y7, lanes_seasonalCost(DI), Y5, Y7
	CHEAPER(Y7, laneConstants_seasonal)
	VMULPD    laneConstants_resonantLead(BX), Y5, Y5
	VMOVUPD   lanes_resonantCost(DI), Y7
	CHEAPER(Y7, laneConstants_resonant)
	VMOVDQU   lanes_broke(DI), Y7
	VANDNPD   Y9, Y7, Y7
	VBLENDVPD Y7, Y6, WINNER, WINNER
	SET(SENT, WINNER, lanes_winner(DI))

	// chooser.age, in the lanes that are awake and send.
	VANDPD    SENT, Y9, Y9
	VMOVDQU   lanes_trials(DI), Y5
	VPSUBQ    Y9, Y5, Y5
	VMOVDQU   laneConstants_trialUpdates(BX), Y6
	VPCMPGTQ  Y5, Y6, Y6
	VMOVDQU   lanes_count(DI), Y7
	VPCMPGTQ  laneConstants_restlessReadings(BX), Y7, Y7
	VPANDN    Y7, Y6, Y6
	VPAND     Y9, Y6, Y6
	VPANDN    Y5, Y6, Y5
	VMOVDQU   Y5, lanes_trials(DI)
	SKIP_UNLESS(Y6, grow)
	COPY(Y6, laneConstants_restReadings(BX), lanes_rest(DI))

grow:
	VMULPD    laneConstants_weightGrowth(BX), Y4, Y5
	VBLENDVPD Y9, Y5, Y4, Y5
	VMOVUPD   Y5, lanes_weight(DI)
	VCMPPD    NOT_LESS, laneConstants_heaviest(BX), Y5, Y6
	SKIP_UNLESS(Y6, choose)
	SHRINK(OF(LEVEL, trackerLanes_cost)); SHRINK(OF(LINE, trackerLanes_cost))
	SHRINK(OF(LONG, trackerLanes_cost)); SHRINK(OF(SHORT, trackerLanes_cost))
	SHRINK(lanes_seasonalCost(DI)); SHRINK(lanes_resonantCost(DI)); SHRINK(lanes_holdCost(DI))
	COPY(Y6, laneConstants_one(BX), lanes_weight(DI))

choose:
	// sourceState.send, chooser.choose and course.set. Y4 is the shape and Y5 the value.
	VMOVDQU   lanes_broke(DI), Y6
	VPANDN    WINNER, Y6, Y4
	VBLENDVPD Y6, lanes_held(DI), READING, Y5
	VPCMPEQQ  laneConstants_level(BX), Y4, Y6
	VBLENDVPD Y6, OF(LEVEL, trackerLanes_level), Y5, Y6
	VXORPD    Y7, Y7, Y7
	VXORPD    Y8, Y8, Y8
	VPCMPGTQ  laneConstants_level(BX), Y4, T
	VPCMPGTQ  laneConstants_shortArc(BX), Y4, U
	VPANDN    T, U, T
	SKIP_UNLESS(T, offset)
	FOLLOW(LINE, laneConstants_line, laneConstants_one)
	FOLLOW(LONG, laneConstants_longArc, laneConstants_longDamping)
	FOLLOW(SHORT, laneConstants_shortArc, laneConstants_shortDamping)
	TRAVEL(Y7, laneConstants_slopeUnit)

offset:
	VSUBPD    Y5, Y6, Y6
	TRAVEL(Y6, laneConstants_offsetUnit)
	VADDPD    Y5, Y6, Y6
	VBLENDVPD SENT, Y6, Y10, Y6
	VMOVUPD   Y6, lanes_level(DI)
	SET(SENT, Y7, lanes_slope(DI))
	SET(SENT, Y8, lanes_damping(DI))
	SET(SENT, Y4, lanes_shape(DI))
	VPCMPEQQ  laneConstants_resonant(BX), Y4, Y4
	SKIP_UNLESS(Y4, end)
	VANDPD    SENT, Y4, Y4
	SEND_CHANGE(0, Y4); SEND_CHANGE(1, Y4); SEND_CHANGE(2, Y4); SEND_CHANGE(3, Y4)
	VANDPD    lanes_newTaps(DI), Y4, Y4
	SKIP_UNLESS(Y4, end)
	COPY_ALL(Y4, lanes_taps, lanes_courseTaps)
	SET(Y4, ZERO, lanes_newTaps(DI))

end:
	// sourceState.end
	VBLENDVPD SENT, Y5, Y10, Y5
	VMOVUPD   Y5, laneStep_published(SI)
	VSUBPD    READING, Y5, Y5
	VANDPD    ABS, Y5, Y5
	VADDPD    lanes_sumError(DI), Y5, Y6
	VMOVUPD   Y6, lanes_sumError(DI)
	VMAXPD    lanes_maxError(DI), Y5, Y6
	VMOVUPD   Y6, lanes_maxError(DI)
	ADDQ      $laneStep__size, SI
	DECQ      CX
	JNE       step
	VZEROUPPER
	RET
