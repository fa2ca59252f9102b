// Pointers and address spaces. README.md explains the notation.

// FORM arithmetic (6.5.6; 6.5.8) each_type each_space
TEST {
	ROOM(T, first, 6);
	SPACE T *end = first + IN(6), *p = first;
	for (int n = 0; p < end; n++) *p++ = VALUE(n);
	p -= IN(2);
	EXPECT(*(IN(-1) + p), VALUE(3));
	EXPECT((int4)((int)(end - p), (int)(first - p), p >= first, p == &first[4]), {2, -4, 1, 1});
}

// FORM index_of_each_type (6.5.6; 6.5.2.1) each_integer_scalar each_space
TEST {
	ROOM(short, p, 256);
	SPACE short *middle = p + 128;
	T index = IN([[if .Signed]]-100[[else]]200[[end]]);
	SPACE short *base = [[if .Signed]]middle[[else]]p[[end]];
	base[index] = 7;
	*(base + index + 1) = 8;
	EXPECT(p[IN([[if .Signed]]28[[else]]200[[end]])] + 10 * (middle - (T)IN(99))[[if .Signed]][0][[else]][172][[end]], 87);
}

// FORM index_that_wraps (6.5.6; 6.2.5)
TEST {
	ROOM_global(int, p, 4);
	p[1] = 5;
	uint large = IN(0xffffffffu);
	EXPECT(p[large + 2], 5);
	EXPECT(p[(uchar)(IN(255) + 2)], 5);
	EXPECT((p + 2)[(int)large], 5);
}

// FORM chosen_at_run_time (6.5.15; 6.8.5) each_type each_space
TEST {
	ROOM(T, p, 4);
	SPACE T *from = p, *to = p + 2;
	from[1] = VALUE(IN(1));
	for (int round = 0; round < IN(3); round++) {
		to[1] = from[1] + ALL(10);
		SPACE T *other = from;
		from = to;
		to = other;
	}
	EXPECT((IN(1) ? from : to)[1], VALUE(31));
	EXPECT(p[1], VALUE(21));
}

// FORM chosen_between_objects (6.5.15)
constant int $odd[2] = {1, 3}, $even[3] = {2, 4, 6};
TEST {
	ROOM_global(int, own, 1);
	int a[2] = {10, 20}, b[3] = {30, 40, 50};
	*own = 700;
	global const int *g = IN(1) ? own : zeros;
	constant int *c = IN(0) ? $odd : $even + 1;
	int *p = IN(1) ? b + 1 : a;
	p[1]++;
	EXPECT(*g + c[1] + b[2], 757);
}

// FORM null (6.3.2.3; 6.5.9) each_space each_integer_scalar
T $or_default(const SPACE T *p) { return p ? *p : 9; }
TEST {
	ROOM(T, first, 1);
	SPACE T *none = 0, *list[3] = {first};
	*first = 4;
	EXPECT((int4)(first != 0, !none, list[IN(2)] == none, list[IN(0)] == none), {1, 1, 1, 0});
	EXPECT(10 * $or_default(list[IN(0)]) + $or_default(IN(0) ? first : 0), 49);
}

// FORM first_local_is_not_null (6.3.2.3; __local (or local)) kernel
kernel TEST {
	local int only[16];
	local int *p = IN(1) ? only : 0;
	only[get_local_id(0)] = 3;
	EXPECT(p ? p[get_local_id(0)] : -1, 3);
	EXPECT((IN(1) ? local_room : 0) != 0, 1);
}

// FORM null_macro (Preprocessor Directives and Macros; Address Space Conversions) since_2.0
TEST {
	global int *g = NULL;
	local int *l = NULL;
	constant int *c = NULL;
	EXPECT((int4)(g == NULL, !l, c == 0, (IN(1) ? out : g) != NULL), {1, 1, 1, 1});
}

// FORM through_void (6.3.2.3; Pointer Casting) each_type each_space
void $put(SPACE void *where, T value) { *(SPACE T *)where = value; }
TEST {
	ROOM(T, p, 2);
	SPACE void *untyped = p + IN(1);
	$put(untyped, VALUE(IN(5)));
	SPACE T *back = untyped;
	EXPECT(*back, VALUE(5));
	EXPECT((SPACE char *)untyped - (SPACE char *)p, [[.Type.Size]]);
}

