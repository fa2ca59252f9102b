// Characters, tokens and constants. README.md explains the notation.

// FORM line_splice (5.1.1.2)
TEST {
	in\
t to\
tal = IN(1\
2) +\
3;
	// A comment goes on after a splice. \
	total = 0;
	EXPECT(total, 15);
}

// FORM white_space (5.2.1; 6.4)
TEST {
[["\tint\fa\v=\tIN(4)\r\n;"]]
	int/**/b=a+-+-a
	;
	EXPECT(b, 8);
}

// FORM trigraph (5.2.1.1)
??=define $THREE 3
TEST {
	int a??(2??) = ??< IN(6), $THREE ??>;
	int bits = (a??(0??) ??' a??(1??)) ??! (??-a??(0??) & 8);
	char newline = '??/n';
	EXPECT(bits, 13);
	EXPECT(newline == '\n', 1);
}

// FORM digraph (6.4.6)
%:define $JOIN(a, b) a %:%: b
TEST <%
	int $JOIN(ar, ray)<:2:> = <% IN(6), IN(3) %>;
	EXPECT(array<:1:>, 3);
%>

// FORM longest_token (6.4)
TEST {
	int a = IN(5), b = IN(2);
	int sum = a+++b;
	EXPECT(sum, 7);
	EXPECT(a, 6);
	EXPECT(a- -b, 8);
	EXPECT(a--> b, 1);
	EXPECT(a&-b&&b, 1);
}

// FORM comment (6.4.9)
TEST {
	int a = IN(8), b = 2, *p = &b;
	/* // */ a += 1;
	// /* is not a start
	a += 10;
	/*/ is not an end */
	/***/ a = a - /**/ *p;
	a = a //**/ 2
		+ 100;
	EXPECT(a, 117);
	EXPECT(sizeof("/* // */"), 9);
}

// FORM comment_beyond_ascii (5.2.1; 6.4.9) advisory
// Größe, 大小, размер: applications have such comments.
TEST {
	EXPECT(IN(1), 1);
}

// FORM identifier (6.4.2.1)
TEST {
	int _ = IN(1), a = 2, A = 3, a_1 = 4, l1O0 = 5;
	int a_name_of_sixty_three_characters_that_differs_only_at_its_end_1 = 6;
	int a_name_of_sixty_three_characters_that_differs_only_at_its_end_2 = 7;
	EXPECT(_ + 10 * a + 100 * A + 1000 * a_1 + 10000 * l1O0, 54321);
	EXPECT(a_name_of_sixty_three_characters_that_differs_only_at_its_end_1, 6);
	EXPECT(a_name_of_sixty_three_characters_that_differs_only_at_its_end_2, 7);
}

// FORM keyword_of_another_language (6.4.1; Keywords)
TEST {
	int class = IN(1), new = 2, this = 3, template = 4, namespace = 5, operator = 6, public = 7, try = 8, and = 9;
	int shared = 10, device = 11, sample = 12, in = 13, inout = 14, vec4 = 15, threadIdx = 16, entry = 17;
	EXPECT(class + new + this + template + namespace + operator + public + try + and, 45);
	EXPECT(shared + device + sample + in + inout + vec4 + threadIdx + entry, 108);
}

// FORM keyword_as_name (6.4.1; Keywords) unsupported
TEST {
#ifdef INVALID
	int global = 1;
#endif
	int globals = IN(1);
	EXPECT(globals, 1);
}

// FORM universal_character_name (6.4.3)
TEST {
	int gr\u00f6\u00dfe = IN(3), \U000003b1 = 4;
	EXPECT(gr\U000000f6\u00dfe * \u03b1, 12);
}

// FORM function_name (6.4.2.2; Preprocessor Directives and Macros) since_1.2
int $last_letter(int before_end) { return __func__[sizeof(__func__) - before_end]; }
TEST {
	EXPECT($last_letter(IN(2)) == 'r', 1);
	EXPECT($last_letter(IN(1)), 0);
}

// FORM preprocessing_number (6.4.8; 6.10.3.3)
#define $JOIN(a, b) a##b
#define $TEXT(a) #a
TEST {
	// 0x1e+1 would be one token, and 1.e and 1.2.3 are tokens although they are not constants.
	EXPECT(0x1e + IN(1), 31);
	EXPECT($JOIN(1.e, 2f) + IN(0), 100.0f);
	EXPECT(sizeof($TEXT(1.2.3e+x)), 9);
}

// FORM integer_constant (6.4.4.1)
TEST {
	EXPECT(IN(0), 0);
	EXPECT(IN(017), 15);
	EXPECT(IN(0XaBcD), 43981);
	EXPECT(IN(0x7fffffff), 2147483647);
	EXPECT(IN(00000000000000000000000010), 8);
	EXPECT(sizeof(0x80000000), 4);
	EXPECT(-0x80000000 > IN(0), 1);
	EXPECT(-020000000000 > IN(0), 1);
	EXPECT(-1u > IN(0), 1);
	EXPECT(IN(4294967295U), 0xffffffff);
}

// FORM long_constant (6.4.4.1; Built-in Scalar Data Types) long
TEST {
	EXPECT(sizeof(1l) + sizeof(1L) + sizeof(1ul) + sizeof(1LU), 32);
	EXPECT(sizeof(2147483648), 8);
	EXPECT(-2147483648 < IN(0), 1);
	EXPECT(IN(0x100000000), 0x100000000L);
	EXPECT(IN(9223372036854775807), 9223372036854775807L);
	EXPECT(-0x8000000000000000 > IN(0), 1);
	EXPECT(IN(18446744073709551615u), 0xffffffffffffffffUL);
	EXPECT(1L << IN(40), 0x10000000000L);
}

// FORM float_constant (6.4.4.2)
TEST {
	EXPECT(IN(1.f), 1.0f);
	EXPECT(IN(.5F), 0.5f);
	EXPECT(IN(25e-2f), 0.25f);
	EXPECT(IN(0001.5E+3f), 1500.0f);
	EXPECT(IN(0x1p-126f), 0x1p-126f);
	EXPECT(IN(0X.8P1F), 1.0f);
	EXPECT(IN(0xa.bcp0f), 10.734375f);
	EXPECT(IN(0x1.fffffep+127f), 0x1.fffffep+127f);
	EXPECT(as_uint(-0.0f), 0x80000000);
	EXPECT(sizeof(1.0f), 4);
}

// FORM decimal_constant_is_nearest (6.4.4.2) advisory
TEST {
	EXPECT(0.1f, 0.1f);
	EXPECT(3.4028235e38f, 0x1.fffffep+127f);
	EXPECT(1.00000005960464477539062500001f, 0x1.000002p+0f); // through double, this rounds down
}

// FORM constant_without_suffix (6.4.4.2; Double-Precision Floating-Point Support) double
TEST {
	float x = IN(3);
	EXPECT(sizeof(1.0), 8);
	EXPECT(sizeof(x * 0.5), 8);
	EXPECT(x * 0.5, 1.5f);
	EXPECT(x + 0x1p-40, 0x1.80000000008p+1);
	EXPECT(IN(0x1.fffffffffffffp1023), 0x1.fffffffffffffp1023);
	EXPECT(IN(0x1p-1074), 0x1p-1074);
}

// FORM half_constant (6.4.4.2; The half Data Type) half
TEST {
	half x = IN(3);
	EXPECT(sizeof(1.5h), 2);
	EXPECT(x * 1.5h, 4.5f);
	EXPECT(as_ushort(0x1.ffcp15H), 0x7bff);
}

// FORM character_constant (6.4.4.4; 5.2.2)
TEST {
	EXPECT(sizeof('a'), 4);
	EXPECT(IN('7') - '0', 7);
	EXPECT(IN('\0'), 0);
	EXPECT(IN('\101'), 65);
	EXPECT(IN('\x7f'), 127);
	EXPECT(IN('\xff'), -1);
	EXPECT(IN('"') == '\"' && IN('?') == '\?' && IN('\'') != '\\', 1);
}

// FORM character_is_ascii (5.2.1; 5.2.2) advisory
TEST {
	char controls[] = {'\a', '\b', '\t', '\n', '\v', '\f', '\r', ' '};
	EXPECT(vload8(IN(0), controls), {7, 8, 9, 10, 11, 12, 13, 32});
	EXPECT(IN('A'), 65);
}

// FORM string_literal (6.4.5; Inference)
TEST {
	constant char *joined = "\1" "\x2" "3" "" "\0\5";
	EXPECT(joined[IN(1)], 2);
	EXPECT(joined[IN(2)] == '3', 1);
	EXPECT(joined[IN(4)], 5);
	EXPECT(joined[IN(5)], 0);
	EXPECT("\7\6\5"[IN(2)], 5);
	EXPECT(sizeof "", 1);
	EXPECT(sizeof("\1234"), 3);
}

// FORM string_length (6.4.5; Inference)
int $length(constant char *s) {
	constant char *start = s;
	while (*s) s++;
	return s - start;
}
TEST {
	EXPECT($length(IN(1) ? "seven c" : "no"), 7);
	EXPECT($length(IN(0) ? "seven c" : ""), 0);
}

// FORM true_and_false (Built-in Scalar Data Types)
TEST {
	bool flags[2] = {true, false};
	EXPECT(true + true + false, 2);
	EXPECT(flags[IN(0)], 1);
	EXPECT(flags[IN(1)], 0);
}
