// Directives and predefined macros. README.md explains the notation.

// FORM conditional (6.10.1)
#define $TWO 2
#if $TWO == 1
#define $PICKED 1
#elif defined $TWO && !defined($MISSING) && $MISSING == 0
#	ifndef $TWO
#		define $PICKED 2
#	else
#		define $PICKED 3
#	endif
#elif 1 / 1
#define $PICKED 4
#else
#define $PICKED 5
#endif
#if 0
This is not C, and #nonsense is no directive.
#error a group that is skipped
#endif
TEST {
	EXPECT($PICKED, 3);
}

// FORM arithmetic_in_conditions (6.10.1)
#if -1 < 0u || -7 / 2 != -3 || (2 || 1 / 0) != 1 || (1 ? -1 : 0u) < 0 || 0x10 >> 2 != 04 || '\1' != 1
#define $RIGHT 0
#else
#define $RIGHT 1
#endif
TEST {
	EXPECT($RIGHT, 1);
}

// FORM wide_arithmetic_in_conditions (6.10.1) long
#if 0x7fffffff + 1 > 0 && 0xffffffff > -1 && 4294967296 * 2 == 8589934592
#define $RIGHT 1
#else
#define $RIGHT 0
#endif
TEST {
	EXPECT($RIGHT, 1);
}

// FORM arguments (6.10.3; 6.10.3.1)
#define $SQUARE(x) ((x) * (x))
#define $CARELESS(x) x * x
#define $FIRST(a, b) a
#define $NONE() 4
#define $OBJECT (x)
TEST {
	int x = IN(2), $SQUARE = 9;
	int total = $FIRST(
		(1, 5),
		) + $FIRST(, 1) + $NONE ();
	EXPECT((int4)($SQUARE(x + 1), $CARELESS(x + 1), $SQUARE + $OBJECT, total), {9, 5, 11, 9});
}

// FORM stringify (6.10.3.2)
#define $TEXT(x) #x
#define $EXPANDED(x) $TEXT(x)
#define $LONG_NAME 7
TEST {
	EXPECT(sizeof($TEXT(  a   +  /* one space */ b )), 6);
	EXPECT(sizeof($TEXT("\n")), 5);
	EXPECT(sizeof($TEXT()), 1);
	EXPECT($EXPANDED($LONG_NAME)[IN(0)] - '0', 7);
}

// FORM paste (6.10.3.3)
#define $PASTE(a, b) a##b
#define $JOIN(a, b) $PASTE(a, b)
#define $ELEMENT short
#define $COUNT 4
#define $VECTOR $JOIN($ELEMENT, $COUNT)
TEST {
	$VECTOR v = $JOIN(convert_, $VECTOR)((int4)(IN(1), 2, $PASTE(1, 2), $PASTE(0x, f)));
	v.$JOIN(s, 1) $PASTE(<<, =) $PASTE(, 2);
	EXPECT(v, {1, 8, 12, 15});
	EXPECT($PASTE(1.5, f), 1.5f);
}

// FORM rescan (6.10.3.4)
TEST {
	int $self = IN(1), $ping = 2;
#define $self ($self + 10)
#define $ping $pong + 100
#define $pong $ping
#define $CALL(f, x) f(x)
#define $TWICE(x) (2 * (x))
#define $LATER $TWICE
	int values[] = {$self, $ping, $CALL($TWICE, $TWICE(3)), $LATER(4)};
	EXPECT(vload4(0, values), {11, 102, 12, 8});
}

// FORM redefinition (6.10.3.5; 6.10.3)
#define $VALUE (1 + 2)
#define $VALUE (1 /* the same */ +   2)
int $before(void) { return $VALUE; }
#undef $VALUE
#undef $NEVER_DEFINED
#define $VALUE 40
TEST {
	EXPECT($before() + $VALUE, 43);
}

// FORM list_macro (6.10.3)
#define $SHAPES(X) X(triangle, 3) X(square, 4) X(hexagon, 6)
#define $CONSTANT(name, sides) $##name,
#define $CASE(name, sides) case $##name: return sides;
#define $SWAP(a, b) do { int kept = a; a = b; b = kept; } while (0)
enum { $SHAPES($CONSTANT) };
int $sides(int shape) {
	switch (shape) { $SHAPES($CASE) }
	return 0;
}
TEST {
	int a = IN(1), b = IN(2);
	if (a < b) $SWAP(a, b); else a = 0;
	EXPECT(10 * $sides(a) + $sides(b), 64);
}

// FORM variadic_macro (6.10.3.1; Restrictions) since_3.0
#define $VECTOR(type, ...) ((type)(__VA_ARGS__))
#define $THIRD(a, b, c, ...) c
#define $COUNT(...) $THIRD(__VA_ARGS__, 2, 1, 0)
TEST {
	EXPECT($VECTOR(int3, IN(7), $COUNT(x), $COUNT(x, y)), {7, 1, 2});
}

