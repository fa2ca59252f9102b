// Each kernel stores through a pointer that it finds in memory. A driver may look for such stores in the code, to learn
// whether the kernel needs more allocations than its arguments.

__attribute__((noinline)) void store_at(global void *address, uint value)
{
	(*(global uint *global *)address)[get_global_id(0)] = value + get_global_id(0);
}

kernel void in_a_function(global void *address, uint value)
{
	store_at(address, value);
}

// The second word of the memory points to its first.
kernel void through_two_pointers(global void *address, uint value)
{
	(*((global uint *global *global *)address)[1])[get_global_id(0)] = value + get_global_id(0);
}

kernel void by_an_atomic_function(global void *address, uint value)
{
	atomic_xchg(*(global uint *global *)address + get_global_id(0), value + get_global_id(0));
}
