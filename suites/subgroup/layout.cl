// Each work-item writes what it is told. Work-groups lie room items apart.
KERNEL void ids(global item *items, uint room)
{
	item me = whoami();
#ifdef MEMBERS
	// The same numbers, from those who really take part in the sub-group's collective functions.
	me.lane = sub_group_scan_exclusive_add(1u);
	me.size = sub_group_reduce_add(1u);
	me.sub_group = sub_group_broadcast(me.sub_group, 0);
	// A lane that is not where get_sub_group_local_id says is put out of range.
	if (me.lane != get_sub_group_local_id()) me.lane += 1000000;
#endif
	items[GROUP_ID * room + LOCAL_ID] = me;
}
