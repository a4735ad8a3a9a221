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

// The bits in each nibble, then constants of 32 bits.
DATA constants<>+0(SB)/8, $0x0302020102010100
DATA constants<>+8(SB)/8, $0x0403030203020201
DATA constants<>+16(SB)/4, $0x0f0f0f0f
DATA constants<>+20(SB)/4, $0x01010101
DATA constants<>+24(SB)/4, $0x00010001
GLOBL constants<>(SB), RODATA|NOPTR, $28

#define COUNT256(at, y, sum) \
	VPBROADCASTD at(R8), Y10   \
	VPXOR        y, Y10, Y10   \
	VPSHUFB      Y10, Y15, Y10 \
	VPADDB       Y10, sum, sum

// WIDEN adds up the bytes of both nibbles' counts, which together could overflow.
#define WIDEN(low, high) \
	VPMADDUBSW Y8, low, low   \
	VPMADDUBSW Y8, high, high \
	VPADDW     high, low, low \
	VPMADDWD   Y9, low, low   \
	VPADDD     (SP), low, low

// func halfGroupAVX2(peaks *peak, nibbles *[2]uint32, group *uint32, words, shifts int)
TEXT ·halfGroupAVX2(SB), NOSPLIT, $32-40
	MOVQ nibbles+8(FP), SI
	MOVQ group+16(FP), DI
	MOVQ words+24(FP), BX
	MOVQ shifts+32(FP), DX

	IMUL3Q         $-16, BX, AX
	VMOVD          AX, X0
	VPBROADCASTD   X0, Y0
	VMOVDQU        Y0, (SP)      // minus half of the bits
	VBROADCASTI128 constants<>+0(SB), Y15
	VPBROADCASTD   constants<>+16(SB), Y14
	VPXOR          Y13, Y13, Y13 // the shift
	VPXOR          Y12, Y12, Y12 // the best peaks
	VPXOR          Y11, Y11, Y11 // d of the shift before

shifts:
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6
	VPXOR Y7, Y7, Y7
	MOVQ  SI, R8
	MOVQ  DI, R9
	MOVQ  BX, CX

words:
	VMOVDQU (R9), Y8
	VPSRLD  $4, Y8, Y9
	VPAND   Y14, Y8, Y8
	VPAND   Y14, Y9, Y9
	COUNT256(0, Y8, Y0)
	COUNT256(4, Y9, Y4)
	COUNT256(8, Y8, Y1)
	COUNT256(12, Y9, Y5)
	COUNT256(16, Y8, Y2)
	COUNT256(20, Y9, Y6)
	COUNT256(24, Y8, Y3)
	COUNT256(28, Y9, Y7)
	ADDQ    $8, R8
	ADDQ    $64, R9
	DECQ    CX
	JNZ     words

	VPBROADCASTD constants<>+20(SB), Y8
	VPBROADCASTD constants<>+24(SB), Y9
	WIDEN(Y0, Y4)
	WIDEN(Y1, Y5)
	WIDEN(Y2, Y6)
	WIDEN(Y3, Y7)
	VPCMPEQD     Y10, Y10, Y10
	SCORE(Y0, Y11, Y4, Y5, Y13, Y10, Y12, VPOR)
	SCORE(Y1, Y0, Y4, Y5, Y13, Y10, Y12, VPOR)
	SCORE(Y2, Y1, Y4, Y5, Y13, Y10, Y12, VPOR)
	SCORE(Y3, Y2, Y4, Y5, Y13, Y10, Y12, VPOR)
	VMOVDQA      Y3, Y11
	ADDQ         $32, SI
	SUBQ         $4, DX
	JNZ          shifts

	MOVQ    peaks+0(FP), AX
	VMOVDQU Y12, (AX)
	VZEROUPPER
	RET
