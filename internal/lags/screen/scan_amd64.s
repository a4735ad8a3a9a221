//go:build !noasm

#include "textflag.h"

// SCORE takes one shift's d into the best peaks, and moves on to the next shift.
// It spoils before, which is the d of the shift before.
#define SCORE(d, before, a, b, shift, minusOne, best, OR) \
	VPADDD  d, before, before      \
	VPABSD  before, before         \
	VPADDD  before, before, before \
	VPABSD  d, a                   \
	VPADDD  a, a, b                \
	VPADDD  a, b, a                \
	VPMAXUD a, before, a           \
	VPSLLD  $8, a, a               \
	OR      shift, a, a            \
	VPMAXUD a, best, best          \
	VPSUBD  minusOne, shift, shift

#define COUNT512(at, y, scratch, sum) \
	VPXORD.BCST at(R8), y, scratch \
	VPOPCNTD    scratch, scratch   \
	VPADDD      scratch, sum, sum

// func groupAVX512(peaks *peak, x, group *uint32, words, shifts int)
TEXT ·groupAVX512(SB), NOSPLIT, $0-40
	MOVQ x+8(FP), SI
	MOVQ group+16(FP), DI
	MOVQ words+24(FP), BX
	MOVQ shifts+32(FP), DX

	IMUL3Q       $-16, BX, AX
	VPBROADCASTD AX, Z15       // each count starts at minus half of the bits
	MOVL         $-1, AX
	VPBROADCASTD AX, Z14
	VPXORD       Z13, Z13, Z13 // the shift
	VPXORD       Z12, Z12, Z12 // the best peaks
	VPXORD       Z11, Z11, Z11 // d of the shift before

shifts:
	VMOVDQA32 Z15, Z0
	VMOVDQA32 Z15, Z1
	VMOVDQA32 Z15, Z2
	VMOVDQA32 Z15, Z3
	MOVQ      SI, R8
	MOVQ      DI, R9
	MOVQ      BX, CX

words:
	VMOVDQU32 (R9), Z4
	VMOVDQU32 64(R9), Z5
	COUNT512(0, Z4, Z6, Z0)
	COUNT512(4, Z4, Z7, Z1)
	COUNT512(8, Z4, Z8, Z2)
	COUNT512(12, Z4, Z9, Z3)
	COUNT512(4, Z5, Z6, Z0)
	COUNT512(8, Z5, Z7, Z1)
	COUNT512(12, Z5, Z8, Z2)
	COUNT512(16, Z5, Z9, Z3)
	ADDQ      $8, R8
	ADDQ      $128, R9
	SUBQ      $2, CX
	JNZ       words

	SCORE(Z0, Z11, Z4, Z5, Z13, Z14, Z12, VPORD)
	SCORE(Z1, Z0, Z4, Z5, Z13, Z14, Z12, VPORD)
	SCORE(Z2, Z1, Z4, Z5, Z13, Z14, Z12, VPORD)
	SCORE(Z3, Z2, Z4, Z5, Z13, Z14, Z12, VPORD)
	VMOVDQA32 Z3, Z11
	ADDQ      $16, SI
	SUBQ      $4, DX
	JNZ       shifts

	MOVQ      peaks+0(FP), AX
	VMOVDQU32 Z12, (AX)
	VZEROUPPER
	RET

#define LOOK(at, low, high) \
	VBROADCASTI128 at(R8), Y10   \
	VPSHUFB        Y8, Y10, Y11  \
	VPSHUFB        Y9, Y10, Y10  \
	VPADDB         Y11, low, low \
	VPADDB         Y10, high, high

// WIDEN adds 32 counts of a byte to those of 16 bits on the stack, and clears them.
#define WIDEN(bytes, half, at) \
	VEXTRACTI128 $1, bytes, X9        \
	VPMOVZXBW    half, Y8             \
	VPMOVZXBW    X9, Y9               \
	VPADDW       at(SP), Y8, Y8       \
	VPADDW       (at+32)(SP), Y9, Y9  \
	VMOVDQU      Y8, at(SP)           \
	VMOVDQU      Y9, (at+32)(SP)      \
	VPXOR        bytes, bytes, bytes

