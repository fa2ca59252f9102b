// What OpenCL C forbids, each beside the nearest thing that it allows. README.md explains the notation.

// FORM kernel_pointer_without_space (Restrictions; Usage for Declaration Scopes and Variable Types) unsupported
#ifdef INVALID
kernel void $other(int *p) {}
#else
kernel void $other(global int *p) {}
#endif
TEST {
	EXPECT(IN(1), 1);
}

// FORM kernel_pointer_to_pointer (Restrictions) unsupported
#ifdef INVALID
kernel void $other(global int *global *p) {}
#else
void $other(global int *global *p) {}
#endif
TEST {
	EXPECT(IN(1), 1);
}

// FORM kernel_parameter_of_unknown_size (Restrictions) unsupported
#ifdef INVALID
kernel void $other(size_t n) {}
#else
kernel void $other(uint n) {}
#endif
TEST {
	EXPECT(IN(1), 1);
}

// FORM kernel_parameter_with_bool (Restrictions) unsupported
#ifdef INVALID
typedef struct { bool on; } $flags;
#else
typedef struct { char on; } $flags;
#endif
kernel void $other($flags f) {}
TEST {
	EXPECT(IN(1), 1);
}

// FORM kernel_with_result (Restrictions) unsupported
#ifdef INVALID
kernel
#endif
int $other(void) { return 1; }
TEST {
	EXPECT($other(), 1);
}

// FORM static_kernel (Storage-Class Specifiers) unsupported since_1.2
#ifdef INVALID
static kernel void $other(void) {}
#else
extern kernel void $other(void) {}
#endif
TEST {
	EXPECT(IN(1), 1);
}

// FORM function_pointer (Restrictions) unsupported
int $one(void) { return 1; }
TEST {
#ifdef INVALID
	int (*f)(void) = $one;
#endif
	EXPECT($one(), 1);
}

// FORM recursion (Restrictions) unsupported
int $fibonacci(int n) {
#ifdef INVALID
	if (n > 1) return $fibonacci(n - 1) + $fibonacci(n - 2);
#endif
	return n;
}
TEST {
	EXPECT($fibonacci(IN(1)), 1);
}

// FORM bit_field (Restrictions) unsupported
#ifdef INVALID
typedef struct { uint low : 4; } $bits;
#else
typedef struct { uint low; } $bits;
#endif
TEST {
	EXPECT(($bits){IN(1)}.low, 1);
}

// FORM variable_length_array (Restrictions) unsupported
TEST {
#ifdef INVALID
	int list[IN(2)];
#else
	int list[2];
#endif
	list[1] = 1;
	EXPECT(list[IN(1)], 1);
}

// FORM flexible_array_member (Restrictions) unsupported
#ifdef INVALID
typedef struct { int count; int items[]; } $list;
#else
typedef struct { int count; int items[1]; } $list;
#endif
TEST {
	EXPECT(((global const $list *)zeros)->count, 0);
}

// FORM variadic_function (Restrictions) unsupported
#ifdef INVALID
int $first(int n, ...) { return n; }
#else
int $first(int n) { return n; }
#endif
TEST {
	EXPECT($first(IN(1)), 1);
}

// FORM register (Storage-Class Specifiers; Restrictions) unsupported
TEST {
#ifdef INVALID
	register
#endif
	int n = IN(1);
	EXPECT(n, 1);
}

// FORM function_named_main (Restrictions) unsupported
#ifdef INVALID
kernel void main(void) {}
#endif
TEST {
	int main = IN(1);
	EXPECT(main, 1);
}

// FORM implicit_declaration (Restrictions) unsupported
#ifdef INVALID
int $early(void) { return $late(); }
#endif
int $late(void) { return 1; }
TEST {
	EXPECT($late(), 1);
}

// FORM variable_at_program_scope (Usage for Declaration Scopes and Variable Types) unsupported
#ifdef INVALID
global int $value = 1;
#else
constant int $value = 1;
#endif
TEST {
	EXPECT($value, 1);
}

// FORM half_without_extension (The half Data Type; Restrictions) unsupported
TEST {
#ifdef INVALID
	half x = 1.0f;
#else
	float x = 1.0f;
#endif
	EXPECT(x, 1.0f);
}

// FORM reserved_type (Reserved Data Types) unsupported
TEST {
#ifdef INVALID
	bool4 flags;
#endif
	EXPECT(IN(1), 1);
}

// FORM event_in_struct (Restrictions; Other Built-in Data Types) unsupported
#ifdef INVALID
typedef struct { event_t copy; } $pending;
#endif
TEST {
	EXPECT(IN(1), 1);
}

// FORM image_variable (Restrictions) images unsupported
int $width(read_only image2d_t image) {
#ifdef INVALID
	image2d_t copy = image;
#endif
	return get_image_width(image);
}
TEST {
	EXPECT(IN(1), 1);
}

// FORM read_of_write_only_image (Access Qualifiers; Image Read and Write Functions) images error
#ifdef INVALID
kernel void $other(write_only image2d_t image, sampler_t s, global float4 *to) { *to = read_imagef(image, s, (int2)0); }
#else
kernel void $other(read_only image2d_t image, sampler_t s, global float4 *to) { *to = read_imagef(image, s, (int2)0); }
#endif
TEST {
	EXPECT(IN(1), 1);
}

// FORM write_of_read_only_image (Access Qualifiers; Image Read and Write Functions) images error
#ifdef INVALID
kernel void $other(read_only image2d_t image) { write_imagef(image, (int2)0, (float4)0); }
#else
kernel void $other(write_only image2d_t image) { write_imagef(image, (int2)0, (float4)0); }
#endif
TEST {
	EXPECT(IN(1), 1);
}
