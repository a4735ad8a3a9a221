//go:build !noasm

#include "textflag.h"

// Both widths add in the same order, and so give the same bits.

#define SEGMENT 256
#define IMAGINARY 128

#define CLEAR \
	VXORPS Y0, Y0, Y0; VXORPS Y1, Y1, Y1; VXORPS Y2, Y2, Y2; VXORPS Y3, Y3, Y3; \
	VXORPS Y4, Y4, Y4; VXORPS Y5, Y5, Y5; VXORPS Y6, Y6, Y6; VXORPS Y7, Y7, Y7

// CROSS takes one vector of frequencies at a time, at offset BX, through all the
// segments. s0 to s7 are the real and imaginary sums of the four pairs.
#define CROSS(width, s0, s1, s2, s3, s4, s5, s6, s7, a0, b0, a1, b1, c0, d0, c1, d1) \
	XORL BX, BX;                      \
vector:                                   \
	CLEAR;                            \
	MOVQ BX, AX;                      \
	JMP  test;                        \
segment:                                  \
	VMOVUPS (R8)(AX*1), a0;           \
	VMOVUPS (R9)(AX*1), a1;           \
	VMOVUPS (R10)(AX*1), c0;          \
	VMOVUPS (R11)(AX*1), c1;          \
	VMOVUPS IMAGINARY(R8)(AX*1), b0;  \
	VMOVUPS IMAGINARY(R9)(AX*1), b1;  \
	VMOVUPS IMAGINARY(R10)(AX*1), d0; \
	VMOVUPS IMAGINARY(R11)(AX*1), d1; \
	VFMADD231PS a0, c0, s0; VFMADD231PS b0, c0, s1;  \
	VFMADD231PS a0, c1, s2; VFMADD231PS b0, c1, s3;  \
	VFMADD231PS a1, c0, s4; VFMADD231PS b1, c0, s5;  \
	VFMADD231PS a1, c1, s6; VFMADD231PS b1, c1, s7;  \
	VFMADD231PS b0, d0, s0; VFNMADD231PS a0, d0, s1; \
	VFMADD231PS b0, d1, s2; VFNMADD231PS a0, d1, s3; \
	VFMADD231PS b1, d0, s4; VFNMADD231PS a1, d0, s5; \
	VFMADD231PS b1, d1, s6; VFNMADD231PS a1, d1, s7; \
	ADDQ $SEGMENT, AX;                \
test:                                     \
	CMPQ AX, CX;                      \
	JLT  segment;                     \
	VMOVUPS s0, (DI)(BX*1);        VMOVUPS s1, IMAGINARY(DI)(BX*1);           \
	VMOVUPS s2, SEGMENT(DI)(BX*1); VMOVUPS s3, (SEGMENT+IMAGINARY)(DI)(BX*1); \
	VMOVUPS s4, (SI)(BX*1);        VMOVUPS s5, IMAGINARY(SI)(BX*1);           \
	VMOVUPS s6, SEGMENT(SI)(BX*1); VMOVUPS s7, (SEGMENT+IMAGINARY)(SI)(BX*1); \
	ADDQ $width, BX;                  \
	CMPQ BX, $IMAGINARY;              \
	JLT  vector;                      \
	VZEROUPPER

#define CROSS_ARGUMENTS \
	MOVQ  ofX0+0(FP), DI;      \
	MOVQ  ofX1+8(FP), SI;      \
	MOVQ  x0_base+16(FP), R8;  \
	MOVQ  x0_len+24(FP), CX;   \
	MOVQ  x1_base+40(FP), R9;  \
	MOVQ  y0_base+64(FP), R10; \
	MOVQ  y1_base+88(FP), R11; \
	IMULQ $SEGMENT, CX

// ROWS points SI at the first row and R8 at the fifth. BX is the bytes between
// rows and R9 three times that.
#define ROWS \
	MOVQ t+0(FP), DI;           \
	MOVQ values_base+8(FP), SI; \
	MOVQ stride+32(FP), BX;     \
	SHLQ $2, BX;                \
	LEAQ (BX)(BX*2), R9;        \
	LEAQ (SI)(BX*4), R8

