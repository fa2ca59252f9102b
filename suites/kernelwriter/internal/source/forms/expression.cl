// Every operator, with its precedence and its order of evaluation. README.md explains the notation.

// FORM precedence (6.5; 6.5.1)
TEST {
	int a = IN(2), b = IN(3), c = IN(4);
	EXPECT((int4)(a + b * c, a - b - c, c / a * b, 100 / c / a), {14, -5, 6, 12});
	EXPECT((int4)(a << b + 1, a < b == b < c, a & b == b, a | b ^ c & 6), {32, 1, 0, 7});
	EXPECT((int4)(a || b && 0, -a * -b, !a + b, ~a & 7), {1, 6, 3, 5});
	EXPECT((int4)(0 ? a : 1 ? b : c, a > b ? a : b + c, (a + b) * c, a - (b - c)), {3, 7, 20, 3});
}

// FORM chained_comparison (6.5.8) apart
TEST {
	int a = IN(2), b = IN(3), c = IN(4);
	EXPECT(c > b > a, 0);
}

// FORM subscript (6.5.2.1)
TEST {
	int a[4] = {10, 20, 30, 40}, *end = a + 4;
	char small = IN(-2);
	uchar big = IN(3);
	bool flag = IN(5);
	EXPECT((int4)(IN(1)[a], end[small], a[big], a[flag]), {20, 30, 40, 20});
	EXPECT(a[a[IN(0)] - 8], 30);
}

// FORM member_of_a_value (6.5.2.3)
typedef struct { int n; short list[3]; } $record;
$record $make(int n) { return ($record){n, {n + 1, n + 2, n + 3}}; }
TEST {
	$record a = $make(IN(1)), b = $make(10), c;
	EXPECT($make(IN(5)).n, 5);
	EXPECT((IN(0) ? a : b).n, 10);
	EXPECT((c = a).n, 1);
	EXPECT((IN(0), b).n + (&c)->list[2], 14);
}

// FORM increment (6.5.2.4; 6.5.3.1; Pre- and Post-Operators) each_integer each_space
TEST {
	ROOM(T, p, 2);
	p[1] = VALUE(IN(10));
	EXPECT(p[IN(1)]++, VALUE(10));
	EXPECT(++p[IN(1)], VALUE(12));
	EXPECT(p[1]--, VALUE(12));
	EXPECT(--*++p, VALUE(10));
}

// FORM increment_wraps (6.5.2.4; 6.5.3.1)
TEST {
	uchar byte = IN(255);
	ushort word = IN(0);
	uint whole = IN(0);
	EXPECT((int3)(++byte, --word, --whole > 0), {0, 65535, 1});
}

// FORM address_and_indirection (6.5.3.2; Address Operator; Indirection Operator)
TEST {
	int a[2] = {IN(1), 2}, *null = 0;
	struct { char c; int n; } s = {3, 4};
	*&*&a[1] += *&s.n;
	EXPECT((int4)(a[1], &a[2] - &a[0], &*null == 0, (char *)&s == &s.c), {6, 2, 1, 1});
}

// FORM unary (6.5.3.3; Unary Operators; Unary Logical Operator) each_type
TEST {
	T v = VALUE(IN(3));
	EXPECT(+v, VALUE(3));
	EXPECT((T)(ALL(40) + -v), [[.Each 37 -1]]);
	EXPECT(!ALL(IN(0)), [[.True]]);
	EXPECT(!v, ALL(0));
	EXPECT(sizeof(!v), [[.Mask.Size]]);
}

// FORM negative_zero (6.5.3.3; 6.5.9; Unary Operators)
TEST {
	float zero = as_float(IN(0)), minus = -zero;
	EXPECT(as_uint(minus), 0x80000000);
	EXPECT((int3)(minus == zero, minus < zero, minus >= zero), {1, 0, 1});
}

// FORM size_of (6.5.3.4; Sizeof Operator)
TEST {
	int n = IN(1), a[5][2];
	EXPECT((int4)((int)sizeof n++, (int)sizeof a, (int)sizeof a[n], (int)sizeof(char) - 2), {4, 40, 8, -1});
	EXPECT(sizeof(n = 9) - 5 > 0, 1);
	EXPECT(n, 1);
}

// FORM division (6.5.5; Arithmetic Operators)
TEST {
	int a = IN(7), b = IN(2);
	EXPECT((int8)(a / b, -a / b, a / -b, -a / -b, a % b, -a % b, a % -b, -a % -b), {3, -3, -3, 3, 1, -1, 1, -1});
	EXPECT(-a / 2u, 2147483644);
	EXPECT(IN(0x80000000u) / IN(0xffffffffu), 0);
}

// FORM division_by_zero_does_not_trap (Arithmetic Operators) each_integer
TEST {
	// The specification defines this for / but not for %.
	ROOM_global(T, unspecified, 2);
	T least = (T)((E)1 << (8 * sizeof(E) - 1));
	unspecified[0] = VALUE(1) / ALL(IN(0));
	unspecified[1] = (least + ALL(IN(0))) / ALL(IN(-1));
	EXPECT(IN(1), 1);
}

