// Types, declarators, qualifiers, scopes and storage classes. README.md explains the notation.

// FORM type_specifiers (6.7.2; 6.2.5; Built-in Scalar Data Types)
TEST {
	signed char a = IN(-1); char unsigned b = IN(-1); char plain = IN(-1);
	short int c = IN(-1); int short signed d = IN(-1); short unsigned int e = IN(-1);
	signed f = IN(-1); unsigned g = IN(-1); int const volatile unsigned h = IN(-1);
	EXPECT((int8)(a, b, plain, c, d, e, f, g > 0 && h > 0), {-1, 255, -1, -1, -1, 65535, -1, 1});
}

// FORM long_specifiers (6.7.2; Built-in Scalar Data Types) long
TEST {
	long int a = IN(-1); int long signed b = IN(-1); long unsigned c = IN(-1); unsigned long int d = IN(-1);
	EXPECT(a + b, -2L);
	EXPECT(c >> 1, 0x7fffffffffffffffUL);
	EXPECT(d >> 63, 1);
}

// FORM address_sized_types (Built-in Scalar Data Types; Sizeof Operator)
TEST {
	EXPECT(sizeof(size_t), ADDRESS_BYTES);
	EXPECT(sizeof(ptrdiff_t), ADDRESS_BYTES);
	EXPECT(sizeof(intptr_t), ADDRESS_BYTES);
	EXPECT(sizeof(uintptr_t), ADDRESS_BYTES);
	EXPECT(sizeof(sizeof(int)), ADDRESS_BYTES);
	EXPECT((int4)((size_t)IN(-1) > 0, (ptrdiff_t)IN(-1) < 0, (intptr_t)IN(-1) < 0, (uintptr_t)IN(-1) > 0), {1, 1, 1, 1});
}

// FORM size_and_alignment (6.2.6; Alignment of Types; Sizeof Operator) each_type each_space
// One char comes first, so that the offset of the member tells every alignment from every other.
typedef struct { char first; T value; } $pair;
TEST {
	ROOM($pair, p, 2);
	EXPECT(sizeof(T), [[.Type.Size]]);
	EXPECT(vec_step(T) * sizeof(E), [[.Type.Size]]);
	EXPECT(((SPACE char *)&p[IN(1)].value - (SPACE char *)p) % sizeof(T), 0);
	EXPECT((uintptr_t)&p[IN(1)].value % sizeof(T), 0);
	p[1].first = 1;
	p[IN(1)].value = VALUE(IN(2));
	EXPECT(p[IN(1)].first, 1);
	EXPECT(p[1].value, VALUE(2));
}

// FORM variable_alignment (Alignment of Types) each_type
TEST {
	char before[3] = {1, 2, 3};
	T array[2] = {VALUE(IN(4)), VALUE(5)};
	char between[5] = {1, 2, 3, 4, 5};
	T single = VALUE(IN(6));
	uintptr_t addresses[2] = {(uintptr_t)array, (uintptr_t)&single};
	EXPECT(addresses[IN(0)] % sizeof(T) + addresses[IN(1)] % sizeof(T), 0);
	EXPECT(before[IN(2)] + between[IN(4)], 8);
	EXPECT(array[IN(0)], VALUE(4));
}

// FORM several_declarators (6.7; 6.7.5)
TEST {
	int a = IN(1), *p = &a, b[2] = {2, a + 2}, (c) = *p + b[1], **q = &p, (*r)[2] = &b;
	EXPECT(c + 10 * **q + 100 * (*r)[IN(0)], 214);
}

// FORM array_of_arrays (6.7.5.2; 6.5.2.1) each_type each_space
typedef T $plane[2][2];
TEST {
	ROOM($plane, p, 2);
	for (int i = 0; i < 8; i++) p[i / 4][i / 2 % 2][i % 2] = VALUE(IN(10) + i);
	SPACE T (*row)[2] = p[IN(1)];
	EXPECT(p[IN(0)][IN(1)][IN(1)], VALUE(13));
	EXPECT(*row[1], VALUE(16));
	EXPECT(*(*(row + IN(0)) + 1), VALUE(15));
}

// FORM array_of_one (6.7.5.2)
TEST {
	int one[1] = {IN(7)}, deep[1][1][1][1] = {{{{IN(8)}}}};
	struct { char only[1]; } small[1] = {{{9}}};
	EXPECT(one[IN(0)] + ****deep + small->only[IN(0)], 24);
}

