[[/* This is a Go template. Its data is the type program in program.go. */ -]]
#define ARGUMENTS global int *out, global const int *zeros, global uchar *global_room, local [[.Widest]] *local_room, \
	global const int *which
#define PASS_ARGUMENTS out, zeros, global_room, local_room, which

[[if .Literals -]]
#define INPUT(place, value) ((value) + 0)
[[- else -]]
// The compiler cannot know that the buffer holds only zeros.
#define INPUT(place, value) ((value) + zeros[ITEM + place])
[[- end]]

// The end of the buffer of zeros.
#define FENCE(type) ((global const type *)((global const uchar *)zeros + [[.Zeros]]))

// Each work-item stores its results in WORDS elements of out.
#define OUT(word) (out + ITEM * WORDS + word)
#define RECORD_int(word, value) (*OUT(word) = (int)value)
#define RECORD_float(word, value) (*OUT(word) = as_int((float)value))
#define RECORD_vector(width, word, value) vstore##width(convert_int##width(value), 0, OUT(word))
#define RECORD_long(word, value) RECORD_ulong(word, value)
#define RECORD_double(word, value) RECORD_ulong(word, as_ulong((double)value))
#define RECORD_ulong(word, value) \
	do { ulong bits_ = (ulong)value; *OUT(word) = (int)bits_; *OUT(word + 1) = (int)(bits_ >> 32); } while (0)

// Each of these declares a pointer to count objects that are the work-item's own.
#define ROOM_private(type, name, count) type name##_own[count]; private type *name = name##_own
#define ROOM_global(type, name, count) global type *name = (global type *)(global_room + ITEM * [[.Room]])
#define ROOM_local(type, name, count) \
	local type *name = (local type *)((local uchar *)local_room + LOCAL_ITEM * [[.Room]])
#define ROOM_generic(type, name, count) \
	type name##_own[count]; \
	type *name = name##_own; \
	if (ITEM % 3 == 1) name = (global type *)(global_room + ITEM * [[.Room]]); \
	if (ITEM % 3 == 2) name = (local type *)((local uchar *)local_room + LOCAL_ITEM * [[.Room]])
[[range .Forms]]
// [[.Title]]
[[range .Extensions]]#pragma OPENCL EXTENSION [[.]] : enable
[[end -]]
[[range .Macros]]#define [[.Name]][[.Parameters]] [[.Value]]
[[end -]]
[[.Text -]]
[[range .Macros]]#undef [[.Name]]
[[end -]]
[[range .Extensions]]#pragma OPENCL EXTENSION [[.]] : disable
[[end -]]
[[end]]
[[- if eq (len .Called) 1]]
kernel void forms(ARGUMENTS) { [[(index .Called 0).Test]](get_global_id(0), get_local_id(0), PASS_ARGUMENTS); }
[[- else if .Called]]
kernel void forms(ARGUMENTS) {
	size_t item = get_global_id(0), local_item = get_local_id(0);
	// The number is the same for all. Hiding that keeps compilers from treating the forms' loops as collective.
	switch (which[item]) {
[[- range .Called]]
	case [[.Number]]: [[.Test]](item, local_item, PASS_ARGUMENTS); break;
[[- end]]
	}
}
[[- end]]
