typedef struct {
	uchar tag;
	uint4 vector;
	ushort last;
} record;

global uint initialised = 11;
global uint zeroed;
uint without_qualifier = 12;
static global uint internal = 13;
global uint partly_initialised[3] = {14, 15};
global record structure = {16, (uint4)(17, 18, 19, 20), 21};
global uint *global pointer = &partly_initialised[1];
constant uint in_constant[2] = {22, 23};
constant uint *global pointer_to_constant = &in_constant[1];
global atomic_uint counter = ATOMIC_VAR_INIT(24);
global uint large[8192] = {[8191] = 25};

uint count_calls(void)
{
	static global uint calls = 26;
	return calls++;
}

kernel void read_all(global uint *out)
{
	out[0] = initialised;
	out[1] = zeroed;
	out[2] = without_qualifier;
	out[3] = internal;
	out[4] = partly_initialised[0];
	out[5] = *pointer;
	out[6] = partly_initialised[2];
	out[7] = structure.tag;
	out[8] = structure.vector.w;
	out[9] = structure.last;
	out[10] = *pointer_to_constant;
	out[11] = atomic_load_explicit(&counter, memory_order_relaxed, memory_scope_work_group);
	out[12] = large[0];
	out[13] = large[8191];
	out[14] = count_calls();
}

// Adds to every variable that read_all reads. One work-item runs it.
kernel void add_to_all(uint value)
{
	initialised += value;
	zeroed += value;
	without_qualifier += value;
	internal += value;
	for (int i = 0; i < 3; i++) {
		partly_initialised[i] += value;
	}
	structure.tag += value;
	structure.vector += value;
	structure.last += value;
	atomic_fetch_add_explicit(&counter, value, memory_order_relaxed, memory_scope_work_group);
	large[0] += value;
	large[8191] += value;
}

kernel void write_large(global const uint *in)
{
	large[get_global_id(0)] = in[get_global_id(0)];
}

kernel void read_large(global uint *out)
{
	out[get_global_id(0)] = large[get_global_id(0)];
}