// FORM array_size_expression (6.7.5.2; 6.6)
enum { $COUNT = 3 };
TEST {
	char a[$COUNT * 2 + sizeof(int)], b[(int)2.9f], c[1 ? 5 : 0], d['\3'], e[sizeof(char3)];
	EXPECT((int4)((int)sizeof a, (int)sizeof b, (int)sizeof c, (int)(sizeof d + sizeof e)), {10, 2, 5, 7});
}

// FORM large_private_array (6.7.5.2) limit
TEST {
	int table[1000];
	for (int i = 0; i < 1000; i++) table[(i * IN(7)) % 1000] = i;
	EXPECT(table[IN(993)], 999);
	EXPECT(table[IN(0)], 0);
}

// FORM pointer_to_pointer (6.7.5.1; Restrictions)
TEST {
	int a = IN(1), b = IN(2), *pair[2] = {&a, &b}, **p = pair, ***q = &p;
	*q += IN(1);
	***q += 40;
	*p = pair[0];
	EXPECT(b, 42);
	EXPECT(*pair[IN(1)], 1);
}

// FORM type_name (6.7.6)
TEST {
	EXPECT(sizeof(int[3]), 12);
	EXPECT(sizeof(short[2][5]), 20);
	EXPECT(sizeof(global int *[3]) / sizeof(global int *), 3);
	EXPECT(sizeof(*(char (*)[7])0), 7);
	EXPECT(sizeof(const volatile unsigned), 4);
}

// FORM typedef (6.7.7; Storage-Class Specifiers) each_type
typedef T $value, $pair[2], *$pointer;
$value typedef $same;
typedef const $pair $fixed;
TEST {
	$fixed both = {VALUE(IN(3)), VALUE(IN(9))};
	$same copy = both[IN(1)];
	$pointer p = &copy;
	{
		typedef int $value;
		$value $same = IN(5);
		EXPECT($same, 5);
	}
	EXPECT(($value)*p, VALUE(9));
}

// FORM typedef_with_address_space (6.7.7; Address Space Qualifiers)
typedef global int $shared;
typedef $shared *$shared_pointer;
typedef constant short $table[3];
$table $primes = {2, 3, 5};
TEST {
	ROOM_global(int, room, 2);
	$shared_pointer p = room;
	$shared *q = p + 1;
	*q = $primes[IN(2)];
	EXPECT(room[IN(1)], 5);
}

// FORM enumeration (6.7.2.2; 6.4.4.3)
enum $colour { $RED, $GREEN = 5, $BLUE, $SAME = $GREEN, $BELOW = -2, $NEXT, };
typedef enum { $LEAST = -2147483647 - 1, $MOST = 2147483647 } $extreme;
enum $colour $after(enum $colour c) { return c == $GREEN ? $BLUE : $RED; }
TEST {
	enum $colour c = IN(5);
	$extreme e = IN(1) ? $LEAST : $MOST;
	EXPECT((int4)((int)$RED, (int)$BLUE, (int)$SAME, (int)$NEXT), {0, 6, 5, -1});
	EXPECT($after(c), 6);
	EXPECT(e < 0, 1);
	EXPECT(sizeof($RED), 4);
}

// FORM enumeration_in_memory (6.7.2.2) each_space each_integer_scalar
typedef enum { $OFF, $ON = 100 } $state;
typedef struct { T before; $state state; T after; } $record;
TEST {
	ROOM($record, p, 2);
	p[1] = ($record){1, $OFF, 2};
	p[IN(1)].state = $ON;
	EXPECT(p[1].before + p[1].state + p[1].after, 103);
}

// FORM struct_tag (6.7.2.3)
struct $later;
struct $first { struct $later *next; int value; };
struct $later { struct $first *next; int value; };
TEST {
	struct $first a = {0, IN(1)};
	struct $later b = {&a, IN(2)};
	a.next = &b;
	{
		struct $later { char other; } inner = {3};
		EXPECT(inner.other, 3);
	}
	EXPECT(a.next->next->next->value, 2);
}

// FORM linked_list (6.7.2.1; 6.7.2.3) each_scalar each_space
typedef struct $node { T value; SPACE struct $node *next; } $node;
TEST {
	ROOM($node, nodes, 4);
	for (int i = 0; i < 4; i++) nodes[i] = ($node){(T)(i + 1), i < IN(3) ? &nodes[i + 1] : 0};
	nodes[IN(1)].next = nodes[1].next->next;
	int digits = 0, steps = 0; // with a limit on the steps, a wrong pointer cannot cause a hang
	for (SPACE $node *n = nodes; n && steps++ < IN(8); n = n->next) digits = 10 * digits + (int)n->value;
	EXPECT(digits, 124);
}

