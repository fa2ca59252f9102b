// Statements. README.md explains the notation.

// FORM empty (6.8.2; 6.8.3)
void $nothing(void) {}
TEST {
	int n = IN(1);
	;;{}{{;}}
	n;
	if (n); else;
	for (; n < 5; n++);
	while (0) {}
	do; while (0);
	switch (n) {}
	switch (n);
	$nothing();
	EXPECT(n, 5);
}

// FORM declaration_after_statement (6.8.2)
TEST {
	int a = IN(1);
	a++;
	int b = a * 2;
	b++;
	typedef short small;
	small c = b + a;
	EXPECT(c, 7);
}

// FORM dangling_else (6.8.4.1)
int $choose(int a, int b) {
	if (a)
		if (b) return 1;
		else return 2;
	return 3;
}
TEST {
	EXPECT((int3)($choose(IN(1), IN(1)), $choose(IN(1), IN(0)), $choose(IN(0), IN(0))), {1, 2, 3});
}

// FORM condition_of_each_type (6.8.4.1; 6.8.5) each_scalar
TEST {
	int count = 0;
	T left = IN(3);
	if (left) count += 100;
	while (left) left -= (T)1, count++;
	if (left) count = 0;
	EXPECT(count, 103);
}

// FORM switch_falls_through (6.8.4.2; 6.8.1)
int $path(int n) {
	int digits = 0;
	switch (n) {
	case 3: digits = 10 * digits + 1;
	default: digits = 10 * digits + 2;
	case -1: case 'a' - 'a': digits = 10 * digits + 3; break;
	case 1 << 20: digits = 4;
	}
	return digits;
}
TEST {
	EXPECT((int4)($path(IN(3)), $path(IN(9)), $path(IN(-1)), $path(IN(1048576))), {123, 23, 3, 4});
}

// FORM switch_on_each_type (6.8.4.2) each_integer_scalar
int $kind(T n) {
	switch (n) {
	case 0: return 1;
	case (T)-1: return 2;
	case (T)((T)1 << (8 * sizeof(T) - 1)): return 3;
	case 127: return 4;
	}
	return 5;
}
TEST {
	T top = (T)IN(1) << (8 * sizeof(T) - 1);
	EXPECT((int4)($kind(IN(0)), $kind(IN(-1)), $kind(top), $kind(top + 1)), {1, 2, 3, 5});
}

// FORM switch_on_few_bits (6.8.4.2)
// An optimiser narrows such a switch to an integer of two or three bits, and turns it into a table.
int $weight(uint n) {
	switch (n & 3) {
	case 0: return 17;
	case 1: return -4;
	case 2: return 900;
	default: return 3;
	}
}
bool $is_vowel(int letter) {
	switch (letter) {
	case 0: case 4: case 8: case 14: case 20: return true;
	default: return false;
	}
}
char $digit(int n) {
	switch (n) {
	case 10: return 3; case 11: return 1; case 12: return 4; case 13: return 1; case 14: return 5;
	}
	return 9;
}
TEST {
	EXPECT((int4)($weight(IN(4)), $weight(IN(5)), $weight(IN(6)), $weight(IN(-1))), {17, -4, 900, 3});
	EXPECT((int4)((int)$is_vowel(IN(14)), (int)$is_vowel(IN(15)), (int)$is_vowel(IN(36)), (int)$is_vowel(IN(-1))), {1, 0, 0, 0});
	EXPECT((int4)($digit(IN(9)), $digit(IN(12)), $digit(IN(14)), $digit(IN(15))), {9, 4, 5, 9});
}

// FORM switch_covers_every_value (6.8.4.2)
TEST {
	int seen = 0;
	for (uint i = IN(0); i < IN(8); i++) {
		switch ((i + ITEM) % 4) {
		case 0: seen += 1; continue;
		case 1: seen += 10; break;
		case 2: seen += 100; break;
		case 3: seen += 1000; continue;
		}
		seen += 10000;
	}
	EXPECT(seen, 42222);
}

// FORM switch_in_switch (6.8.4.2; 6.8.6.3)
int $inner(int a, int b) {
	int result = 0;
	switch (a) {
		int skipped; // declared, although no path runs through here
	case 1:
		switch (b) {
		case 1: result = 1; break;
		default: result = 2;
		}
		result += 10;
		break;
	case 2: {
		skipped = 30;
		result = skipped;
	}
	}
	return result;
}
TEST {
	EXPECT((int4)($inner(IN(1), IN(1)), $inner(IN(1), IN(2)), $inner(IN(2), IN(1)), $inner(IN(3), 1)), {11, 12, 30, 0});
}