// FORM through_integer (6.3.2.3; Built-in Scalar Data Types) each_scalar each_space
TEST {
	ROOM(T, p, 2);
	p[1] = IN(6);
	uintptr_t numbers[2] = {(uintptr_t)(SPACE void *)p, (uintptr_t)(SPACE void *)(p + 1)};
	SPACE T *back = (SPACE void *)numbers[IN(1)];
	EXPECT(back == p + 1, 1);
	EXPECT(*back, 6);
	EXPECT((SPACE void *)(intptr_t)(SPACE void *)p == p, 1);
}

// FORM address_arithmetic_on_integers (6.3.2.3) advisory
// The mapping is implementation-defined, but applications align pointers in this way.
TEST {
	ROOM_global(uchar, bytes, 64);
	global uchar *aligned = (global uchar *)(((uintptr_t)(bytes + IN(1)) + 15) & ~(uintptr_t)15);
	EXPECT(aligned - bytes, 16);
}

// FORM vector_over_scalars (Pointer Casting; Aliasing Rules) each_vector
TEST {
	ROOM_global(E, g, 64);
	ROOM_local(E, l, 64);
	for (int c = 0; c < WIDTH; c++) g[vec_step(T) + c] = IN(3) + c;
	((local T *)l)[IN(2)] = ((global T *)g)[IN(1)];
	EXPECT(l[2 * vec_step(T) + WIDTH - 1] - (E)WIDTH, 2);
	EXPECT(*(local T *)&l[IN(2) * vec_step(T)], VALUE(3));
}

// FORM offset_in_another_type (6.3.2.3; 6.5.6; Pointer Casting) each_type
// Global and local memory have no declared type, so a store of any type is valid if it is aligned.
#define $STORE(space, room) \
	((space T *)((space uint4 *)(room) + 8) + IN(1))[1] = VALUE(IN(1)); \
	((space T *)((space short *)(room) + IN(448)))[-1] = VALUE(IN(30))
TEST {
	ROOM_global(uchar, g, 1024);
	ROOM_local(uchar, l, 1024);
	$STORE(global, g);
	$STORE(local, l);
	EXPECT(*(global T *)(g + 128 + 2 * sizeof(T)), VALUE(1));
	EXPECT(*(local T *)(l + 896 - sizeof(T)), VALUE(30));
}

// FORM cast_that_is_not_used (6.3.2.3; Pointer Casting) each_space each_integer_scalar
TEST {
	ROOM(T, list, 8);
	SPACE uchar *bytes = (SPACE uchar *)list, *unused = bytes + IN(3), *second = (SPACE uchar *)&list[1];
	list[1] = IN(0);
	if (IN(1)) second[0] = 1; else unused++;
	EXPECT(list[IN(1)] != 0, 1);
}

// FORM cast_chosen_at_run_time (6.5.15; 6.3.2.3; Aliasing Rules) each_space each_integer_scalar
TEST {
	ROOM(T, list, 4);
	for (int i = 0; i < 4; i++) list[i] = -(i & 1);
	SPACE uchar *p = IN(1) ? (SPACE uchar *)&list[1] : (SPACE uchar *)list + 1;
	int set = 0;
	for (int i = 0; i < IN(3); i++, p += sizeof(T)) set = 2 * set + (*p == 255);
	EXPECT(set, 5);
}

// FORM load_at_the_end_of_a_buffer (Vector Data Load and Store Functions) each_scalar fenced apart
TEST {
	EXPECT(vload3(0, FENCE(E) - IN(3)), {0, 0, 0});
	EXPECT(vload3(IN(1), FENCE(E) - 6), {0, 0, 0});
	EXPECT(vload2(0, FENCE(E) - IN(2)), {0, 0});
	EXPECT(FENCE(E)[IN(-1)], 0);
}