// FORM struct_in_struct (6.7.2.1; 6.5.16.1) each_type each_space
typedef struct { char tag; struct { T value; short extra[3]; } inner; } $outer;
TEST {
	ROOM($outer, p, 2);
	$outer own = {1, {VALUE(IN(2)), {3, 4, 5}}};
	p[IN(0)] = own;
	p[1].tag = 6;
	p[IN(1)].inner = p[0].inner;
	p[0].inner.value = ALL(0);
	own = p[IN(1)];
	EXPECT(own.inner.value, VALUE(2));
	EXPECT(own.tag + 10 * own.inner.extra[IN(2)], 56);
}

// FORM struct_of_bools (6.7.2.1; Built-in Scalar Data Types) each_space each_integer_scalar
typedef struct { bool on; T value; bool more[3]; } $flags;
TEST {
	ROOM($flags, p, 2);
	p[IN(1)] = ($flags){IN(256), 7, {0, IN(2), 0}};
	p[1].more[IN(2)] = !p[1].more[0];
	EXPECT((int4)((int)p[1].on, (int)p[1].more[0], (int)p[1].more[1], (int)p[1].more[2]), {1, 0, 1, 1});
	EXPECT(p[1].value, 7);
}

// FORM struct_of_pointers (6.7.2.1; Address Space Qualifiers)
constant int $table[2] = {30, 40};
typedef struct { char tag; global int *g; local int *l; constant int *c; private int *p; } $pointers;
int $sum($pointers all) { return all.tag + *all.g + *all.l + *all.c + *all.p; }
TEST {
	ROOM_global(int, g, 1);
	ROOM_local(int, l, 1);
	int own = IN(5000);
	$pointers both[2] = {{1, g, l, $table, &own}, {2, g, l, $table + 1, &own}};
	*both[IN(0)].g = 100;
	*both[IN(1)].l = 600;
	EXPECT($sum(both[IN(1)]), 5742);
}

// FORM union (6.7.2.1; 6.5.2.3) each_type each_space
typedef union { char small; T value; E parts[WIDTH]; } $either;
TEST {
	ROOM($either, p, 2);
	p[0].value = VALUE(IN(20));
	p[IN(1)] = p[0];
	p[0].small = 3;
	EXPECT(p[1].parts[IN(WIDTH - 1)] - (E)WIDTH, 19);
	EXPECT(p[IN(1)].value, VALUE(20));
	EXPECT(p[IN(0)].small, 3);
}

// FORM common_initial_members (6.5.2.3)
typedef union {
	struct { short kind; int count; } counted;
	struct { short kind; float weight; } weighed;
} $variant;
TEST {
	$variant v[2];
	v[IN(0)].counted.kind = 4;
	v[IN(1)].weighed.kind = 5;
	EXPECT(v[0].weighed.kind * v[1].counted.kind, 20);
}

// FORM const_and_volatile (6.7.3; Restrictions) each_type each_space
TEST {
	ROOM(T, p, 2);
	volatile SPACE T *changing = p;
	const SPACE T *const fixed = p;
	volatile T own = VALUE(IN(4));
	changing[IN(1)] = own;
	own = VALUE(1);
	*changing = changing[1] + own;
	EXPECT(fixed[IN(1)], VALUE(4));
	EXPECT(*fixed, [[.Each 5 2]]);
}

// FORM volatile_struct (6.7.3)
typedef struct { int a; volatile char b[3]; } $record;
TEST {
	volatile $record r = {IN(1), {2, 3, 4}};
	const $record copy = r;
	volatile const volatile int twice = 5;
	for (volatile int i = 0; i < 3; i++) r.a += r.b[i];
	EXPECT(r.a + 100 * copy.a + 1000 * twice, 5110);
}

// FORM restrict (6.7.3.1; Restrictions) each_scalar each_space
void $add(SPACE T *restrict to, const SPACE T *restrict from, int count) {
	for (int i = 0; i < count; i++) to[i] += from[i];
}
TEST {
	ROOM(T, p, 8);
	for (int i = 0; i < 8; i++) p[i] = (T)i;
	$add(p, p + 4, IN(4));
	$add(p + 4, p, IN(4)); // restrict holds only during a call
	EXPECT(vload8(0, p), {4, 6, 8, 10, 8, 11, 14, 17});
}

