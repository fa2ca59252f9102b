// Initialisers, compound literals and constant expressions. README.md explains the notation.

// FORM braces_around_scalar (6.7.8)
TEST {
	int a = {IN(1)}, b = {2,};
	float c = {a + b};
	EXPECT(c, 3.0f);
}

// FORM rest_is_zero (6.7.8) each_type
TEST {
	T some[5] = {VALUE(IN(1)), VALUE(IN(2))};
	struct { char first; T second; T third[2]; } record = {IN(3)};
	EXPECT(some[IN(1)], VALUE(2));
	EXPECT(some[IN(4)], ALL(0));
	EXPECT(record.second + record.third[IN(1)], ALL(0));
}

// FORM all_zero (6.7.8) each_scalar
TEST {
	int total = 0;
	for (int round = 0; round < IN(2); round++) {
		T counts[37] = {0};
		counts[IN(36)] += (T)3;
		total += (int)(counts[IN(36)] + counts[IN(0)]);
	}
	EXPECT(total, 6);
}

// FORM private_table (6.7.8) each_type
TEST {
	const T fixed[] = {LITERAL(1), LITERAL(20), LITERAL(40)};
	T changed[] = {LITERAL(1), LITERAL(20), LITERAL(40)};
	changed[IN(1)] = VALUE(60);
	EXPECT(fixed[IN(1)], VALUE(20));
	EXPECT(changed[IN(1)], VALUE(60));
	EXPECT(changed[IN(2)], VALUE(40));
}

// FORM constant_table (6.7.8; Initialization) each_type
constant struct { char tag; T values[3]; } $table[] = {{1, {LITERAL(2)}}, {3, {LITERAL(4), LITERAL(5), LITERAL(6)}}};
TEST {
	EXPECT($table[IN(1)].values[IN(2)], VALUE(6));
	EXPECT($table[IN(0)].values[1], ALL(0));
	EXPECT($table[IN(1)].tag, 3);
}

// FORM mostly_zero_table (6.7.8; Initialization)
constant short $sparse[200] = {1, 2, [150] = 3};
constant int $empty[40] = {0};
TEST {
	EXPECT((int4)($sparse[IN(1)], $sparse[IN(149)], $sparse[IN(150)], $sparse[IN(199)]), {2, 0, 3, 0});
	EXPECT($empty[IN(39)], 0);
}

// FORM braces_left_out (6.7.8)
TEST {
	int square[2][2] = {1, IN(2), 3};
	struct { int a[2]; struct { char b; short c; } d; } list[] = {1, 2, 3, IN(4), {{5}, 6}, 7};
	EXPECT((int4)(square[0][0], square[0][1], square[IN(1)][0], square[1][1]), {1, 2, 3, 0});
	EXPECT((int4)(list[0].d.c, list[IN(1)].a[1], list[1].d.b, list[2].a[0]), {4, 0, 6, 7});
	EXPECT(sizeof list / sizeof *list, 3);
}

// FORM designated_element (6.7.8)
TEST {
	int a[] = {[4] = IN(5), 6, [1] = 2, 3, [7] = 8, [1] = 9};
	EXPECT(vload8(IN(0), a), {0, 9, 3, 0, 5, 6, 0, 8});
	EXPECT(sizeof a, 32);
}

// FORM designated_member (6.7.8) each_type
typedef struct { int count; struct { T low, high; } ranges[2]; char last; } $record;
TEST {
	$record r = {.ranges[1].low = VALUE(IN(1)), VALUE(30), 7, .count = IN(2)};
	EXPECT(r.ranges[IN(1)].high, VALUE(30));
	EXPECT(r.ranges[IN(0)].low, ALL(0));
	EXPECT(r.count + 10 * r.last, 72);
}

// FORM union_member (6.7.8; Initialization)
typedef union { char small; int large[3]; float real; } $either;
constant $either $table[] = {{1}, {.large = {2, 3}}, {.real = 1.5f}};
TEST {
	$either first = {IN(4)}, named = {.large[2] = IN(5)};
	EXPECT((int4)(first.small, named.large[0], named.large[2], $table[IN(0)].small), {4, 0, 5, 1});
	EXPECT($table[IN(1)].large[IN(1)], 3);
	EXPECT($table[IN(2)].real, 1.5f);
}

