kernel void null_event(global uint *is_valid)
{
	is_valid[0] = is_valid_event(CLK_NULL_EVENT);
}
