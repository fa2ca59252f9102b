// These kernels compute what "move" in bytes.cl does, in two halves, and leave at least the second half to a child.

// The values of the argument "children".
enum { ONE_CHILD, AFTER_PARENT, CHAINED, NESTED };

void multiply(global uchar *to, global const uchar *from) { to[get_global_id(0)] = 5 * from[get_global_id(0)]; }

void add(global uchar *to, uint key) { to[get_global_id(0)] += key; }

// The child waits for all the work-items of the kernel that calls this.
void multiply_and_enqueue_add(queue_t queue, uint key, global uchar *to, global const uchar *from)
{
    if (get_global_id(0) == 0)
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(get_global_size(0)), ^{ add(to, key); });
    multiply(to, from);
}

void divide_work(queue_t queue, int children, uint key, global uchar *to, global const uchar *from)
{
    if (children == AFTER_PARENT) {
        multiply_and_enqueue_add(queue, key, to, from);
        return;
    }
    if (get_global_id(0) != 0)
        return;
    ndrange_t all = ndrange_1D(get_global_size(0));
    if (children == ONE_CHILD) {
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, all, ^{
            multiply(to, from);
            add(to, key);
        });
    } else if (children == NESTED) {
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, all, ^{ multiply_and_enqueue_add(queue, key, to, from); });
    } else {
        clk_event_t first;
        if (enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, all, 0, NULL, &first, ^{ multiply(to, from); })
                != CLK_SUCCESS)
            return;
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, all, 1, &first, NULL, ^{ add(to, key); });
        release_event(first);
    }
}

kernel void parent(uint key, global uchar *to, int to_offset, global const uchar *from, int from_offset, int children,
                   queue_t queue)
{
    divide_work(queue, children, key, to + to_offset, from + from_offset);
}

// This is a kernel of its own, because a kernel that contains get_default_queue needs a default queue.
kernel void parent_on_default(uint key, global uchar *to, int to_offset, global const uchar *from, int from_offset,
                              int children)
{
    divide_work(get_default_queue(), children, key, to + to_offset, from + from_offset);
}