// FORM case_inside_block (6.8.4.2; 6.8.1)
int $enter(int n) {
	int digits = 0;
	switch (n) {
	case 0:
		if (digits == 0) {
			digits = 1;
		case 1:
			digits = 10 * digits + 2;
		} else {
		case 2:
			digits = 10 * digits + 3;
		}
		digits = 10 * digits + 4;
	}
	return digits;
}
TEST {
	EXPECT((int3)($enter(IN(0)), $enter(IN(1)), $enter(IN(2))), {124, 24, 34});
}

// FORM while_and_do (6.8.5.1; 6.8.5.2; 6.8.6.2)
TEST {
	int n = IN(4), sum = 0, once = 0;
	while (n--) sum += n;
	do once++; while (IN(0));
	EXPECT((int3)(n, sum, once), {-1, 6, 1});
	do {
		if (++n == 1) continue;
		sum += 10;
	} while (n < IN(2));
	EXPECT(sum, 26);
}

// FORM for_clauses (6.8.5.3)
typedef struct { int n; float x; } $state;
TEST {
	int sum = 0, i = IN(0);
	for (;;) if (++i == 3) break;
	for (int low = 0, high = IN(9); low < high; low++, high -= 2) sum += high - low;
	for ($state s = {0, 0.5f}; s.n < IN(2); s.n++) sum += (int)(100 * s.x);
	for (float x = IN(1.0f); x < 100.0f; x *= 4.0f) sum += 1000;
	EXPECT((int2)(i, sum), {3, 4118});
}

// FORM loop_counter_of_each_type (6.8.5.3) each_integer_scalar
TEST {
	int up = 0, down = 0, never = 0;
	for (T i = 0; i < (T)IN(100); i += 7) up += i;
	for (T i = IN(5); i-- > 0;) down = 10 * down + i;
	for (T i = IN(3); i < (T)IN(3); i++) never++;
	EXPECT((int3)(up, down, never), {735, 43210, 0});
}

// FORM loop_counter_wraps (6.8.5.3)
TEST {
	int bytes = 0, words = 0;
	for (uchar i = IN(250); i != 4; i++) bytes++;
	for (uint i = IN(3); i < 10; i--) words++;
	for (uint i = IN(0xfffffffeu); i != 2; i++) words += 10;
	EXPECT((int2)(bytes, words), {10, 44});
}

// FORM goto_forward (6.8.6.1; 6.8.1)
TEST {
	int row, column = 0;
	for (row = 0; row < 5; row++)
		for (column = 0; column < 5; column++)
			if (row * column == IN(6)) goto found;
	row = -1;
found:
also_found:
	if (IN(1)) goto inside;
	{
		row = -2;
	inside:
		row += 10;
	}
	EXPECT((int2)(row, column), {12, 3});
}

// FORM goto_backward (6.8.6.1)
TEST {
	int n = IN(27), steps = 0;
again:
	if (n == 1) goto done;
	steps++;
	if (n & 1) {
		n = 3 * n + 1;
		goto again;
	}
	n /= 2;
	goto again;
done:
	EXPECT(steps, 111);
}

// FORM state_machine (6.8.4.2; 6.8.5.1; 6.8.6.2; 6.8.6.3)
TEST {
	int state = IN(0), trace = 0, extra = ITEM % 3;
	while (true) {
		switch (state) {
		case 0: state = extra ? 3 : 1; continue;
		case 1: trace = 10 * trace + 1; state = 2; break;
		case 2: trace = 10 * trace + 2; state = trace < 100 ? 1 : 4; break;
		case 3: extra--; state = 0; continue;
		}
		if (state == 4) break;
	}
	EXPECT(trace, 1212);
}

// FORM unreachable_code (6.8.6.4; 6.8.5)
int $first_even(int n) {
	for (;; n++) {
		if (n % 2 == 0) return n;
		continue;
		n = 0;
	}
}
int $never_falls_off(int n) {
	if (n > 0) return 1;
	else if (n <= 0) return 2;
}
TEST {
	if (IN(0)) for (;;) out[0] = 1;
	EXPECT($first_even(IN(7)) + 10 * $never_falls_off(IN(-1)), 28);
	return;
	out[ITEM] = 0;
}
