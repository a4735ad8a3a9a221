//go:build !noasm

#include "textflag.h"

// The bytes of a window are sorted into bit masks at once, so that finding where
// a number ends need not wait for the one before. Its digits are then shuffled
// to the right of a register, without the mark, and multiplied up in pairs.

#define WINDOW 64
#define LONGEST 15

// Sixteen bytes from ramp+n move n characters to the right, with zeros before them.
DATA ramp<>+0(SB)/8, $0xf7f6f5f4f3f2f1f0
DATA ramp<>+8(SB)/8, $0xfffefdfcfbfaf9f8
DATA ramp<>+16(SB)/8, $0x0706050403020100
DATA ramp<>+24(SB)/8, $0x0f0e0d0c0b0a0908

// Adding sixteen bytes from ramp+32+n passes over a mark that is the n-th
// character from the end. With no mark, n is 17.
DATA ramp<>+32(SB)/8, $0xffffffffffffffff
DATA ramp<>+40(SB)/8, $0xffffffffffffffff
DATA ramp<>+48(SB)/8, $0x00000000000000ff
DATA ramp<>+56(SB)/8, $0
GLOBL ramp<>(SB), RODATA|NOPTR, $72

// The factors of neighbouring digits, pairs and fours; then '0', 9 and '-'.
DATA splats<>+0(SB)/4, $0x010a010a
DATA splats<>+4(SB)/4, $0x00010064
DATA splats<>+8(SB)/4, $0x00012710
DATA splats<>+12(SB)/4, $0x30303030
DATA splats<>+16(SB)/4, $0x09090909
DATA splats<>+20(SB)/4, $0x2d2d2d2d
GLOBL splats<>(SB), RODATA|NOPTR, $24

// GATHER makes a bit of each byte of Y2 and Y3.
#define GATHER(mask) VPMOVMSKB Y2, mask; VPMOVMSKB Y3, AX; SHLQ $32, AX; ORQ AX, mask
#define FIND(y, mask) VPCMPEQB y, Y0, Y2; VPCMPEQB y, Y1, Y3; GATHER(mask)

// func scanShortAVX2(dst []float64, b []byte, delimiter, mark byte) (count, end int)
TEXT ·scanShortAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), R8   // the numbers still wanted
	MOVQ b_base+24(FP), SI   // the window
	MOVQ SI, R9              // where the last number ended
	XORL BX, BX              // where in the window the next begins
	LEAQ ramp<>(SB), R14
	MOVQ $·exactPowers(SB), R15

	VPBROADCASTD splats<>+0(SB), X12
	VPBROADCASTD splats<>+4(SB), X13
	VPBROADCASTD splats<>+8(SB), X14
	VPBROADCASTD splats<>+12(SB), Y8
	VPBROADCASTD splats<>+16(SB), Y9
	VPBROADCASTD splats<>+20(SB), Y10
	VPBROADCASTB mark+49(FP), Y11

window:
	// R10 has the digits, R11 the marks, R12 the signs and R13 the ends.
	ADDQ     BX, SI
	XORL     BX, BX
	MOVQ     b_base+24(FP), AX
	ADDQ     b_len+32(FP), AX
	SUBQ     SI, AX
	CMPQ     AX, $(WINDOW+16)
	JLT      done
	VMOVDQU  (SI), Y0
	VMOVDQU  32(SI), Y1
	FIND(Y11, R11)
	FIND(Y10, R12)
	VPSUBB   Y8, Y0, Y0
	VPSUBB   Y8, Y1, Y1
	VPMINUB  Y9, Y0, Y2
	VPMINUB  Y9, Y1, Y3
	VPCMPEQB Y0, Y2, Y2
	VPCMPEQB Y1, Y3, Y3
	GATHER(R10)
	MOVQ     R10, R13
	ORQ      R11, R13
	MOVQ     R13, AX
	ORQ      R12, AX
	ADDQ     AX, AX
	ANDNQ    R12, AX, R12 // a minus is a sign only at the start
	ORQ      R12, R13
	NOTQ     R13
	TESTQ    R13, R13
	JEQ      done

number:
	// DX is its end, and CX its length and then how far its mark is from the end, or 0.
	TZCNTQ  R13, DX
	MOVQ    DX, CX
	SUBQ    BX, CX
	CMPQ    CX, $LONGEST
	JHI     done
	SHRXQ   BX, R10, AX
	BZHIQ   CX, AX, AX
	JEQ     blank
	VMOVDQU (R14)(CX*1), X1
	SHRXQ   BX, R11, AX
	BZHIQ   CX, AX, AX
	BLSRQ   AX, AX
	JNE     done
	SHRXQ   BX, R11, AX
	BTSQ    CX, AX
	TZCNTQ  AX, AX
	SUBQ    AX, CX
	MOVL    $17, AX
	CMOVQNE CX, AX
	VPADDB  32(R14)(AX*1), X1, X1
	CMPQ    CX, $1
	ADCQ    $-1, CX // the digits after the mark

	VMOVDQU    (SI)(BX*1), X0
	VPSUBUSB   X8, X0, X0 // a sign becomes a 0
	VPSHUFB    X1, X0, X0
	VPMADDUBSW X12, X0, X0
	VPMADDWD   X13, X0, X0
	VPACKUSDW  X0, X0, X0
	VPMADDWD   X14, X0, X0
	VCVTDQ2PD  X0, X0
	VPERMILPD  $1, X0, X1
	VMULSD     (8*8)(R15), X0, X0 // by 1e8
	VADDSD     X1, X0, X0
	VDIVSD     (R15)(CX*8), X0, X0
	SHRXQ      BX, R12, AX
	SHLQ       $63, AX
	VMOVQ      AX, X1
	VPOR       X1, X0, X0

	MOVBLZX (SI)(DX*1), AX
	CMPB    AX, delimiter+48(FP)
	JNE     last
	VMOVSD  X0, (DI)
	ADDQ    $8, DI
	LEAQ    (SI)(DX*1), R9
	DECQ    R8
	JEQ     done

next:
	LEAQ  1(DX), BX
	BLSRQ R13, R13
	JNE   number
	JMP   window

blank:
	CMPB (SI)(BX*1), $' '
	JEQ  next
	JMP  done

last:
	ORB    $0x20, AX
	CMPB   AX, $'e'
	JEQ    done
	VMOVSD X0, (DI)
	LEAQ   (SI)(DX*1), R9
	DECQ   R8

done:
	MOVQ dst_len+8(FP), AX
	SUBQ R8, AX
	MOVQ AX, count+56(FP)
	SUBQ b_base+24(FP), R9
	MOVQ R9, end+64(FP)
	VZEROUPPER
	RET
