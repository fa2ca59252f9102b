// Conversions, casts and reinterpretation. README.md explains the notation.

// FORM common_type (6.3.1.8; 6.3.1.1; Usual Arithmetic Conversions) each_scalar
TEST {
	T one = IN(1), minus_one = IN(-1);
[[- range .Others]]
	{
		[[.]] two = IN(2);
		int4 seen = (int4)((int)sizeof(one + two), (int)sizeof(1 ? one : two), one - two < 0, minus_one < two);
		EXPECT(seen.xyz, {[[.CommonSize]], [[.CommonSize]], [[.CommonIsSigned]]});
		EXPECT(seen.w, [[.MinusOneIsNegative]]);
	}
[[- end]]
}

// FORM as_if_by_assignment (6.3.1.3; 6.3.1.4; 6.3.1.5; 6.5.16.1; 6.5.2.2; 6.8.6.4; Implicit Conversions) each_scalar
[[range .Others]]
[[.]] $returned_[[.]](T x) { return x; }
int $passed_[[.]]([[.]] x) { return (int)x; }
[[- end]]
TEST {
	T x = IN(100.75f);
[[- range .Others]]
	{
		[[.]] assigned = x;
		EXPECT((int3)((int)assigned, (int)$returned_[[.]](x), $passed_[[.]](x)), {100, 100, 100});
	}
[[- end]]
}

// FORM integer_to_integer (6.3.1.3; 6.5.4; Explicit Casts) each_integer_scalar
TEST {
	T x = (T)IN(-2023406815);
[[- range .Others]][[if .Integers]]
	EXPECT(([[.]])x, [[.Converted -2023406815]]);
[[- end]][[end]]
}

// FORM mixed_compound_assignment (6.5.16.2; Assignment Operator) each_scalar
TEST {
[[- range .Others]]
	{
		T x = IN(10);
		x += ([[.]])IN(20);
		x *= ([[.]])IN(2.5f);
		x -= ([[.]])IN(1);
		EXPECT(x, [[if .Other.Floating]]74[[else]]59[[end]]);
	}
[[- end]]
}

// FORM promotion (6.3.1.1)
TEST {
	uchar byte = IN(200);
	ushort word = IN(65535);
	char small = IN(-128);
	EXPECT((int8)(byte + byte, ~byte, -byte, byte << 4, word + word, -small, small / -1, +word), {400, -201, -200, 3200, 131070, 128, 128, 65535});
	EXPECT((int4)(byte > small, word - 65536 < 0, (int)sizeof(+byte), (int)sizeof(byte << 1u)), {1, 1, 4, 4});
	byte += 100;
	small -= 1;
	EXPECT((int2)(byte, small), {44, 127});
}

// FORM to_bool (6.3.1.2; Built-in Scalar Data Types) each_scalar
bool $is_set(T x) { return x; }
TEST {
	bool assigned = (T)IN(64), zero = (T)IN(0);
	EXPECT((int4)((int)assigned, (int)zero, (int)$is_set(IN(2)), (int)(T)assigned), {1, 0, 1, 1});
}

// FORM bool_arithmetic (6.3.1.2; 6.5.16.2)
TEST {
	bool high_bit = IN(256), fraction = IN(0.25f), pointer = zeros, b = IN(0);
	EXPECT((int4)(high_bit + fraction, -pointer, ~high_bit, high_bit << 3), {2, -1, -2, 8});
	b += 2;
	EXPECT(b, 1);
	b++;
	b ^= 1;
	EXPECT(b, 0);
	b--;
	EXPECT((float)b, 1.0f);
}

// FORM long_to_bool (6.3.1.2) long
TEST {
	bool high = IN(0x100000000L);
	EXPECT(high, 1);
	EXPECT(IN(0x100000000L) ? 2 : 3, 2);
	EXPECT(!IN(0x100000000L), 0);
}

