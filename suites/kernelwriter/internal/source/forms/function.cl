// Functions, their parameters, and kernels. README.md explains the notation.

// FORM array_parameter (6.7.5.3; Inference) until_1.2 apart
// With a generic address space, the specification does not say which space such a parameter points to.
int $second(const int pair[2]) { return pair[1]; }
int $relay(const int *p) { return $second(p); }
TEST {
	int own[2] = {1, IN(7)};
	EXPECT($relay(own), 7);
}

// FORM array_parameter_in_each_space (6.7.5.3) each_type each_space until_1.2
T $unsized(SPACE T list[]) { return list[1]; }
T $qualified(SPACE const T list[const restrict static 2]) { return list[0]; }
T $rows(SPACE T rows[][2], int row) { return rows[row][1]; }
typedef T $pair[2];
TEST {
	ROOM($pair, p, 2);
	p[1][0] = VALUE(IN(1));
	p[1][1] = VALUE(IN(30));
	EXPECT($unsized(p[IN(1)]) - $qualified(p[1]), ALL(29));
	EXPECT($rows(p, IN(1)), VALUE(30));
}

// FORM array_parameter_is_a_pointer (6.7.5.3; 6.9.1)
int $skip(int list[100]) {
	list++;
	*list += 1;
	return sizeof list == sizeof(&list[0]);
}
TEST {
	int own[100] = {1, IN(2)};
	EXPECT($skip(own), 1);
	EXPECT(own[1], 3);
}

// FORM prototype (6.7.5.3; 6.9.1)
int $later(int, float *), $other(void);
int $later(const int first, float *second);
int $empty_list() { return 2; }
typedef int $binary(int, int);
$binary $sum;
TEST {
	int $inner(int);
	float x = 3.0f;
	EXPECT($later(IN(1), &x) + $other() + $empty_list() + $sum(IN(10), 20) + $inner(IN(50)), 141);
}
int $later(int a, float *b) { return a + (int)*b; }
int $other(void) { return 5; }
int $sum(int a, int b) { return a + b; }
int ($inner)(int n) { return 2 * n; }

// FORM parameter_is_a_copy (6.5.2.2; 6.9.1) each_type
typedef struct { T values[3]; char last; } $record;
T $spoil($record r, T v, int at) {
	r.values[at] = v;
	v = ALL(0);
	return r.values[1] + v;
}
TEST {
	$record r = {{ALL(1), VALUE(IN(2)), ALL(3)}, 4};
	T v = VALUE(IN(40));
	EXPECT($spoil(r, v, IN(1)), VALUE(40));
	EXPECT(r.values[IN(1)], VALUE(2));
}

// FORM struct_returned (6.8.6.4; 6.5.2.2) each_type
typedef struct { T a, b; } $pair;
$pair $swapped(const $pair *p) {
	$pair result;
	result.a = p->b;
	result.b = p->a;
	return result;
}
$pair $pick(int first, $pair a, $pair b) {
	if (first) return a;
	return b;
}
TEST {
	$pair p = {VALUE(IN(1)), VALUE(IN(20))};
	p = $swapped(&p);
	EXPECT(p.b, VALUE(1));
	EXPECT($pick(IN(0), $swapped(&p), p).a, VALUE(20));
}

// FORM small_structs (6.5.2.2; 6.8.6.4)
// A processor's calling convention packs each of these into registers in its own way.
typedef struct { char a; } $one;
typedef struct { char a, b, c; } $three;
typedef struct { float a, b; } $reals;
typedef struct { short a; float b; char c; } $mixed;
typedef struct { float a[3]; } $triple;
typedef union { int a; uchar b[7]; } $either;
$mixed $combine($one a, $three b, $reals c, $triple d, $either e) {
	return ($mixed){a.a + b.c, c.b + d.a[2], e.b[6]};
}
$three $rotate($three t) { return ($three){t.b, t.c, t.a}; }
TEST {
	$mixed m = $combine(($one){IN(1)}, $rotate(($three){IN(2), 3, 4}), ($reals){5, IN(6)}, ($triple){{7, 8, IN(9)}},
		($either){.b[6] = IN(10)});
	EXPECT((int3)(m.a, (int)m.b, m.c), {3, 15, 10});
}

// FORM narrow_result (6.8.6.4; 6.5.2.2)
char $to_char(int n) { return n; }
ushort $to_ushort(int n) { return n; }
int $from_both(char c, ushort u) { return c + u; }
TEST {
	EXPECT((int3)($to_char(IN(0x1ff)), $to_ushort(IN(-1)), $from_both(IN(0x180), IN(0x18000))), {-1, 65535, 32640});
}

// FORM pointer_returned (6.8.6.4; Address Space Qualifiers) each_scalar each_space
SPACE T *$larger(SPACE T *a, SPACE T *b) { return *a > *b ? a : b; }
void $advance(SPACE T **p) { ++*p; }
TEST {
	ROOM(T, p, 2);
	p[0] = IN(3);
	p[1] = IN(8);
	*$larger(p, p + 1) = 1;
	$advance(&p);
	EXPECT(*$larger(p, p - 1) + *p, 4);
}