// FORM half_at_the_end_of_a_buffer (Vector Data Load and Store Functions) fenced apart
TEST {
	EXPECT(vload_half3(0, FENCE(half) - IN(3)), {0, 0, 0});
	EXPECT(vload_half(0, FENCE(half) - IN(1)), 0);
}

// FORM copy_at_the_end_of_a_buffer (6.5.16.1; 6.8.5.3) fenced apart
typedef struct { uchar bytes[7]; } $odd;
TEST {
	$odd last = FENCE($odd)[IN(-1)];
	int sum = last.bytes[IN(6)];
	for (global const uchar *p = FENCE(uchar) - IN(37); p < FENCE(uchar); p++) sum += *p + 1;
	// The search ends at the last byte, and a compiler must not read ahead.
	int i = 0;
	while (i < 36 + zeros[0] && !(FENCE(uchar) - 37)[i + 1]) i++;
	EXPECT((int2)(sum, i), {37, 36});
}

// FORM bytes_of_an_object (6.3.2.3; 6.2.6; Pointer Casting) each_integer_scalar each_space
TEST {
	ROOM(T, p, 3);
	SPACE uchar *bytes = (SPACE uchar *)p;
	p[0] = p[1] = p[2] = 0;
	for (int i = 0; i < sizeof(T); i++) bytes[IN(1) * sizeof(T) + i] = 0xff;
	EXPECT((int3)(p[0] == 0, p[1] == (T)-1, p[2] == 0), {1, 1, 1});
	p[IN(2)] = 5;
	int sum = 0;
	for (int i = 0; i < sizeof(T); i++) sum += bytes[2 * sizeof(T) + i];
	EXPECT(sum, 5);
}

// FORM struct_in_bytes (6.3.2.3; 6.7.2.1; Pointer Casting)
typedef struct { int count; float weights[2]; } $header;
typedef struct { $header header; short2 extra; } $packet;
TEST {
	ROOM_global(uchar, bytes, 256);
	global $packet *packet = (global $packet *)(bytes + IN(128));
	*packet = ($packet){{3, {1.5f, 2.5f}}, (short2)(4, 5)};
	global $header *header = (global $header *)packet;
	global float *weight = &header->weights[IN(1)];
	*(global int *)header += 10;
	EXPECT(*weight, 2.5f);
	EXPECT(packet->header.count + ((global $packet *)header)->extra.y, 18);
}

// FORM member_back_to_struct (6.3.2.3; 6.5.6)
typedef struct { int key; short values[3]; } $entry;
TEST {
	$entry entries[2] = {{1, {2, 3, 4}}, {5, {6, 7, 8}}};
	size_t offset = (char *)entries[0].values - (char *)entries;
	char *inside = (char *)&entries[IN(1)] + offset;
	EXPECT(*(short *)inside + 10 * (($entry *)(inside - offset))->key, 56);
}

// FORM spelling_of_qualifiers (Address Space Qualifiers; __global (or global); __constant (or constant); __private (or private))
int __constant $after = 1;
const __constant int $both = 2;
int $sum(int __global *a, __local const int *b, int constant *c, __private int *d) { return *a + *b + *c + *d; }
TEST {
	ROOM_global(int, g, 1);
	ROOM_local(int, l, 1);
	private int own = IN(30);
	int global *private const kept = g;
	*kept = 100;
	*l = 4000;
	EXPECT($sum(kept, l, IN(1) ? &$after : &$both, &own), 4131);
}

// FORM pointer_stored_in_memory (Address Space Qualifiers) each_space each_integer_scalar
typedef global T *$pointer;
TEST {
	ROOM($pointer, slots, 2);
	global T *own = (global T *)(global_room + ITEM * 1024 + 512);
	slots[0] = own;
	slots[1] = own + 1;
	*slots[IN(1)] = 8;
	EXPECT(own[1], 8);
}

// FORM copy_between_spaces (6.5.16.1; Address Space Qualifiers) each_type
typedef struct { char tag; T values[2]; } $record;
constant $record $original = {1, {LITERAL(2), LITERAL(30)}};
TEST {
	ROOM_global($record, g, 2);
	ROOM_local($record, l, 2);
	l[IN(1)] = $original;
	g[IN(1)] = l[1];
	$record own = g[1];
	EXPECT(own.values[IN(1)], VALUE(30));
	EXPECT(own.tag, 1);
}