// FORM line_control (6.10.4; 6.10.8) kernel
kernel TEST {
	int here = __LINE__;

	int distance = __LINE__ - here;
#line 70000
	int set = __LINE__;
#define $PLACE 90 "ab"
#line $PLACE
	int again = __LINE__, length = sizeof(__FILE__);
	EXPECT((int4)(distance, set, again, length), {2, 70000, 90, 3});
}

// FORM null_directive (6.10.7; 6.10)
#
  /* before */ # /* between */ define $SPACED 1 // after
#define $CONTINUED 1 + \
	2
TEST {
#
	EXPECT($SPACED + $CONTINUED, 4);
}

// FORM pragma (6.10.6; 6.10.9; Floating-point Macros and Pragmas)
#pragma OPENCL FP_CONTRACT ON
#pragma OPENCL FP_CONTRACT DEFAULT
float $apart(float a, float b, float c) {
#pragma OPENCL FP_CONTRACT OFF
	return a * b + c;
}
float $by_operator(float a, float b, float c) {
	_Pragma("OPENCL FP_CONTRACT OFF")
	return a * b + c;
}
TEST {
	// The product is 1 + 2^-12 + 2^-26, and its last term is lost if it is rounded.
	float a = IN(0x1.0008p0f), c = IN(-0x1.001p0f);
	EXPECT($apart(a, a, c) == 0.0f, 1);
	EXPECT($by_operator(a, a, c) == 0.0f, 1);
}

// FORM unknown_pragma (6.10.6; Preprocessor Directives and Macros)
#pragma no_compiler_knows_this (1, 2)
#pragma
TEST {
#pragma nor_this
	EXPECT(IN(1), 1);
}

// FORM unroll_pragma (6.10.6; Preprocessor Directives and Macros) limit advisory
// A compiler that knows this pragma may do anything with it, but applications expect only a hint.
TEST {
	int sum = 0;
#pragma unroll
	for (int i = 0; i < 4; i++) sum += IN(1) + i;
#pragma unroll 3
	for (int i = 0; i < IN(7); i++) sum += 100;
#pragma unroll 1
	while (sum < IN(712)) sum++;
	EXPECT(sum, 712);
}

// FORM version_macros (6.10.8; Preprocessor Directives and Macros) since_1.2 from_source
TEST {
	// The specification gives 301 for version 3.1, where its other numbers would suggest 310.
	EXPECT(min(__OPENCL_C_VERSION__, 301), LANGUAGE_UP_TO_301);
	EXPECT(min(__OPENCL_VERSION__, 201), VERSION_UP_TO_201);
	EXPECT((int3)(CL_VERSION_1_0, CL_VERSION_1_1, CL_VERSION_1_2), {100, 110, 120});
}

// FORM device_macros (Preprocessor Directives and Macros) from_source
TEST {
	int little_endian = 0, images = 0, embedded = 0, relaxed = 0;
#ifdef __ENDIAN_LITTLE__
	little_endian = __ENDIAN_LITTLE__;
#endif
#ifdef __IMAGE_SUPPORT__
	images = __IMAGE_SUPPORT__;
#endif
#ifdef __EMBEDDED_PROFILE__
	embedded = __EMBEDDED_PROFILE__;
#endif
#ifdef __FAST_RELAXED_MATH__
	relaxed = 1;
#endif
	EXPECT(little_endian, IS_LITTLE_ENDIAN);
	EXPECT(images, HAS_IMAGES);
	EXPECT(embedded, IS_EMBEDDED);
	EXPECT(relaxed, 0);
}

// FORM later_version_macros (Preprocessor Directives and Macros) since_3.0 from_source
TEST {
	EXPECT((int2)(CL_VERSION_2_0, CL_VERSION_3_0), {200, 300});
}

// FORM kernel_exec (Preprocessor Directives and Macros) kernel
__kernel_exec(4, float4) void $other(global int *out) { out[0] = 1; }
kernel_exec(1, int) TEST {
	EXPECT(IN(1), 1);
}

// FORM integer_macros (Integer Macros; 5.2.4.2)
#if CHAR_BIT == 8 && CHAR_MIN == -128 && SHRT_MAX == 32767 && INT_MIN < 0 && UINT_MAX == 0xffffffff
#define $IN_CONDITIONS 1
#else
#define $IN_CONDITIONS 0
#endif
TEST {
	EXPECT((int8)(CHAR_BIT, CHAR_MAX, CHAR_MIN, SCHAR_MAX, SCHAR_MIN, UCHAR_MAX, SHRT_MAX, SHRT_MIN), {8, 127, -128, 127, -128, 255, 32767, -32768});
	EXPECT((int4)(USHRT_MAX, INT_MAX, INT_MIN, UINT_MAX / 2), {65535, 2147483647, -2147483648, 2147483647});
	EXPECT((int2)((int)sizeof(INT_MIN), $IN_CONDITIONS), {4, 1});
}