// FORM inline_and_static (6.7.4; 6.7.1; Storage-Class Specifiers) since_1.2
static int $hidden(int n) { return n + 1; }
static inline int $both(int n) { return 2 * $hidden(n); }
inline int $defined_here(int n) { return n + 10; }
extern int $defined_here(int); // without this, the inline definition is not an external one
static int $unused(int n) { return n; }
TEST {
	EXPECT($defined_here($both(IN(1))), 14);
}

// FORM extern_inline (6.7.4) since_1.2 apart
extern inline int $external(int n) { return n + 100; }
TEST {
	EXPECT($external(IN(1)), 101);
}

// FORM plain_inline (6.7.4) since_1.2 limit
// C99 lets a compiler look for an external definition instead, but applications rely on this.
inline int $twice(int n) { return 2 * n; }
TEST {
	EXPECT($twice(IN(4)), 8);
}

// FORM declared_but_not_defined (6.9)
int $missing(int);
TEST {
	EXPECT(sizeof($missing(1)), 4);
}

// FORM calls_as_arguments (6.5.2.2)
int $digits(int a, int b) { return 10 * a + b; }
int $four(int a) { return $digits($digits(a, a + 1), a + 2); }
TEST {
	EXPECT($digits($four(IN(1)), $digits(0, $four(IN(0)) - 8)), 1234);
}

// FORM name_from_the_c_library (Restrictions; 6.2.2) since_1.2 kernel limit advisory
// The C library is not part of OpenCL C, so applications use its names. But C99 7.1.3 reserves the external ones.
int strlen(int n) { return n + 1; }
float sinf(float x) { return x + 2.0f; }
int rand(void) { return 3; }
static int memcmp(int a, int b) { return a - b; }
int free(int n) { return n + 4; }
kernel TEST {
	EXPECT((int4)(strlen(IN(0)), (int)sinf(IN(0.0f)), rand() + memcmp(IN(5), 5), free(IN(0))), {1, 2, 3, 4});
}

// FORM kernel_called_as_function (__kernel (or kernel)) kernel apart
kernel void $add(global int *to, int n) { to[ITEM * 256] += n; }
__kernel void $add_twice(global int *to, int n) {
	$add(to, n);
	$add(to, n + get_work_dim());
}
kernel TEST {
	ROOM_global(int, own, 1);
	*own = 100;
	$add_twice((global int *)global_room, IN(5));
	EXPECT(*own, 111);
}

// FORM kernel_called_with_struct (__kernel (or kernel)) kernel
typedef struct { char tag; int4 values; } $record;
kernel void $store($record r, global int *to, float3 scale) {
	r.values.w += r.tag;
	*to = r.values.w * (int)scale.z;
}
kernel TEST {
	ROOM_global(int, own, 1);
	$record r = {IN(1), (int4)(2, 3, 4, IN(5))};
	$store(r, own, (float3)(1, 2, 10));
	EXPECT(*own + r.values.w, 65);
}

// FORM kernel_parameters (6.7.5.3; Restrictions; Address Space Qualifiers) kernel
typedef const global int *$input;
void kernel $test(int __global out[], $input restrict const zeros, global void *unused, volatile local void *scratch,
                  __constant int (*which)[1]);
void kernel $test(int __global out[], $input restrict const zeros, global void *unused, volatile local void *scratch,
                  __constant int (*which)[1]) {
	EXPECT(which[IN(0)][0] == which[ITEM][0], 1);
	EXPECT(unused != 0, 1);
}

// FORM unused_kernel_parameters (6.9.1; __kernel (or kernel)) kernel
typedef struct { char3 tag; float weight; } $record;
typedef union { int whole; uchar parts[4]; } $word;
struct $never_defined;
kernel void $last_only(char first, global intptr_t *numbers, $record by_value, constant $word *words, local void *room,
                       global struct $never_defined *unknown, float3 scale, global int *to) {
	*to = 6;
}
kernel TEST {
	ROOM_global(int, own, 1);
	$record none = {0};
	$last_only(0, 0, none, 0, 0, 0, 0, own);
	EXPECT(own[IN(0)], 6);
}

// FORM kernel_changes_its_parameters (6.9.1) kernel
kernel TEST {
	global uchar **address = &global_room;
	*address += ITEM * 1024;
	for (int i = 0; i < IN(3); i++) *global_room++ = i + 1;
	EXPECT(global_room[-1] + 10 * global_room[-3], 13);
}

// FORM smallest_kernels (6.9.1; __kernel (or kernel))
// These only have to build.
kernel void $no_parameters(void) {}
kernel void $empty_list() { return; }
kernel void $unused_parameters(global int *a, local int *b, constant int *c, int d) {}
TEST {
	EXPECT(IN(1), 1);
}

// FORM block (Declaring and Using a Block; Declaring a Block Reference; Block Literal Expressions) since_2.0 blocks
typedef int (^$unary)(int);
int (^const $outside)(void) = ^{ return 100; };
TEST {
	int factor = IN(7);
	struct { int pair[2]; } captured = {{1, 2}};
	$unary times = ^(int n) { return n * factor + captured.pair[1]; };
	factor = captured.pair[1] = 0; // the block has copies
	EXPECT(times(IN(3)) + $outside() + ^int(void) { return factor + 1000; }(), 1123);
}

// FORM jump_in_block (Control Flow) since_2.0 blocks
TEST {
	int limit = IN(4);
	int (^count)(void) = ^{
		int n = 0;
		for (;;) if (++n == limit) break;
		return n;
	};
	EXPECT(count(), 4);
}