// FORM generic_conversions (The Generic Address Space; Address Space Conversions) since_2.0 generic
void $bump(int *p) { ++*p; }
TEST {
	ROOM_global(int, g, 1);
	ROOM_local(int, l, 1);
	int own = 30, *all[4] = {g, l, &own, NULL};
	*g = 10;
	*l = 20;
	for (int i = 0; all[i]; i++) $bump(all[i]);
	EXPECT((int3)(*(global int *)all[IN(0)], *(local int *)all[IN(1)], *(private int *)all[IN(2)]), {11, 21, 31});
	// It is undefined to compare pointers into two different address spaces.
	EXPECT((int4)(all[IN(0)] == g, all[IN(1)] == l, all[IN(0)] == g + 1, all[IN(2)] == &own), {1, 1, 0, 1});
}

// FORM generic_null (Address Space Conversions; 6.3.2.3) since_2.0 generic
TEST {
	ROOM_local(int, l, 1);
	int own;
	local int *no_local = IN(1) ? 0 : l;
	private int *no_private = IN(1) ? 0 : &own;
	int *from_local = no_local, *from_private = no_private, *none = IN(1) ? NULL : l;
	EXPECT((int4)(from_local == NULL, from_private == NULL, from_local == from_private, (local int *)none == NULL), {1, 1, 1, 1});
}

// FORM generic_to_named (Address Space Qualifier Functions) since_2.0 generic
int $space_of(int *p) { return (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL); }
TEST {
	ROOM_global(int, g, 1);
	ROOM_local(int, l, 1);
	int own, *all[3] = {g, l, &own};
	EXPECT((int3)($space_of(all[IN(0)]), $space_of(all[IN(1)]), $space_of(all[IN(2)])), {1, 2, 4});
	EXPECT((int3)($space_of(g), $space_of(l), $space_of(&own)), {1, 2, 4});
}

// FORM write_to_constant (__constant (or constant)) error
constant int $fixed = 3;
TEST {
#ifdef INVALID
	$fixed = 4;
#endif
	EXPECT($fixed, 3);
}

// FORM comparison_across_spaces (Address Space Conversions) since_2.0 generic error
TEST {
	ROOM_global(int, g, 1);
	ROOM_local(int, l, 1);
#ifdef INVALID
	int same = g == l;
#else
	int same = g == out;
#endif
	EXPECT(same, 0);
}

// FORM choice_across_spaces (Address Space Conversions) since_2.0 generic error
TEST {
	ROOM_global(int, g, 1);
	ROOM_local(int, l, 1);
	*g = *l = 1;
#ifdef INVALID
	int value = *(IN(1) ? g : l);
#else
	int value = IN(1) ? *g : *l;
#endif
	EXPECT(value, 1);
}

// FORM assignment_across_spaces (Address Space Conversions) unsupported
TEST {
#ifdef INVALID
	local const int *p = zeros;
#else
	global const int *p = zeros;
#endif
	EXPECT(*p, 0);
}

// FORM cast_across_spaces (Address Space Conversions) unsupported
TEST {
#ifdef INVALID
	constant int *p = (constant int *)zeros;
#else
	global int *p = (global int *)zeros;
#endif
	EXPECT(*p, 0);
}

// FORM plain_pointer_is_private (Inference) unsupported
// Without -cl-std there is no generic address space.
TEST {
#ifdef INVALID
	const int *p = zeros;
#else
	global const int *p = zeros;
#endif
	EXPECT(*p, 0);
}

// FORM two_address_spaces (Address Space Qualifiers) unsupported
TEST {
#ifdef INVALID
	private local int n;
#else
	private int n;
#endif
	n = IN(1);
	EXPECT(n, 1);
}

// FORM local_in_inner_block (Usage for Declaration Scopes and Variable Types) kernel unsupported
kernel TEST {
#ifdef INVALID
	if (IN(1)) { local int shared; }
#endif
	EXPECT(IN(1), 1);
}