// FORM long_macros (Integer Macros) long
TEST {
	EXPECT(LONG_MAX, 0x7fffffffffffffffL);
	EXPECT(LONG_MIN / 2, -0x4000000000000000L);
	EXPECT(ULONG_MAX / 2, 0x7fffffffffffffffUL);
}

// FORM float_macros (Floating-point Macros and Pragmas; Math Functions)
constant float $special[] = {MAXFLOAT, INFINITY, -HUGE_VALF};
TEST {
	EXPECT((int8)(FLT_DIG, FLT_MANT_DIG, FLT_MAX_10_EXP, FLT_MAX_EXP, FLT_MIN_10_EXP, FLT_MIN_EXP, FLT_RADIX, (int)sizeof(M_PI_F)), {6, 24, 38, 128, -37, -125, 2, 4});
	EXPECT(as_int3((float3)(FLT_MAX, FLT_MIN, FLT_EPSILON)), {0x7f7fffff, 0x00800000, 0x34000000});
	EXPECT(as_int3(vload3(IN(0), $special)), {0x7f7fffff, 0x7f800000, 0xff800000});
	EXPECT((FP_ILOGB0 == INT_MIN || FP_ILOGB0 == -INT_MAX) && (FP_ILOGBNAN == INT_MAX || FP_ILOGBNAN == INT_MIN), 1);
[[- range .MathConstants]]
	EXPECT([[.Name]]_F, [[.Float]]);
[[- end]]
}

// FORM nan_is_a_constant (Math Functions; Initialization) apart
constant float $missing[] = {1.0f, NAN};
TEST {
	EXPECT((as_uint($missing[IN(1)]) & 0x7fffffff) > 0x7f800000, 1);
}

// FORM double_macros (Floating-point Macros and Pragmas) double
TEST {
	EXPECT((int4)(DBL_DIG, DBL_MANT_DIG, DBL_MAX_10_EXP, DBL_MAX_EXP), {15, 53, 308, 1024});
	EXPECT((int3)(DBL_MIN_10_EXP, DBL_MIN_EXP, (int)sizeof(HUGE_VAL)), {-307, -1021, 8});
	EXPECT(DBL_MAX, 0x1.fffffffffffffp1023);
	EXPECT(DBL_MIN, 0x1p-1022);
	EXPECT(DBL_EPSILON, 0x1p-52);
	EXPECT(as_ulong(HUGE_VAL), 0x7ff0000000000000UL);
[[- range .MathConstants]]
	EXPECT([[.Name]], [[.Double]]);
[[- end]]
}

// FORM half_macros (Floating-point Macros and Pragmas) half
TEST {
	EXPECT((int8)(HALF_DIG, HALF_MANT_DIG, HALF_MAX_10_EXP, HALF_MAX_EXP, HALF_MIN_10_EXP, HALF_MIN_EXP, HALF_RADIX, (int)sizeof(HALF_MAX)), {3, 11, 4, 16, -4, -13, 2, 2});
	EXPECT(as_short3((half3)(HALF_MAX, HALF_MIN, HALF_EPSILON)), {0x7bff, 0x0400, 0x1400});
[[- range .MathConstants]]
	EXPECT([[.Name]]_H, [[.Half]]);
[[- end]]
}

// FORM extension_macros (Preprocessor Directives for Optional Extensions; Features) from_source
TEST {
[[- range .LanguageExtensions]]
	{
		int [[.Name]]_is_defined = 0;
#ifdef [[.Name]]
		[[.Name]]_is_defined = 1;
#endif
		EXPECT([[.Name]]_is_defined, [[.Claimed]]);
	}
[[- end]]
}

// FORM feature_macros (Features) since_3.0 from_source
TEST {
[[- range .LanguageFeatures]]
	{
		int has[[.Name]] = 0;
#ifdef [[.Name]]
		has[[.Name]] = [[.Name]];
#endif
		EXPECT(has[[.Name]], [[.Claimed]]);
	}
[[- end]]
}

// FORM extension_pragma (Preprocessor Directives for Optional Extensions) from_source
#pragma OPENCL EXTENSION cl_no_vendor_has_this : disable
#pragma OPENCL EXTENSION all : disable
TEST {
	EXPECT(IN(1), 1);
}

// FORM unknown_extension (Preprocessor Directives for Optional Extensions) error
#ifdef INVALID
#pragma OPENCL EXTENSION cl_no_vendor_has_this : enable
#endif
TEST {
	EXPECT(IN(1), 1);
}

// FORM error_directive (6.10.5) error
#ifdef INVALID
#error this must stop the build
#endif
TEST {
	EXPECT(IN(1), 1);
}

// FORM missing_header (6.10.2; Restrictions) unsupported
#ifdef INVALID
#include <stdio.h>
#endif
TEST {
	EXPECT(IN(1), 1);
}
