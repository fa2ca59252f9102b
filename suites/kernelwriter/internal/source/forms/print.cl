// The uses of printf that kernelwriter/print lacks. README.md explains the notation.

// FORM no_arguments (printf; printf Format String) since_1.2
TEST {
	if (ITEM == 0) {
		printf("");
		printf("one ");
		printf("line" " in parts, 100%%\n"); // PRINTS one line in parts, 100%
		printf("x");
		printf("\n"); // PRINTS x
	}
}

// FORM strings (printf Format String) since_1.2
TEST {
	if (ITEM == 0) {
		printf("%s\n", "alone"); // PRINTS alone
		printf("[%s] [%6s] [%-6s] [%.2s]\n", "", "ab", "cd", "efgh"); // PRINTS [] [    ab] [cd    ] [ef]
		printf("%s %d %s\n", "%d", IN(5), "and a longer string after it"); // PRINTS %d 5 and a longer string after it
	}
}

// FORM characters (printf Format String) since_1.2
TEST {
	if (ITEM == 0) {
		char letter = IN('b');
		printf("%c%c [%3c] [%-3c] %c\n", 'a', letter, letter + 1, 'd', IN('e') + 256); // PRINTS ab [  c] [d  ] e
	}
}

// FORM hexadecimal_float (printf Format String) since_1.2
// The digit before the point is left to the implementation, but for a zero.
TEST {
	if (ITEM == 0) printf("%.2a %.0A\n", IN(0.0f), IN(0.0f)); // PRINTS 0x0.00p+0 0X0P+0
}

// FORM promoted_arguments (printf Format String; 6.5.2.2) since_1.2
TEST {
	if (ITEM == 0) {
		char c = IN(-3);
		ushort u = IN(65535);
		bool b = IN(9);
		printf("%d %d %d %hhu %hd\n", c, u, b, IN(257), IN(65535)); // PRINTS -3 65535 1 1 -1
	}
}

// FORM mixed_arguments (printf Format String) since_1.2
TEST {
	if (ITEM == 0) {
		uchar3 bytes = (uchar3)(IN(1), 2, 3);
		float2 reals = (float2)(IN(0.5f), -2.0f);
		printf("%c %v3hhu %.1f %.1v2hlf %s %v3hd %u\n", 'a', bytes, IN(1.5f), reals, "b", (short3)(-4), IN(5u)); // PRINTS a 1,2,3 1.5 0.5,-2.0 b -4,-4,-4 5
	}
}

// FORM many_arguments (printf Format String) since_1.2
TEST {
	int n = IN(7);
	if (ITEM == 0) printf("[[range 30]]%d[[end]]\n"[[range 30]], n[[end]]); // PRINTS [[range 30]]7[[end]]
}

// FORM after_a_pointer (printf Format String) since_1.2
TEST {
	// The text of a pointer is not defined, but the arguments after it must be found.
	if (ITEM == 0) printf("%p\nafter %d %s\n", (global void *)out, IN(5), "it"); // PRINTS after 5 it
}

// FORM result (printf; Differences Between OpenCL C and C99 printf) since_1.2
TEST {
	int status = 0;
	if (ITEM == 0) status = printf("status\n"); // PRINTS status
	EXPECT(status, 0);
}

// FORM in_helper_and_loop (printf) since_1.2
void $show(int n) { printf("<%d>", n); }
TEST {
	if (ITEM == 0) {
		for (int i = 0; i < IN(3); i++) $show(i);
		if (IN(1)) printf(" yes\n"); else printf(" no\n"); // PRINTS <0><1><2> yes
	}
}

// FORM same_arguments_in_two_branches (printf) since_1.2
// An optimiser merges the calls, and then chooses their strings at run time.
TEST {
	if (ITEM == 0) {
		if (IN(0)) printf("first %d\n", IN(1)); else printf("second %d\n", IN(2)); // PRINTS second 2
		if (IN(1)) printf("%s\n", "left"); else printf("%s\n", "right"); // PRINTS left
	}
}

// FORM format_in_constant_array (printf Format String) since_1.2
constant char $format[] = "from an array: %d\n";
TEST {
	if (ITEM == 0) printf($format, IN(4)); // PRINTS from an array: 4
}

// FORM excess_arguments (printf) since_1.2
TEST {
	int n = IN(1);
	if (ITEM == 0) {
		printf("only %d\n", 8, n++, 2.0f); // PRINTS only 8
		printf("then %d\n", n); // PRINTS then 2
	}
}

// FORM size_and_difference (printf Format String) since_3.1
TEST {
	if (ITEM == 0) printf("%zu %td\n", (size_t)IN(3), (ptrdiff_t)IN(-4)); // PRINTS 3 -4
}