// FORM float_to_integer (6.3.1.4)
TEST {
	EXPECT((int)IN(-2.75f), -2);
	EXPECT((uint)IN(-0.75f), 0);
	EXPECT((uint)IN(4294967040.0f), 4294967040);
	EXPECT((int)IN(-2147483648.0f), -2147483648);
	EXPECT((uchar)IN(255.5f), 255);
	EXPECT((float)IN(0xffffff00u), 4294967040.0f);
}

// FORM float_to_long (6.3.1.4) long
TEST {
	EXPECT((ulong)IN(0x1.fffffep63f), 0xffffff0000000000UL);
	EXPECT((long)IN(-0x1p63f), -0x8000000000000000L);
	EXPECT((float)IN(0xffffff0000000000ul), 0x1.fffffep63f);
	EXPECT((float)IN(-0x10000000000l), -0x1p40f);
}

// FORM round_trip_loses_bits (6.3.1.5; 6.3.1.4) double
TEST {
	double precise = IN(0x1.00000001p0);
	EXPECT((double)(float)precise, 1.0);
	EXPECT((int)(float)IN(16777217), 16777216);
	EXPECT((double)(int)IN(7.5), 7.0);
}

// FORM array_and_void (6.3.2.1; 6.3.2.2)
void $bump(int *n) { ++*n; }
TEST {
	int a[3] = {IN(1), 2, 3}, count = 0;
	(void)a;
	(void)$bump(&count);
	IN(1) ? $bump(&count) : (void)0;
	EXPECT((int4)((int)sizeof a, (int)sizeof *&a, *(a + 1), count), {12, 12, 2, 2});
}

// FORM scalar_to_vector (Implicit Conversions; Explicit Casts; Assignment Operator) each_vector
T $returned(E x) { return x; }
TEST {
	T initialised = (E)IN(3), assigned;
	assigned = (E)IN(4);
	EXPECT(initialised + assigned + $returned(IN(5)), ALL(12));
	T total = ALL(0);
[[- range .Others]]
	total += (T)([[.]])IN(2) - ALL(2);
[[- end]]
	EXPECT(total, ALL(0));
}

// FORM float_to_integer_vector (Explicit Casts)
TEST {
	EXPECT((int2)IN(-2.75f), {-2, -2});
	EXPECT((float4)(uchar)IN(255), {255, 255, 255, 255});
}

// FORM bool_to_vector (Explicit Casts)
TEST {
	bool yes = IN(1), no = IN(0);
	EXPECT((int4)yes, {-1, -1, -1, -1});
	EXPECT((uchar2)yes, {255, 255});
	EXPECT((short3)no, {0, 0, 0});
	EXPECT((uchar4)true, {255, 255, 255, 255});
}

// FORM scalar_beside_vector (Usual Arithmetic Conversions; Vector Operations) each_vector
TEST {
	T v = VALUE(IN(1)), total = ALL(0);
[[- range .Others]][[if .Widens]]
	total += (([[.]])IN(20) - v) + (v * ([[.]])IN(2) - v) - ALL(20);
[[- end]][[end]]
	EXPECT(total, ALL(0));
}

// FORM reinterpret (Reinterpreting Types Using as_type() and as_typen()) each_type
TEST {
	T v = VALUE(IN(65));
[[- range .Others]][[if .SameSize]]
	EXPECT(as_[[.T]](as_[[.Alike]](v)), VALUE(65));
[[- end]][[end]]
}

// FORM reinterpret_bits (Reinterpreting Types Using as_type() and as_typen())
TEST {
	EXPECT(as_uint(IN(-1.5f)), 0xbfc00000);
	EXPECT(as_float(IN(0x40490000)), 3.140625f);
	EXPECT(as_int3((float4)(IN(1.0f), 2.0f, -2.0f, 4.0f)), {0x3f800000, 0x40000000, 0xc0000000});
	EXPECT(as_uchar((char)IN(-2)), 254);
	EXPECT(as_short2((ushort2)(IN(65535), 1)), {-1, 1});
	EXPECT(as_float4(as_int4((float4)(IN(1.0f), 2, 3, 4)) & ((float4)(1, 2, 3, 4) < 3.0f)), {1, 2, 0, 0});
}