// FORM guarded_division (6.5.13; 6.5.15)
TEST {
	int zero = IN(0), n = IN(9);
	EXPECT((int3)(zero ? n / zero : -1, zero && n / zero, !zero || n % zero), {-1, 0, 1});
}

// FORM additive (6.5.6; Arithmetic Operators) each_type
TEST {
	T a = VALUE(IN(30)), b = VALUE(IN(2));
	EXPECT(a + b, [[.Each 32 2]]);
	EXPECT(a - b, ALL(28));
	EXPECT(b * ALL(IN(3)) - (a - b - ALL(27)), [[.Each 5 3]]);
}

// FORM shift_count_wraps (6.5.7; Shift Operators) each_integer
TEST {
	T one = ALL(IN(1));
	EXPECT(one << IN(66), ALL([[.Shifted 66]]));
	EXPECT(one << 66, ALL([[.Shifted 66]]));
	EXPECT(ALL(IN(64)) >> ALL(IN(65)), ALL(32));
	EXPECT(one << (char)IN(-61), ALL(8));
	one <<= 67;
	EXPECT(one, ALL(8));
}

// FORM shift_after_promotion (6.5.7; Shift Operators)
TEST {
	char c = IN(-128);
	EXPECT((int4)((uchar)IN(1) << 12, c >> 9, IN(-8) >> 1, IN(1) << 31), {4096, -1, -4, -2147483648});
	EXPECT((uchar2)IN(1) << 12, {16, 16});
	EXPECT(IN(0x80000000u) >> IN(63), 1);
	EXPECT((int2)(IN(1), -16) >> (uint2)(0, 34), {1, -4});
}

// FORM comparison (6.5.8; 6.5.9; Relational Operators; Equality Operators) each_type
TEST {
	T v = VALUE(IN(1));
	E two = IN(2);
	EXPECT(sizeof(v < v), [[.Mask.Size]]);
[[- $true := -1]][[if eq .Type.Count 1]][[$true = 1]][[end]]
	EXPECT(v < two, [[.Split 1 $true 0]]);
	EXPECT(two >= v, [[.Split 2 $true 0]]);
	EXPECT(v > ALL(two), [[.Split 2 0 $true]]);
	EXPECT((v == v) & (v <= v), [[.True]]);
	EXPECT(v != ALL(1), [[.Split 1 0 $true]]);
}

// FORM bitwise (6.5.10; 6.5.11; 6.5.12; Bitwise Operators) each_integer
TEST {
	T a = ALL(IN(12));
	E b = IN(10);
	EXPECT(a & b, ALL(8));
	EXPECT(b | a, ALL(14));
	EXPECT(~(a ^ b) & ALL(127), ALL(121));
}

// FORM short_circuit (6.5.13; 6.5.14; Logical Operators)
int $note(int *log, int digit, int result) {
	*log = 10 * *log + digit;
	return result;
}
TEST {
	int log = 0;
	int a = $note(&log, 1, IN(0)) && $note(&log, 2, 1);
	int b = $note(&log, 3, IN(7)) || $note(&log, 4, 1);
	int c = $note(&log, 5, IN(2)) && $note(&log, 6, IN(0)) || $note(&log, 7, IN(4));
	EXPECT((int4)(a, b, c, log), {0, 1, 1, 13567});
	EXPECT((int3)(IN(1) && zeros, IN(0) || !zeros, IN(1) && IN(2)), {1, 0, 1});
}

// FORM logical_on_floats (6.5.3.3; 6.5.13; 6.5.14; Logical Operators; Unary Logical Operator) since_1.2
TEST {
	float minus_zero = -as_float(IN(0));
	EXPECT((int3)(IN(0.5f) && zeros, IN(0.0f) || !zeros, !minus_zero), {1, 0, 1});
}

// FORM logical_on_vectors (Logical Operators) each_integer_vector
TEST {
	T counter = ALL(IN(1)), first_is_zero = VALUE(IN(0));
	EXPECT(ALL(IN(0)) && counter++, ALL(0));
	EXPECT(ALL(IN(2)) || counter++, ALL(-1));
	EXPECT(counter, ALL(3)); // both operands are evaluated
	EXPECT(first_is_zero && (E)IN(4), [[.Split 1 0 -1]]);
}

// FORM logical_on_float_vectors (Logical Operators) since_1.2
TEST {
	float4 v = (float4)(IN(0.5f), 0.0f, -0.0f, -3.0f);
	EXPECT(v && (float4)(1.0f), {-1, 0, 0, -1});
	EXPECT(v || 0.0f, {-1, 0, 0, -1});
}

// FORM conditional (6.5.15; Ternary Selection Operator)
TEST {
	int a = IN(1), b = IN(2);
	EXPECT(a ? b++ : a++, 2);
	EXPECT(10 * a + b, 13);
	EXPECT((a ? -1 : 0u) > 0, 1);
	EXPECT(a ? 1 : 2.5f, 1.0f);
	*(IN(0) ? &a : &b) = 9;
	EXPECT(a ? (a = 4, b) : 0, 9);
}

