// Loops that optimisers change: by replacing an index with a pointer, moving code out, unrolling or vectorising.
// README.md explains the notation.

// FORM values_exchanged (6.8.5.3) each_type
TEST {
	T a = VALUE(IN(1)), b = VALUE(IN(20)), c = VALUE(IN(40));
	for (int i = 0; i < IN(4); i++) {
		T kept = a;
		a = b, b = c, c = kept;
	}
	EXPECT(a, VALUE(20));
	EXPECT(b, VALUE(40));
	EXPECT(c, VALUE(1));
}

// FORM struct_carried (6.8.5.1; 6.5.16.1) each_type
typedef struct { T sum; bool odd; uchar last[2]; } $state;
TEST {
	$state now = {VALUE(IN(1))}, before = now;
	int rounds = IN(3);
	while (rounds--) {
		before = now;
		now.sum += ALL(2);
		now.odd = !now.odd;
		now.last[now.odd] = rounds + 7;
	}
	EXPECT(before.sum, VALUE(5));
	EXPECT((int4)((int)before.odd, (int)now.odd, (int)now.last[0], (int)now.last[1]), {0, 1, 8, 7});
}

// FORM index_wraps (6.8.5.3; 6.3.1.3; 6.5.2.1)
TEST {
	ROOM_global(uchar, ring, 256);
	for (int i = 0; i < 256; i++) ring[i] = i;
	int narrow = 0, masked = 0, signed_index = 0, wide = 0;
	for (uchar i = IN(254); i != 2; i++) narrow += ring[i];
	for (int i = IN(6); i < IN(10); i++) masked += ring[i & 7];
	for (int i = IN(126); i < IN(130); i++) signed_index += (ring + 128)[as_char((uchar)i)];
	for (uint i = IN(0xfffffffeu); i != 2; i++) wide += ring[i + 2];
	EXPECT((int4)(narrow, masked, signed_index, wide), {510, 14, 510, 6});
}

// FORM index_of_each_type (6.8.5.3; 6.5.2.1) each_integer_scalar each_space
TEST {
	ROOM(short, cells, 24);
	T rows = IN(4), columns = IN(6);
	for (T y = 0; y < rows; y++)
		for (T x = 0; x < columns; x++) cells[y * columns + x] = 10 * y + x;
	int diagonal = 0, backward = 0;
	for (T i = 0; i < rows; i++) diagonal += cells[i * (columns + 1)];
	for (T i = rows * columns; i > 0; i -= 8) backward = 100 * backward + cells[i - 1];
	EXPECT((int2)(diagonal, backward), {66, 352311});
}

// FORM array_of_structs (6.8.5.3; 6.5.2.3) each_scalar each_space
typedef struct { char step; T value; } $entry;
typedef struct { int count; $entry entries[9]; } $table;
TEST {
	ROOM($table, table, 1);
	for (int i = 0; i < 9; i++) table->entries[i].step = i, table->entries[i].value = IN(10);
	table->count = IN(8);
	for (int i = 0; i < table->count; i++) {
		SPACE $entry *e = &table->entries[i];
		e->value += e->step;
	}
	table->entries[0].step = table->entries[2].step;
	EXPECT((int3)((int)table->entries[0].step, (int)table->entries[7].value, (int)table->entries[8].value), {2, 17, 10});
}

// FORM pointer_walks (6.8.5.1; 6.5.6; 6.5.8) each_type each_space
TEST {
	ROOM(T, list, 5);
	int n = IN(1);
	for (SPACE T *p = list; p != list + 5; p++) *p = VALUE(n), n += 10;
	SPACE T *low = list + IN(0), *high = list + IN(4);
	while (low < high) {
		T kept = *low;
		*low++ = *high;
		*high-- = kept;
	}
	EXPECT(low[-1], VALUE(31));
	EXPECT(high[2], VALUE(1));
}

// FORM pointer_walks_in_vectors (6.8.5.3; Pointer Casting; Aliasing Rules) each_vector
TEST {
	ROOM_global(E, scalars, 5 * sizeof(T) / sizeof(E));
	global T *p = (global T *)(scalars + IN(1) * (sizeof(T) / sizeof(E)));
	for (int i = 0; i < IN(3); i++) *p++ = VALUE(10 * i);
	EXPECT(scalars[IN(3) * (sizeof(T) / sizeof(E)) + 1], 21);
	EXPECT(p[-2], VALUE(10));
}