// FORM scope (6.2.1)
constant int $name = 1;
TEST {
	int digits = $name;
	int $name = IN(2);
	{
		digits = 10 * digits + $name;
		int $name = 3;
		for (int $name = 4; $name < 5; $name++) {
			digits = 10 * digits + $name;
			int $name = 5;
			digits = 10 * digits + $name;
		}
		digits = 10 * digits + $name;
	}
	EXPECT(10 * digits + $name, 124532);
}

// FORM name_of_a_built_in (6.2.1; Built-in Functions)
int $area(int length, int step) { return length * step; }
TEST {
	int min = IN(2), max = 3, dot = 4, distance = 5, sign = 6, mix = 7, all = 8;
	struct { int x, s0, lo, exp; } like_vector = {IN(1), 2, 3, 4};
	EXPECT($area(min, max) + dot + distance + sign + mix + all, 36);
	EXPECT(like_vector.x + like_vector.s0 + like_vector.lo + like_vector.exp, 10);
}

// FORM name_spaces (6.2.3)
TEST {
	struct same { int same; } same = {IN(3)};
	goto same;
	same.same = 0;
same:
	EXPECT(same.same, 3);
}

// FORM lifetime (6.2.4; 6.8)
TEST {
	int total = 0;
	for (int round = 0; round < IN(3); round++) {
		int fresh[3] = {1};
		fresh[IN(2)] += round + 1;
		total = 10 * total + fresh[2];
	}
	{ int first[2] = {IN(4), 5}; total += 1000 * first[IN(0)]; }
	{ int second[2] = {IN(6), 7}; total += 10000 * second[IN(1)]; }
	EXPECT(total, 74123);
}

// FORM linkage (6.2.2; 6.7.1; 6.9.2; Storage-Class Specifiers) since_1.2
extern constant int $later[];
static constant int $hidden = 3;
extern constant int $hidden;
int $early(int i) { return $later[i]; }
constant int $later[] = {10, 20};
TEST {
	extern constant int $later[2];
	EXPECT($early(IN(1)) + $later[IN(0)] + $hidden, 33);
}

// FORM composite_type (6.2.7)
int $corner(int (*rows)[]);
int $corner(int (*rows)[3]) { return rows[1][2]; }
TEST {
	int matrix[2][3] = {{1, 2, 3}, {4, 5, IN(6)}};
	EXPECT($corner(matrix), 6);
}

// FORM static_in_function (6.7.1; Storage-Class Specifiers) since_2.0
int $prime(int i) {
	static constant int primes[] = {2, 3, 5, 7};
	return primes[i];
}
TEST {
	EXPECT($prime(IN(3)), 7);
}

// FORM tentative_definition (6.9.2; Initialization) since_2.0 globals apart
global int $zeros[4];
int $inferred;
int $inferred;
static global short $set;
static global short $set = 7;
global int *global $second = &$zeros[1];
TEST {
	static int own[2] = {8};
	EXPECT($zeros[IN(3)] + $inferred + $set + own[IN(0)] + own[IN(1)], 15);
	EXPECT($second - $zeros, 1);
}

// FORM half_pointer (The half Data Type) each_space each_integer_scalar
// No pragma is needed to point to half.
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
float $second(const SPACE half *p) { return vload_half(0, p + 1); }
TEST {
	ROOM(ushort, bits, 2);
	vstore_half((float)(T)IN(100), IN(1), (SPACE half *)bits);
	EXPECT($second((SPACE half *)bits), 100.0f);
	EXPECT(sizeof(half), 2);
}

// FORM sampler_and_event (Other Built-in Data Types; Restrictions) images kernel
const sampler_t $outside = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t $qualified = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
typedef sampler_t $sampler;
int $takes($sampler s, int n) { return n + 1; }
kernel TEST {
	sampler_t inside = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
	event_t unused[2];
	EXPECT($takes($outside, $takes($qualified, $takes(inside, IN(0)))), 3);
}

// FORM access_qualifiers (Access Qualifiers) images
// These only have to build.
typedef image2d_t $readable;
int $unqualified(image2d_t image) { return get_image_width(image); }
int $through_typedef($readable image) { return $unqualified(image); }
kernel void $copy(__read_only image2d_t from, __write_only image2d_t to, sampler_t s) {
	write_imagef(to, (int2)($through_typedef(from), 0), read_imagef(from, s, (int2)0));
}
TEST {
	EXPECT(IN(1), 1);
}
