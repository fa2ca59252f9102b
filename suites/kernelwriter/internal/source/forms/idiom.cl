// Common pieces of real kernels that optimisers recognise and replace by something else: a single instruction, a call
// of memset, a closed formula, or an integer of an odd width. README.md explains the notation.

// FORM rotate (6.5.7; 6.5.12) each_integer_scalar
#define $BITS (8 * (int)sizeof(T))
typedef [[.Unsigned]] $word;
$word $left($word x, int n) { return x << n | x >> ($BITS - n); }
$word $funnel($word high, $word low, int n) { return n ? high << n | low >> ($BITS - n) : high; }
TEST {
	$word top = ($word)IN(3) << ($BITS - 2);
	EXPECT($left(top | 1, 3), 14);
	EXPECT($left(top | 1, IN(1)) == (top << 1 & ($word)-1 | 3), 1);
	EXPECT($funnel(IN(1), top, IN(2)), 7);
	EXPECT($funnel(IN(1), top, IN(0)), 1);
}

// FORM swap_bytes (6.5.7; 6.5.10)
uint $swapped(uint x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
uint $reversed(uint x) {
	x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
	x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
	return $swapped((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}
TEST {
	ushort word = IN(0x12f4);
	uint2 pair = (uint2)(IN(0x01020304), 0x80000001);
	EXPECT($swapped(IN(0x12345687)), 0x87563412);
	EXPECT($reversed(IN(0x12345687)), 0xe16a2c48);
	EXPECT((ushort)(word << 8 | word >> 8), 0xf412);
	EXPECT(pair << 24 | (pair & 0xff00) << 8 | (pair >> 8 & 0xff00) | pair >> 24, {0x04030201, 0x01000080});
}

// FORM count_bits (6.8.5) each_integer_scalar
TEST {
	[[.Unsigned]] x = IN(0x58), rest;
	int ones = 0, length = 0, trailing = 0;
	for (rest = x; rest; rest &= rest - 1) ones++;
	for (rest = x; rest; rest >>= 1) length++;
	for (rest = x; !(rest & 1); rest >>= 1) trailing++;
	EXPECT((int4)(ones, length, trailing, (x & (x - 1)) == 0), {3, 7, 3, 0});
}

// FORM bit_fields (6.5.7; 6.5.10)
TEST {
	uint word = IN(0x9abcdef1u);
	EXPECT((int4)(word >> 4 & 0xfff, (int)(word << 8) >> 20, (char)(word >> 8), word >> IN(28) & 0x1f), {0xdef, -1075, -34, 9});
	EXPECT(word & ~(0xffu << 12) | (IN(0x123) & 0xff) << 12, 0x9ab23ef1);
	EXPECT(word & (1u << IN(31)) - 1, 0x1abcdef1);
	EXPECT(word ^ (word ^ IN(0x11111111)) & IN(0xffff00), 0x9a1111f1);
}

// FORM pack_bytes (6.5.7; 6.5.12) each_space each_integer_scalar
TEST {
	ROOM(uchar, bytes, 16);
	for (int i = 0; i < 9; i++) bytes[i] = 0x7f + i;
	SPACE uchar *p = bytes + IN(1); // not aligned
	EXPECT(p[0] | p[1] << 8 | p[2] << 16 | (uint)p[3] << 24, 0x83828180);
	EXPECT(p[2] | p[1] << 8 | p[0] << 16, 0x808182);
	T value = IN(0x21);
	for (int i = 0; i < sizeof(T); i++) p[i] = value >> 8 * i;
	EXPECT((int3)(bytes[0], bytes[1], bytes[sizeof(T)] == (sizeof(T) == 1 ? 0x21 : 0)), {0x7f, 0x21, 1});
}

// FORM minimum_and_absolute (6.5.15) each_type
TEST {
	T a = VALUE(IN(1)), b = ALL(IN(2));
	T distance = a > b ? (T)(a - b) : (T)(b - a), clamped = a < b ? b : a > ALL(3) ? ALL(3) : a;
	EXPECT(a < b ? a : b, [[.Split 1 1 2]]);
	EXPECT(clamped, [[.Split 2 2 3]]);
	EXPECT((T)(distance + (a < b ? a : b) - (a < b ? b : a)), ALL(0));
}

// FORM sign_and_comparison (6.5.8; 6.5.15)
int $compare(int a, int b) { return (a > b) - (a < b); }
int $order(uint a, uint b) { return a < b ? -1 : a != b; }
TEST {
	int n = IN(-5), least = IN(INT_MIN);
	EXPECT((int4)($compare(least, IN(1)), $compare(n, -5), $order(n, IN(1)), $order(IN(0), n)), {-1, 0, 1, -1});
	EXPECT((int4)(n < 0 ? -n : n, (n ^ n >> 31) - (n >> 31), n > 0 ? -n : n, -(n < 0)), {5, 5, -5, -1});
	EXPECT((int2)(n >= -5 && n <= 9, (uint)(n - '0') < 10), {1, 0});
}

// FORM saturate (6.5.6; 6.5.15)
uchar $add_bytes(uchar a, uchar b) { return a + b > 255 ? 255 : a + b; }
short $add_shorts(short a, short b) {
	int sum = a + b;
	return sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
}
uint $add(uint a, uint b) { return a + b < a ? UINT_MAX : a + b; }
uint $subtract(uint a, uint b) { return a > b ? a - b : 0; }
TEST {
	EXPECT((int4)($add_bytes(IN(200), IN(100)), $add_bytes(IN(1), 2), $add_shorts(IN(-30000), IN(-30000)), $add_shorts(IN(30000), 30000)), {255, 3, -32768, 32767});
	EXPECT((uint4)($add(IN(0xfffffff0u), IN(32)), $add(IN(1), 2), $subtract(IN(1), IN(2)), $subtract(IN(5), 2)), {0xffffffff, 3, 0, 3});
}

// FORM carry_and_overflow (6.5.5; 6.5.6) each_integer_scalar
typedef [[.Unsigned]] $word;
bool $product_overflows($word a, $word b) { return a != 0 && ($word)(1u * a * b) / a != b; }
TEST {
	$word most = IN(-1), low = most + ($word)IN(2), carry = low < most, borrow = ($word)IN(1) < low + 1;
	EXPECT((int3)((int)low, (int)carry, (int)borrow), {1, 1, 1});
	EXPECT((int2)((int)$product_overflows(most / 2 + 1, IN(2)), (int)$product_overflows(most / 3, IN(3))), {1, 0});
}

// FORM wide_product (6.5.5; 6.3.1.3) long
TEST {
	uint a = IN(0xfedcba98u);
	int b = IN(-0x12345678);
	EXPECT((ulong)a * a >> 32, 0xfdbac096);
	EXPECT((long)b * b, 0x14b66dc1df4d840L);
	EXPECT((long)b * a >> 32, -304062475);
	EXPECT(((ulong)a << 32 | (uint)b) >> IN(16), 0xfedcba98edcbUL);
	EXPECT(((ulong)a + a) >> 1, 0xfedcba98L);
	EXPECT((ulong)a * IN(1000) / IN(7), 610839793142L);
}

// FORM quotient_and_remainder (6.5.5) each_integer
TEST {
	T n = ALL(IN(100)), d = ALL(IN(7));
	EXPECT((T)(n / d * ALL(8) + n % d), ALL(114));
	EXPECT((T)((n + d - ALL(1)) / d), ALL(15));
	EXPECT((T)(n / ALL(3) / ALL(5) + n % ALL(16) % ALL(3)), ALL(7));
}

// FORM closed_formula (6.8.5.3)
// An optimiser computes these sums without a loop, in integers of 33 bits or more.
TEST {
	uint sum = 0, squares = 0, cubes = 0, i, n = IN(2000);
	for (i = 0; i < n; i++) {
		sum += i;
		squares += i * i;
		cubes += i * i * i;
	}
	EXPECT((uint4)(sum, squares, cubes, i), {1999000, 2664667000, 1681414720, 2000});
}

// FORM fill_and_copy_loops (6.8.5.3) each_scalar each_space
TEST {
	ROOM(T, p, 40);
	int count = IN(19);
	for (int i = 0; i < 40; i++) p[i] = 0;
	for (int i = 1; i <= count; i++) p[i] = 1;
	p[count] = 5;
	for (int i = 0; i < count; i++) p[20 + i] = p[1 + i];
	for (int i = 39; i > 20; i--) p[i] = p[i - 1]; // these overlap, as memmove allows
	for (int i = 0; i < IN(0); i++) p[i] = 9;
	EXPECT((int4)((int)p[IN(0)], (int)p[IN(19)], (int)p[IN(38)], (int)p[IN(39)]), {0, 5, 1, 5});
}

// FORM copy_that_repeats (6.8.5.3)
TEST {
	ROOM_global(uchar, p, 40);
	p[0] = 1, p[1] = 2, p[2] = 3;
	for (int i = 3; i < IN(40); i++) p[i] = p[i - 3];
	EXPECT(vload4(IN(9), p), {1, 2, 3, 1});
}

// FORM reductions (6.8.5.3) each_integer_scalar
TEST {
	ROOM_global(T, p, 37);
	for (int i = 0; i < 37; i++) p[i] = i * IN(5) % 37;
	int sum = 0, where = -1, any = 0;
	T most = 0, mixed = 0;
	for (int i = 0; i < IN(37); i++) {
		sum += p[i];
		mixed ^= p[i];
		any |= p[i] == 36;
		if (p[i] > most) most = p[i], where = i;
	}
	EXPECT((int4)(sum, (int)mixed, where, any), {666, 36, 22, 1});
}

// FORM dot_product_of_bytes (6.5.5; 6.5.6)
TEST {
	char4 a = (char4)(IN(-128), 127, -3, 4);
	uchar4 b = (uchar4)(IN(255), 255, 7, 200);
	EXPECT(IN(10) + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w, 534);
	EXPECT((b.x + b.w + 1) >> 1, 228);
}

// FORM sort (6.8.5; 6.5.2.1)
TEST {
	int keys[8] = {IN(5), 8, 1, 7, 3, 6, 2, 4}, counts[4] = {0};
	for (int i = 1; i < 8; i++) {
		int key = keys[i], j = i;
		for (; j > 0 && keys[j - 1] > key; j--) keys[j] = keys[j - 1];
		keys[j] = key;
		counts[key % 4]++;
	}
	EXPECT(vload8(0, keys), {1, 2, 3, 4, 5, 6, 7, 8});
	EXPECT(vload4(0, counts), {2, 1, 2, 2});
}

// FORM explicit_stack (6.8.5.1; 6.5.2.1)
typedef struct { uchar depth; short value; } $frame;
TEST {
	$frame stack[8] = {{0, 1}}, *top = stack + 1;
	int leaves = 0, sum = 0;
	while (top != stack) {
		$frame f = *--top;
		if (f.depth == IN(4)) {
			leaves++, sum += f.value;
			continue;
		}
		*top++ = ($frame){f.depth + 1, 2 * f.value};
		*top++ = ($frame){f.depth + 1, 2 * f.value + 1};
	}
	EXPECT((int2)(leaves, sum), {16, 376});
}

// FORM values_rotate_in_loop (6.8.5.3)
TEST {
	int a = 1, b = 2, c = 3, before = 0, n = 0;
	for (int i = 0; i < IN(4); i++) {
		int kept = a;
		a = b, b = c, c = kept;
	}
	do before = n++; while (n < IN(6));
	EXPECT((int4)(a, b, c, before), {2, 3, 1, 5});
}

// FORM flags_as_vector (6.5.13; 6.5.14)
// An optimiser joins such comparisons into a vector of single bits.
TEST {
	int4 v = (int4)(IN(1), IN(-2), IN(3), IN(0));
	bool inside = v.x > 0 && v.y > 0 && v.z > 0 && v.w > 0, some = v.x < 0 || v.y < 0 || v.z < 0 || v.w < 0;
	EXPECT((int3)((int)inside, (int)some, (v.x > 0) | (v.y > 0) << 1 | (v.z > 0) << 2 | (v.w > 0) << 3), {0, 1, 5});
}

// FORM component_chosen_at_run_time (Vector Components; Reinterpreting Types Using Unions) each_vector
TEST {
	union { T whole; E parts[WIDTH]; } v = {VALUE(IN(1))};
	int sum = 0;
	v.parts[IN(0)] = 1;
	for (int c = IN(1); c < WIDTH; c++) sum += (int)v.parts[c] - c, v.parts[c] = 9;
	EXPECT(v.whole, [[.Split 1 1 9]]);
	EXPECT(sum + 1, [[.Type.Count]]);
}

// FORM float_order_is_kept (6.5; Arithmetic Operators)
TEST {
	float large = IN(0x1p30f), one = IN(1.0f), sum = IN(0x1p24f);
	EXPECT(large + one - large, 0.0f);
	for (int i = 0; i < IN(16); i++) sum += 0.5f;
	EXPECT(sum, 0x1p24f);
	EXPECT((int)(float)IN(0x1000001), 0x1000000);
}

// FORM sign_bit_of_float (Reinterpreting Types Using as_type() and as_typen())
TEST {
	float x = IN(-1.5f), y = IN(2.0f);
	EXPECT(as_float(as_uint(x) & 0x7fffffff), 1.5f);
	EXPECT(as_float(as_uint(y) | as_uint(x) & 0x80000000), -2.0f);
	EXPECT(as_float(as_uint(y) ^ 0x80000000) * -x, -3.0f);
	EXPECT(as_float(as_int(x) + (IN(3) << 23)), -12.0f);
	EXPECT((float)(x < y) - (float)(x > y), 1.0f);
}

// FORM float_add_by_exchange (Atomic Functions; Reinterpreting Types Using Unions)
typedef union { uint bits; float real; } $number;
void $add(volatile global $number *sum, float term) {
	$number old, new;
	do {
		old.real = sum->real;
		new.real = old.real + term;
	} while (atomic_cmpxchg(&sum->bits, old.bits, new.bits) != old.bits);
}
TEST {
	ROOM_global($number, sum, 1);
	sum->real = 1.0f;
	$add(sum, IN(2.5f));
	EXPECT(as_float(atomic_or(&sum->bits, 0)), 3.5f);
}

// FORM table_lookup (6.5.2.1; __constant (or constant))
constant uint $nibbles[16] = {
	0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
	0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c, 0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c,
};
TEST {
	// Both compute the CRC-32 of "123456789".
	uint by_table = ~0u, by_bit = ~0u;
	for (uchar digit = 0x31; digit <= IN(0x39); digit++) {
		by_table ^= digit;
		by_table = by_table >> 4 ^ $nibbles[by_table & 15];
		by_table = by_table >> 4 ^ $nibbles[by_table & 15];
		by_bit ^= digit;
		for (int bit = 0; bit < 8; bit++) by_bit = by_bit >> 1 ^ (by_bit & 1 ? 0xedb88320 : 0);
	}
	EXPECT((uint2)(~by_table, ~by_bit), {0xcbf43926, 0xcbf43926});
}