#define ROW(value, low, high) \
	VBROADCASTSS value, Y10;   \
	VFMADD231PS  Y10, Y8, low; \
	VFMADD231PS  Y10, Y9, high

// func crossAVX512(ofX0, ofX1 *twoSegments, x0, x1, y0, y1 Spectrum)
TEXT ·crossAVX512(SB), NOSPLIT, $0-112
	CROSS_ARGUMENTS
	CROSS(64, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11, Z12, Z13, Z14, Z15)
	RET

// func crossAVX2(ofX0, ofX1 *twoSegments, x0, x1, y0, y1 Spectrum)
TEXT ·crossAVX2(SB), NOSPLIT, $0-112
	CROSS_ARGUMENTS
	CROSS(32, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11, Y12, Y13, Y14, Y15)
	RET

// func projectAVX512(t *Tile, values []float32, stride int, matrix [][Lanes]float32)
TEXT ·projectAVX512(SB), NOSPLIT, $0-64
	ROWS
	MOVQ matrix_base+40(FP), DX
	MOVQ matrix_len+48(FP), CX
	CLEAR

value:
	VMOVUPS          (DX), Z8
	VFMADD231PS.BCST (SI), Z8, Z0
	VFMADD231PS.BCST (SI)(BX*1), Z8, Z1
	VFMADD231PS.BCST (SI)(BX*2), Z8, Z2
	VFMADD231PS.BCST (SI)(R9*1), Z8, Z3
	VFMADD231PS.BCST (R8), Z8, Z4
	VFMADD231PS.BCST (R8)(BX*1), Z8, Z5
	VFMADD231PS.BCST (R8)(BX*2), Z8, Z6
	VFMADD231PS.BCST (R8)(R9*1), Z8, Z7
	ADDQ             $4, SI
	ADDQ             $4, R8
	ADDQ             $64, DX
	DECQ             CX
	JNE              value
	VMOVUPS          Z0, 0(DI)
	VMOVUPS          Z1, 64(DI)
	VMOVUPS          Z2, 128(DI)
	VMOVUPS          Z3, 192(DI)
	VMOVUPS          Z4, 256(DI)
	VMOVUPS          Z5, 320(DI)
	VMOVUPS          Z6, 384(DI)
	VMOVUPS          Z7, 448(DI)
	VZEROUPPER
	RET

// func projectAVX2(t *Tile, values []float32, stride int, matrix [][Lanes]float32)
TEXT ·projectAVX2(SB), NOSPLIT, $0-64
	ROWS
	MOVL $2, AX

fourRows:
	MOVQ matrix_base+40(FP), DX
	MOVQ matrix_len+48(FP), CX
	CLEAR

value:
	VMOVUPS (DX), Y8
	VMOVUPS 32(DX), Y9
	ROW((SI), Y0, Y1)
	ROW((SI)(BX*1), Y2, Y3)
	ROW((SI)(BX*2), Y4, Y5)
	ROW((SI)(R9*1), Y6, Y7)
	ADDQ    $4, SI
	ADDQ    $64, DX
	DECQ    CX
	JNE     value
	VMOVUPS Y0, 0(DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VMOVUPS Y4, 128(DI)
	VMOVUPS Y5, 160(DI)
	VMOVUPS Y6, 192(DI)
	VMOVUPS Y7, 224(DI)
	ADDQ    $256, DI
	MOVQ    R8, SI
	DECL    AX
	JNE     fourRows
	VZEROUPPER
	RET

// func Prefetch(values []float64)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVQ values_base+0(FP), SI
	MOVQ values_len+8(FP), CX

line:
	PREFETCHT0 (SI)
	ADDQ       $64, SI
	SUBQ       $8, CX
	JGT        line
	RET