// FORM string_in_array (6.7.8; 6.4.5)
constant char $names[][4] = {"\1\2", "\3\4\5\6"};
TEST {
	char sized[] = "\1\2\3", exact[2] = "\4\5", padded[8] = {"\6"};
	uchar high[] = "\xfe";
	sized[IN(0)] = 9;
	EXPECT(vload4(0, sized), {9, 2, 3, 0});
	EXPECT((int4)(exact[IN(1)], padded[IN(0)], padded[IN(7)], high[IN(0)]), {5, 6, 0, 254});
	EXPECT(vload4(IN(0), $names[IN(0)]), {1, 2, 0, 0});
	EXPECT($names[IN(1)][3], 6);
}

// FORM table_of_strings (6.7.8; 6.6; Initialization)
constant char *constant $words[] = {"\1", "\2\3", "\4\5\6" + 1};
TEST {
	EXPECT($words[IN(1)][1], 3);
	EXPECT(*$words[IN(2)], 5);
}

// FORM address_constant (6.6; Initialization)
constant int $numbers[] = {10, 20, 30};
constant struct { char tag; constant int *where; } $index[] = {{1, &$numbers[2]}, {2, $numbers + 1}, {3, 0}};
TEST {
	EXPECT(*$index[IN(0)].where, 30);
	EXPECT($index[IN(1)].where[-1], 10);
	EXPECT($index[IN(2)].where == 0, 1);
}

// FORM constant_expression (6.6; Initialization)
constant int $integers[] = {-7 / 2, -7 % 2, 1 << 30 >> 29, (char)300, 0 && 1 / 1, 3 > 2 ? ~0 : 0, (int)-2.75f, !5};
constant float $reals[] = {1.5f * 3 - 1, -(1 << 24), FLT_MAX, (float)(uchar)-1};
TEST {
	EXPECT(vload8(IN(0), $integers), {-3, -1, 2, 44, 0, -1, -2, 0});
	EXPECT($reals[IN(0)], 3.5f);
	EXPECT($reals[IN(1)], -16777216.0f);
	EXPECT($reals[IN(2)], 0x1.fffffep127f);
	EXPECT($reals[IN(3)], 255.0f);
}

// FORM constant_in_kernel (Usage for Declaration Scopes and Variable Types) kernel
kernel TEST {
	constant int primes[] = {2, 3, 5, 7};
	__constant float2 pair = (float2)(1.5f, 2.5f);
	EXPECT(primes[IN(3)], 7);
	EXPECT(pair.y, 2.5f);
}

// FORM from_earlier_variable (6.7.8) each_type
typedef struct { T value; int count; } $record;
TEST {
	$record first = {VALUE(IN(3)), 1}, second = first, both[2] = {second, {first.value + ALL(1), 2}};
	EXPECT(both[IN(0)].value, VALUE(3));
	EXPECT(both[IN(1)].value, VALUE(4));
}

// FORM compound_literal (6.5.2.5) each_type
typedef struct { char tag; T value; } $record;
T $value_of($record r) { return r.value; }
TEST {
	EXPECT((T[]){VALUE(IN(1)), VALUE(2)}[IN(1)], VALUE(2));
	EXPECT($value_of(($record){.value = VALUE(IN(6))}), VALUE(6));
	EXPECT(($record){1, VALUE(IN(7))}.value, VALUE(7));
}

// FORM pointer_to_compound_literal (6.5.2.5; Inference) apart
TEST {
	int *pair = (int[]){IN(1), 2}, *single = &(int){IN(30)};
	pair[IN(0)] = pair[1] + *single;
	EXPECT(pair[0], 32);
}

// FORM compound_literal_in_loop (6.5.2.5)
TEST {
	int total = 0;
	for (int i = 0; i < IN(3); i++) total = 10 * total + ++(int[2]){i, 5}[IN(0)];
	EXPECT(total, 123);
	EXPECT((int){IN(4)}++, 4);
}

// FORM swap_through_literal (6.5.2.5; 6.5.16.1)
typedef struct { int a, b; } $pair;
TEST {
	$pair p = {IN(1), IN(2)};
	p = ($pair){p.b, p.a};
	EXPECT(10 * p.a + p.b, 21);
}

// FORM local_with_initialiser (Initialization) kernel unsupported
kernel TEST {
#ifdef INVALID
	local int shared = 1;
#endif
	EXPECT(IN(1), 1);
}

// FORM constant_without_initialiser (Initialization) unsupported
#ifdef INVALID
constant int $value;
#else
constant int $value = 1;
#endif
TEST {
	EXPECT($value, 1);
}