// FORM reinterpret_other_width (Reinterpreting Types Using as_type() and as_typen()) advisory
// The result is implementation-defined, but applications expect the bytes to stay.
TEST {
	uchar4 bytes = as_uchar4(IN(0x01020201));
	EXPECT(bytes, {1, 2, 2, 1});
	EXPECT(as_uint((ushort2)(IN(7), 7)), 0x00070007);
	EXPECT(as_int4(as_char16((int4)(IN(1), -2, 3, -4))), {1, -2, 3, -4});
	EXPECT(as_short8(as_float4((short8)(IN(1), 2, 3, 4, 5, 6, 7, 8))), {1, 2, 3, 4, 5, 6, 7, 8});
}

// FORM reinterpret_by_union (Reinterpreting Types Using Unions) each_space each_integer_scalar
typedef union { float real; uint bits; T parts[8 / sizeof(T)]; uchar8 bytes; } $either;
TEST {
	ROOM($either, p, 1);
	p->real = IN(-1.5f);
	EXPECT(p->bits, 0xbfc00000);
	p->bytes = (uchar8)IN(255);
	p->parts[IN(0)] = 0;
	EXPECT(p->bytes.s0 + p->bytes.s1 + p->bytes.s2 + p->bytes.s3 == 255 * (4 - min(4, (int)sizeof(T))), 1);
}

// FORM vector_to_vector (Implicit Conversions; Usual Arithmetic Conversions) error
TEST {
	int4 a = IN(1);
	float4 b = 2.0f;
#ifdef INVALID
	b = a + b;
#else
	b = convert_float4(a) + b;
#endif
	EXPECT(b.w, 3.0f);
}

// FORM vectors_of_two_widths (Usual Arithmetic Conversions) error
TEST {
	int4 a = IN(1);
	int3 b = 2;
#ifdef INVALID
	b = (a + b).xyz;
#else
	b = a.xyz + b;
#endif
	EXPECT(b.z, 3);
}

// FORM vectors_of_two_signs (Usual Arithmetic Conversions) error
TEST {
	int4 a = IN(1);
	uint4 b = 2u;
#ifdef INVALID
	b = a + b;
#else
	b = as_uint4(a) + b;
#endif
	EXPECT(b.w, 3);
}

// FORM cast_of_vector (Explicit Casts) error
TEST {
	float4 f = IN(1.0f);
#ifdef INVALID
	int4 i = (int4)f;
#else
	int4 i = convert_int4(f);
#endif
	EXPECT(i.w, 1);
}

// FORM cast_to_unsigned_vector (Explicit Casts) error
TEST {
	int4 i = IN(1);
#ifdef INVALID
	uint4 u = (uint4)i;
#else
	uint4 u = as_uint4(i);
#endif
	EXPECT(u.w, 1);
}

// FORM scalar_of_greater_rank (Usual Arithmetic Conversions) error
TEST {
	int4 v = IN(1);
#ifdef INVALID
	v = v + 2.0f;
#else
	v = v + 2;
#endif
	EXPECT(v.w, 3);
}

// FORM unsigned_beside_signed_vector (Usual Arithmetic Conversions) error
TEST {
	int4 v = IN(1);
#ifdef INVALID
	v = v + 2u;
#else
	v = v + 2;
#endif
	EXPECT(v.w, 3);
}

// FORM reinterpret_other_size (Reinterpreting Types Using as_type() and as_typen()) error
TEST {
	float4 f = IN(0.0f);
#ifdef INVALID
	int2 i = as_int2(f);
#else
	int2 i = as_int2(f.xy);
#endif
	EXPECT(i.y, 0);
}
