// The translation limits of C99. A compiler has to accept only one program that reaches them, so refusing these is a
// warning. A wrong result is a failure. README.md explains the notation.

// FORM nested_blocks (5.2.4.1) limit
TEST {
	int depth = IN(0);
	[[range 126]]{ depth++; [[end]][[range 126]]}[[end]]
	EXPECT(depth, 126);
}

// FORM nested_branches (5.2.4.1) limit
TEST {
	int depth = 0, stop = IN(40);
	[[range 62]]if (depth != stop) { depth++; [[end]][[range 62]]}[[end]]
	EXPECT(depth, 40);
}

// FORM nested_conditional_groups (5.2.4.1) limit
[[range 63]]#if 1
[[end]]#define $DEEP 1
[[range 63]]#endif
[[end -]]
TEST {
	EXPECT($DEEP, 1);
}

// FORM many_declarators (5.2.4.1) limit
TEST {
	int p0 = IN(5);
[[- range $n := 12]]
	int *[[range $n]]*[[end]]p[[next $n]] = &p[[$n]];
[[- end]]
	char cube[[range 6]][2][1][[end]] = {0};
	cube[[range 6]][IN(1)][0][[end]] = 3;
	EXPECT([[range 12]]*[[end]]p12 + ((char *)cube)[63], 8);
}

// FORM nested_parentheses (5.2.4.1) limit
TEST {
	int [[range 63]]([[end]]n[[range 63]])[[end]] = IN(1);
	int sum = [[range 63]](n + [[end]]0[[range 63]])[[end]];
	EXPECT(sum, 63);
}

// FORM many_variables (5.2.4.1) limit
TEST {
	int v0 = IN(0);
[[- range $n := 505]]
	int v[[next $n]] = v[[$n]] + 1;
[[- end]]
	EXPECT(v505, 505);
}

// FORM many_macros (5.2.4.1) limit
[[range $n := 3000]]#define $M[[$n]] [[$n]]
[[end -]]
TEST {
	EXPECT($M0 + $M1500 + $M2999, 4499);
}

// FORM many_parameters (5.2.4.1) limit
#define $LAST([[range $n := 126]]p[[$n]], [[end]]last) last
int $sum([[range $n := 126]]int p[[$n]], [[end]]int last) { return [[range $n := 126]]p[[$n]] + [[end]]1000 * last; }
TEST {
	int n = IN(1);
	int sum = $sum([[range 126]]n, [[end]]$LAST([[range 126]]0, [[end]]2));
	EXPECT(sum, 2126);
}

// FORM long_line (5.2.4.1) limit
TEST {
	int n = IN(1);
	int sum = [[range 1019]]n + [[end]]0;
	EXPECT(sum, 1019);
}

// FORM long_string (5.2.4.1) limit
TEST {
	constant char *text =
[[- range 65]]
		"123456789012345678901234567890123456789012345678901234567890123"
[[- end]];
	EXPECT((int2)(text[IN(4094)] - '0', text[IN(4095)]), {3, 0});
}

// FORM many_cases (5.2.4.1) limit
int $scrambled(int n) {
	switch (n) {
[[- range $n := 1023]]
	case [[$n]]: return [[$n]] * [[$n]] % 1009;
[[- end]]
	}
	return -1;
}
TEST {
	EXPECT($scrambled(IN(1022)), 169);
}

// FORM many_members (5.2.4.1) limit
typedef struct {
[[- range $n := 1023]]
	uchar m[[$n]];
[[- end]]
} $wide;
enum {
[[- range $n := 1023]]
	$E[[$n]],
[[- end]]
};
TEST {
	$wide w = {.m1022 = IN(7)};
	EXPECT(w.m1022 + w.m511 + $E1022, 1029);
}

// FORM nested_structs (5.2.4.1) limit
TEST {
	[[range 63]]struct { [[end]]int n;[[range 62]] } m;[[end]] } s = {IN(9)};
	EXPECT(s[[range 62]].m[[end]].n, 9);
}

// FORM long_kernel_name (5.2.4.1; 6.4.2.1) limit
kernel void $a_kernel_whose_name_is_long[[range 30]]_and_longer[[end]](global int *out) { *out = 1; }
TEST {
	EXPECT(IN(1), 1);
}

// FORM deep_calls (5.2.4.1; 6.5.2.2) limit
int $call0(int n) { return n; }
[[- range $n := 64]]
int $call[[next $n]](int n) { return $call[[$n]](n) + 1; }
[[- end]]
TEST {
	EXPECT($call64(IN(1)), 65);
}