// FORM conditional_on_vectors (Ternary Selection Operator) each_vector
TEST {
	T v = VALUE(IN(1));
	EXPECT(v < (E)3 ? ALL(7) : ALL(9), [[.Split 2 7 9]]);
	EXPECT(v > (E)1 ? (E)IN(5) : v, [[.Split 1 1 5]]);
	EXPECT(([[.Mask]])IN(1) ? ALL(7) : v, VALUE(1)); // only the highest bit counts
	EXPECT(IN(1) ? v : ALL(9), VALUE(1));
}

// FORM assignment (6.5.16; 6.5.16.1; Assignment Operator)
TEST {
	int a, b;
	uchar narrow;
	float real;
	a = narrow = b = IN(300);
	EXPECT((int2)(a, b), {44, 300});
	real = a = IN(2.75f);
	(b) = (a += 3) * 2;
	EXPECT((int3)((int)real, a, b), {2, 5, 10});
}

// FORM compound_assignment (6.5.16.2; Assignment Operator) each_integer each_space
TEST {
	ROOM(T, p, 3);
	int at = IN(0);
	p[1] = ALL(IN(7));
	p[++at] += ALL(5);
	p[at] -= (E)2;
	p[at] *= (E)IN(9);
	p[at] /= ALL(IN(4));
	p[at] %= (E)IN(13);
	p[at] <<= 3;
	p[at] |= (E)7;
	p[at] >>= ALL(1);
	p[at] &= (E)IN(62);
	EXPECT(p[at++] ^= (E)IN(3), ALL(37));
	EXPECT(at, 2);
}

// FORM comma (6.5.17; Comma Operator)
int $second(int a, int b) { return b; }
TEST {
	int a = IN(1), b;
	b = (a += 2, a *= 5, a - 1);
	EXPECT($second(0, (a++, b + a)), 30);
	EXPECT(sizeof(a, (char)b), 1);
	EXPECT((int2)((a, b), 3), {14, 3});
}

// FORM character_aliases_anything (6.5; 6.3.2.3; Aliasing Rules) each_type each_space
TEST {
	ROOM(T, p, 2);
	p[0] = VALUE(IN(9));
	p[1] = ALL(0);
	for (int i = 0; i < sizeof(E) * WIDTH; i++) ((SPACE uchar *)(p + IN(1)))[i] = ((SPACE uchar *)p)[i];
	EXPECT(p[1], VALUE(9));
}

// FORM signed_aliases_unsigned (6.5; Aliasing Rules)
int $store_both(global int *a, global uint *b) {
	*a = 1;
	*b = 2;
	return *a;
}
TEST {
	ROOM_global(int, p, 1);
	EXPECT($store_both(p, (global uint *)p + IN(0)), 2);
}

// FORM vector_aliases_component (Aliasing Rules; Pointer Casting) each_vector each_space
TEST {
	ROOM(T, p, 2);
	SPACE E *parts = (SPACE E *)(p + IN(1));
	p[1] = VALUE(1);
	E last = parts[IN(WIDTH - 1)];
	parts[IN(0)] = 1;
	for (int c = 1; c < WIDTH; c++) parts[c] = 9;
	EXPECT(last, [[.Type.Count]]);
	EXPECT(p[1], [[.Split 1 1 9]]);
}

// FORM increment_of_float (Pre- and Post-Operators) unsupported
TEST {
	float2 x = IN(1.0f);
#ifdef INVALID
	x++;
#else
	x += 1.0f;
#endif
	EXPECT(x.y, 2.0f);
}

// FORM float_as_condition (Ternary Selection Operator) unsupported
TEST {
	float2 x = IN(1.0f);
#ifdef INVALID
	x = x ? x : 2.0f;
#else
	x = x != 0.0f ? x : 2.0f;
#endif
	EXPECT(x.y, 1.0f);
}

// FORM scalar_shifted_by_vector (Shift Operators) unsupported
TEST {
	int2 v = IN(2);
#ifdef INVALID
	v = 1 << v;
#else
	v = (int2)1 << v;
#endif
	EXPECT(v.y, 4);
}

// FORM correctly_rounded_division (Arithmetic Operators; Math Functions) since_1.2 correctly_rounded from_source
// Multiplying by a reciprocal gets each of these results wrong.
TEST {
[[- range .HardRoundings]]
	EXPECT(as_int[[.Suffix]]((float[[.Suffix]])IN([[.Dividend]]) / (float)IN([[.Divisor]])), [[.Quotient]]);
	EXPECT(as_int[[.Suffix]]((float[[.Suffix]])IN([[.Dividend]]) / [[.Divisor]].0f), [[.Quotient]]);
	EXPECT(as_int[[.Suffix]](sqrt((float[[.Suffix]])IN([[.Dividend]]))), [[.Root]]);
[[- end]]
}