// FORM pointer_ends_as_null (6.8.5.3; 6.3.2.3) each_space each_integer_scalar
TEST {
	ROOM(T, list, 4);
	for (int i = 0; i < 4; i++) list[i] = i + IN(1);
	SPACE T *found = 0, *missing = 0;
	int digits = 0;
	for (SPACE T *p = list; p; p = p == list + IN(3) ? 0 : p + 1) {
		digits = 10 * digits + *p;
		if (*p == 3) found = p;
		if (*p == 9) missing = p;
	}
	EXPECT((int3)(digits, found != 0 ? (int)(found - list) : -1, missing == 0), {1234, 2, 1});
}

// FORM pointers_exchanged (6.8.5.3) each_scalar each_space
TEST {
	ROOM(T, both, 6);
	SPACE T *from = both, *to = both + 3;
	for (int i = 0; i < 3; i++) from[i] = i + IN(1);
	for (int round = 0; round < IN(3); round++) {
		for (int i = 0; i < 3; i++) to[i] = from[i] + from[(i + 1) % 3];
		SPACE T *kept = from;
		from = to, to = kept;
	}
	EXPECT((int4)((int)from[0], (int)from[1], (int)from[2], (int)(from - both)), {17, 16, 15, 3});
}

// FORM invariant_that_is_not (6.8.5.3; 6.5) each_space each_integer_scalar
void $add_to_all(SPACE T *list, const SPACE T *step, int count) {
	for (int i = 0; i < count; i++) list[i] += *step;
}
TEST {
	ROOM(T, list, 20);
	for (int i = 0; i < 20; i++) list[i] = 1;
	$add_to_all(list, list + IN(9), IN(20));
	for (int i = 11; i < IN(20); i++) list[i] += list[i - 1];
	EXPECT((int4)((int)list[8], (int)list[9], (int)list[10], (int)list[19]), {2, 2, 3, 30});
}

// FORM invariant_that_is_guarded (6.8.5.3; 6.5.13)
TEST {
	global const int *absent = IN(0) ? zeros : 0;
	int divisor = IN(0), sum = 0;
	for (int i = 0; i < IN(5); i++) {
		if (absent && i > 1) sum += *absent;
		sum += divisor ? 100 / divisor : i;
	}
	for (int i = 0; i < IN(0); i++) sum += *absent;
	EXPECT(sum, 10);
}

// FORM value_after_an_exit (6.8.6.3; 6.8.6.2)
TEST {
	// Each work-item leaves after another number of rounds.
	int last = ITEM % 5, i, square = -1, skipped = 0;
	for (i = 0; i < IN(4); i++) {
		square = i * i;
		if (i == last) break;
		if (i & 1) continue;
		skipped++;
	}
	EXPECT((int3)(i - last, square - min(last, 3) * min(last, 3), skipped - (last + 1) / 2), {0, 0, 0});
}

// FORM every_remainder (6.8.5.3) each_scalar
TEST {
	// The counts leave every remainder to a loop that is unrolled or vectorised by up to 16.
	ROOM_global(T, list, 40);
	int count = IN(17) + ITEM % 22, sum = 0;
	for (int i = 0; i < 40; i++) list[i] = 1;
	for (int i = 0; i < count; i++) list[i] += 2;
	for (int i = 0; i < IN(40); i++) sum += (int)list[i];
	EXPECT(sum - 2 * count, 40);
}

// FORM step_and_bound (6.8.5.3)
TEST {
	int up = 0, down = 0, doubling = 0, triangle = 0;
	for (int i = IN(2147483640); i <= 2147483644; i += IN(3)) up++;
	for (int i = IN(7); i >= -7; i -= IN(7)) down += i + 10;
	for (uint bit = IN(1); bit; bit <<= 1) doubling++;
	for (int y = 0; y < IN(5); y++)
		for (int x = y; x-- > 0;) triangle += x;
	EXPECT((int4)(up, down, doubling, triangle), {2, 30, 32, 10});
}
