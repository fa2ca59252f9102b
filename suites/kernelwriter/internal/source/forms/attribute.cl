// Attributes of types, variables, kernels and loops. README.md explains the notation.

// FORM packed_struct (Specifying Attributes of Types; Attribute Qualifiers) each_type each_space
typedef struct __attribute__((packed)) { char first; T value; char last; } $before;
typedef struct { char first; T value; } __attribute__((packed)) $after;
TEST {
	ROOM($before, p, 3);
	EXPECT(sizeof($before) - sizeof(T) + 10 * (sizeof($after) - sizeof(T)), 12);
	p[1].first = p[1].last = p[2].first = 1;
	p[IN(1)].value = VALUE(IN(7));
	p[0] = p[IN(1)];
	EXPECT(p[IN(0)].value, VALUE(7));
	EXPECT(p[1].first + p[1].last + p[2].first, 3);
}

// FORM packed_member (Specifying Attributes of Variables)
struct $inner { char c; int i; };
struct $record { char a; int x[2] __attribute__((packed)); };
struct __attribute__((packed)) $outer { char c; struct $inner kept; };
constant struct $record $table[2] = {{1, {2, 3}}, {4, {5, 6}}};
TEST {
	EXPECT((constant char *)&$table[0].x - (constant char *)$table, 1);
	EXPECT($table[IN(1)].x[IN(1)], 6);
	EXPECT(sizeof(struct $outer) - sizeof(struct $inner), 1);
}

// FORM packed_enumeration (Specifying Attributes of Types) advisory
// The specification says only that the smallest type "should" be used.
enum __attribute__((packed)) $small { $A, $B = 100 };
enum $medium { $C = -1, $D = 300 } __attribute__((packed));
TEST {
	enum $small list[3] = {$A, $B, $A};
	EXPECT((int3)((int)sizeof(enum $small), (int)sizeof(enum $medium), (int)list[IN(1)]), {1, 2, 100});
}

// FORM aligned_type (Specifying Attributes of Types) advisory
// A compiler may have a largest alignment.
struct $eight { short f[3]; } __attribute__((aligned(8)));
struct __attribute__((aligned)) $largest { char c; };
typedef int $wide __attribute__((aligned(2 * sizeof(int))));
struct $holder { char c; $wide n; char d __attribute__((aligned(16))); };
TEST {
	struct $holder h[2] = {{1, 2, 3}, {4, 5, 6}};
	EXPECT(sizeof(struct $eight), 8);
	EXPECT(sizeof(struct $largest) >= 8, 1);
	EXPECT((int2)((int)((char *)&h->n - (char *)h), (int)(&h->d - (char *)h)), {8, 16});
	EXPECT(h[IN(1)].n + h[IN(1)].d, 11);
}

// FORM aligned_variable (Specifying Attributes of Variables) kernel advisory
constant char $odd[3] = {1, 2, 3};
constant char $table[3] __attribute__((aligned(64))) = {4, 5, 6};
kernel TEST {
	local char first[3], shared[16] __attribute__((aligned(64)));
	__attribute__((aligned(32))) char own[3] = {7, 8, 9};
	uintptr_t addresses[] = {(uintptr_t)$table, (uintptr_t)shared, (uintptr_t)own, (uintptr_t)first, (uintptr_t)$odd};
	EXPECT((int3)((int)(addresses[IN(0)] % 64), (int)(addresses[IN(1)] % 64), (int)(addresses[IN(2)] % 32)), {0, 0, 0});
}

// FORM less_aligned_typedef (Specifying Attributes of Variables) each_type
typedef T $unaligned __attribute__((aligned(1)));
TEST {
	ROOM_global(uchar, bytes, 512);
	global $unaligned *p = (global $unaligned *)(bytes + IN(3));
	p[IN(1)] = VALUE(IN(4));
	EXPECT(*(global $unaligned *)(bytes + IN(3) + sizeof(T)), VALUE(4));
}

// FORM attribute_list (Attribute Qualifiers)
struct __attribute__((packed, aligned(2))) $both { char c; int i; };
struct __attribute__(()) __attribute__((, packed,)) $gaps { char c; int i; };
TEST {
	EXPECT((int2)((int)sizeof(struct $both), (int)sizeof(struct $gaps)), {6, 5});
}

// FORM endian (Specifying Attributes of Variables)
TEST {
	global const int *device_order __attribute__((endian(device))) = zeros;
	global const int *host_order __attribute__((endian(host))) = 0;
	EXPECT(*device_order + (host_order == 0), 1);
}

// FORM no_svm (Specifying Attributes of Variables) since_2.0
TEST {
	global const int *p __attribute__((nosvm)) = zeros;
	EXPECT(*p, 0);
}

// FORM kernel_hints (Optional Attribute Qualifiers; Specifying Attributes of Functions) kernel
__attribute__((vec_type_hint(uchar16))) kernel void $before(global int *out) { *out = 1; }
kernel __attribute__((vec_type_hint(float4))) __attribute__((work_group_size_hint(2 * 32, 2, 1))) TEST {
	// A hint is no promise.
	EXPECT(get_local_size(0) <= 11 && get_local_size(1) == 1, 1);
	EXPECT((float4)(IN(1), 2, 3, 4) * 2.0f, {2, 4, 6, 8});
}

// FORM required_group_size (Optional Attribute Qualifiers) kernel one_item
enum { $ONE = 1 };
kernel __attribute__((reqd_work_group_size($ONE, sizeof(char), 3 - 2))) TEST {
	local int shared;
	shared = IN(5);
	barrier(CLK_LOCAL_MEM_FENCE);
	EXPECT((int4)((int)get_local_size(0), (int)get_local_id(0), get_group_id(0) == ITEM, shared), {1, 0, 1, 5});
}

// FORM unroll_hint (Specifying Attribute for Unrolling Loops) since_2.0
TEST {
	int sum = 0, n = IN(7);
	__attribute__((opencl_unroll_hint)) for (int i = 0; i < 5; i++) sum += i;
	__attribute__((opencl_unroll_hint(3))) for (int i = 0; i < n; i++) sum += 100;
	__attribute__((opencl_unroll_hint(1))) while (n > 5) n--;
	__attribute__((opencl_unroll_hint(2 * 4))) do {
		if (n == 2) break;
		sum += 1000;
	} while (n--);
	EXPECT(sum, 3710);
}

// FORM unroll_hint_without_loop (Specifying Attribute for Unrolling Loops) since_2.0 unsupported
TEST {
	int n = IN(1);
#ifdef INVALID
	__attribute__((opencl_unroll_hint))
#endif
	if (n) n++;
	EXPECT(n, 2);
}