// func nibblesAVX2(peaks *peak, tables *[16]byte, nibbles *byte, before *[rackRows]int32, words, shifts int)
//
// The stack holds d for each of four shifts and 64 sketches.
TEXT ·nibblesAVX2(SB), 0, $512-48
	MOVQ tables+8(FP), SI
	MOVQ nibbles+16(FP), DI
	MOVQ words+32(FP), BX
	MOVQ shifts+40(FP), DX

	IMUL3Q       $-16, BX, AX
	VMOVD        AX, X15
	VPBROADCASTW X15, Y15      // each count starts at minus half of the bits
	VPCMPEQD     Y14, Y14, Y14
	VPXOR        Y13, Y13, Y13 // the first of the four shifts

shifts:
	XORQ AX, AX

start:
	VMOVDQU Y15, (SP)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, $512
	JNE     start

	VPXOR  Y0, Y0, Y0
	VPXOR  Y1, Y1, Y1
	VPXOR  Y2, Y2, Y2
	VPXOR  Y3, Y3, Y3
	VPXOR  Y4, Y4, Y4
	VPXOR  Y5, Y5, Y5
	VPXOR  Y6, Y6, Y6
	VPXOR  Y7, Y7, Y7
	MOVQ   SI, R8
	MOVQ   DI, R9
	IMUL3Q $8, BX, R10

run:
	// A byte holds the counts of 63 nibbles.
	MOVQ    $63, CX
	CMPQ    R10, CX
	CMOVQLT R10, CX
	SUBQ    CX, R10

nibble:
	VMOVDQU (R9), Y8
	VMOVDQU 32(R9), Y9
	LOOK(0, Y0, Y1)
	LOOK(128, Y2, Y3)
	LOOK(256, Y4, Y5)
	LOOK(384, Y6, Y7)
	ADDQ    $16, R8
	ADDQ    $64, R9
	DECQ    CX
	JNZ     nibble

	WIDEN(Y0, X0, 0)
	WIDEN(Y1, X1, 64)
	WIDEN(Y2, X2, 128)
	WIDEN(Y3, X3, 192)
	WIDEN(Y4, X4, 256)
	WIDEN(Y5, X5, 320)
	WIDEN(Y6, X6, 384)
	WIDEN(Y7, X7, 448)
	TESTQ R10, R10
	JNZ   run

	MOVQ peaks+0(FP), R8
	MOVQ before+24(FP), R9
	XORQ AX, AX

eight:
	VPMOVSXWD (SP)(AX*1), Y0
	VPMOVSXWD 128(SP)(AX*1), Y1
	VPMOVSXWD 256(SP)(AX*1), Y2
	VPMOVSXWD 384(SP)(AX*1), Y3
	VMOVDQU   (R9)(AX*2), Y11
	VMOVDQU   (R8)(AX*2), Y12
	VMOVDQA   Y13, Y10
	SCORE(Y0, Y11, Y4, Y5, Y10, Y14, Y12, VPOR)
	SCORE(Y1, Y0, Y4, Y5, Y10, Y14, Y12, VPOR)
	SCORE(Y2, Y1, Y4, Y5, Y10, Y14, Y12, VPOR)
	SCORE(Y3, Y2, Y4, Y5, Y10, Y14, Y12, VPOR)
	VMOVDQU   Y3, (R9)(AX*2)
	VMOVDQU   Y12, (R8)(AX*2)
	ADDQ      $16, AX
	CMPQ      AX, $128
	JNE       eight

	VMOVDQA Y10, Y13
	ADDQ    $512, SI
	SUBQ    $4, DX
	JNZ     shifts

	VZEROUPPER
	RET
