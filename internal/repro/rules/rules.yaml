# What a bug report says of a rule. The sentences are our own, and none is taken from a document.
#
# documents  By harness.Rule's Document and Section. A Section that joins several with "; " needs a row for each.
#            A row's link is the document's url and the row's anchor.
# tests      By a leading part of a case's name, and then by the segments after it, in which * is any text. A key may
#            list several. The longest match counts. These sentences say what a test demands within a wide section.
# subjects   By the same keys: what a case exercises, for the title. $type is the parameter of that name, $3 the third
#            segment of the case's name, $words the last segment that is no parameter, and $vector the type and width.
#            A subject in parentheses follows the symptom.

documents:
  OpenCL API:
    url: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html
    sections:
      "Memory Model: Memory Objects":
        anchor: _memory_objects
        says: >-
          A sub-buffer, or an image that is made from another object, is a view of the same memory. What one command
          writes through either, a command that is ordered after it sees through the other.
      Building Program Executables:
        anchor: _building_program_executables
        says: On a device with a compiler, clBuildProgram turns valid source into a program whose kernels can run.
      Command-Buffers:
        anchor: _command_buffers
        says: >-
          A command-buffer records commands until it is finalized. Each submission then runs them with the recorded
          arguments, ordered by sync-points, barriers and an in-order queue. A recording function gives the errors of
          the function that enqueues the same command, and the queries tell how the objects were made.
      Command-Queues:
        anchor: _command_queues
        says: A queue is made only with properties that exist and that the device supports; others get an error code.
      Compiler Options:
        anchor: compiler-options
        says: >-
          A compiler accepts every option that the specification lists for its version, and a linker those listed for
          linking.
      Contexts:
        anchor: _contexts
        says: >-
          A context lives until the application has released it and every object that was made in it. Then its
          destructor callbacks run, and the application can go on or end as usual.
      Copying Between Image and Buffer Objects:
        anchor: _copying_between_image_and_buffer_objects
        says: >-
          These copies move the texels of a region unchanged. In the buffer they lie tightly packed from the given
          offset on, and no other byte changes.
      Copying Kernel Objects:
        anchor: _copying_kernel_objects
        says: clCloneKernel makes a new kernel with the same function and the same arguments as a valid one.
      Creating Buffer Objects:
        anchor: _creating_buffer_objects
        says: >-
          A buffer or sub-buffer is made only from valid flags, properties, sizes and origins. Any other request gives
          NULL and the error code that the section lists for that mistake.
      Creating Image Objects:
        anchor: _creating_image_objects
        says: >-
          An image is made only if its format, descriptor, flags and host pointer are valid and fit each other. Any
          other request gives NULL and the error code that the section lists for that mistake.
      Creating Kernel Objects:
        anchor: _creating_kernel_objects
        says: >-
          Kernels are made from a program that has an executable, by the exact name of a kernel function or all at once.
          Any other request gets the error code that the section lists.
      Creating Pipe Objects:
        anchor: _creating_pipe_objects
        says: >-
          A pipe is made only on a device with pipes, from valid flags and sizes. Any other request gets the error code
          that the section lists.
      Creating Program Objects:
        anchor: _creating_program_objects
        says: >-
          A program can be made from source, from a valid SPIR-V module, or from a binary that the driver gave out.
          What is not a valid binary or module is refused with an error code.
      Creating Sampler Objects:
        anchor: _creating_sampler_objects
        says: >-
          A sampler has the properties in its list. For those left out it has normalized coordinates, CL_ADDRESS_CLAMP
          and CL_FILTER_NEAREST.
      Event Objects:
        anchor: event-objects
        says: >-
          An event tells its command's type, queue and status. The status goes from queued to complete, or turns
          negative if the command is terminated, and each callback is called once its status has been reached.
      Executing Kernels:
        anchor: _executing_kernels
        says: >-
          A valid launch runs the kernel once for each work-item, with the arguments that were set when it was queued.
          A launch with missing arguments, or sizes that the kernel or device does not allow, gets an error code.
      Execution Model:
        anchor: _execution_model
        says: >-
          A command begins only after all that it must wait for: its wait list, earlier barriers and, in an in-order
          queue, earlier commands. It then sees all that those have written.
      Extension Function Pointers:
        anchor: getting-opencl-api-extension-function-pointers
        says: >-
          A platform gives the address of every function of an extension that it supports, and may be asked for any
          name.
      Filling Buffer Objects:
        anchor: _filling_buffer_objects
        says: >-
          A fill repeats its pattern over the given range and touches nothing else. The range must lie in the buffer
          and be a multiple of the pattern's size, or the call gets an error code.
      Filling Image Objects:
        anchor: _filling_image_objects
        says: A fill converts its colour as write_image would, and stores it in each texel of the region and no other.
      Flush and Finish:
        anchor: _flush_and_finish
        says: When clFinish returns, every command that was queued before it has done all its work.
      Image Descriptor:
        anchor: image-descriptor
        says: >-
          The descriptor's sizes and pitches say where each texel lies in the host memory or buffer behind an image. An
          image that is made from a buffer shares that buffer's memory.
      Image Format Descriptor:
        anchor: image-format-descriptor
        says: A format is one of the defined channel orders with a channel type that may go with that order.
      Image Object Queries:
        anchor: image-object-queries
        says: >-
          clGetImageInfo gives the format, element size, dimensions and pitches of the image as it was created. A
          dimension that its type does not have is 0.
      Image Objects:
        anchor: _image_objects
        says: >-
          Image commands take images and buffer commands take buffers, with regions that lie inside them. Other calls
          get the error code that is listed with the function.
      Kernel Object Queries:
        anchor: _kernel_object_queries
        says: >-
          The sub-group sizes and counts that the host is told for a kernel and a local size are those that the kernel
          then runs with.
      Mapping Buffer Objects:
        anchor: _mapping_buffer_objects
        says: >-
          A mapping shows the buffer's current content, within host_ptr if it was made with CL_MEM_USE_HOST_PTR. A map
          with a bad range, or with flags that clash with each other or with the buffer's, gets an error code.
      Mapping Image Objects:
        anchor: _mapping_image_objects
        says: >-
          A mapping shows the region's texels at the pitches that the call returns, within host_ptr if the image was
          made with CL_MEM_USE_HOST_PTR. What the host writes there is in the image after the unmap.
      Mapping Work-items Onto an ND-range:
        anchor: _mapping_work_items_onto_an_nd_range
        says: >-
          Each work-item is in exactly one sub-group of its work-group, and work-groups of one size are divided alike.
          Only the last sub-group of a work-group may be smaller than the others.
      Markers, Barriers and Waiting for Events:
        anchor: markers-barriers-waiting-for-events
        says: >-
          A marker ends after the commands before it, and no later command starts before a barrier has ended. This holds
          for the deprecated forms too.
      Memory Object Queries:
        anchor: memory-object-queries
        says: clGetMemObjectInfo gives back the size, flags, properties, parent and offset of the object as it was made.
      Memory Objects:
        anchor: _memory_objects_2
        says: >-
          A memory object starts with the host data that it was made from, and keeps what commands write to it. The
          driver uses only as much host memory as a call names, and only for as long as the call allows.
      Migrating Memory Objects:
        anchor: _migrating_memory_objects
        says: A migration needs valid flags and at least one object, all of the queue's context, or it gets an error.
      Minimum List of Supported Image Formats:
        anchor: minimum-list-of-supported-image-formats
        says: A device with images supports at least the formats listed for its version and for each kind of access.
      Multiple Host Threads:
        anchor: _multiple_host_threads
        says: Several threads may call any function at the same time, except to set the arguments of one kernel.
      Math Intrinsics Options:
        anchor: math-intrinsics-options
        says: -cl-denorms-are-zero allows subnormal floats and doubles to be flushed to zero, and changes nothing else.
      Mutable Commands:
        anchor: mutable-commands
        says: >-
          An update changes one recorded kernel's arguments or range for all later submissions. It changes no other
          command, and no submission that has been made already.
      OpenCL 3.0 Backwards Compatibility:
        anchor: opencl-3.0-backwards-compatibility
        says: >-
          A device has an optional feature wholly or not at all, so the queries, extensions and OpenCL C feature macros
          that belong to it agree.
      OpenCL Embedded Profile:
        anchor: opencl-embedded-profile
        says: Only a device of the embedded profile may lack 64-bit integers; one that has them lists cles_khr_int64.
      Optimization Options:
        anchor: optimization-options
        says: >-
          Each option allows only what it names: to ignore the sign of a zero, to assume finite numbers, to use mad, or
          the wider limits of the table for unsafe optimizations. All other results stay as they are without it.
      Options Controlling the OpenCL C Version:
        anchor: opencl-c-version
        says: -cl-std selects any OpenCL C version that the device claims, and the program is compiled as that version.
      Partitioning a Device:
        anchor: platform-device-partitioning
        says: >-
          A device is split by a scheme that it claims. Each sub-device tells how it was made, and can be used like any
          device.
      Pipe Object Queries:
        anchor: _pipe_object_queries
        says: A pipe reports the packet size and the number of packets that it was made with.
      Profiling Operations on Memory Objects and Kernels:
        anchor: profiling-operations
        says: >-
          A complete command in a profiling queue has the times at which it was queued, submitted, started and ended.
          They come in that order, and count the device's nanoseconds.
      Program Object Queries:
        anchor: _program_object_queries
        says: CL_PROGRAM_BINARY_TYPE tells whether a program is now a compiled object, a library or an executable.
      Program Objects:
        anchor: _program_objects
        says: >-
          A kernel gives right results however its program was made: from source with any valid options, by compiling
          and linking, from its own binary, or from SPIR-V.
      Querying Devices:
        anchor: platform-querying-devices
        says: >-
          clGetDeviceInfo answers each query of the device's version and extensions. The answers meet the minimums in
          the table, and do not contradict each other.
      Querying List of Supported Image Formats:
        anchor: _querying_list_of_supported_image_formats
        says: >-
          The count is that of all supported formats, however many the caller has room for. Invalid flags, types and
          counts get CL_INVALID_VALUE.
      Querying Platform Info:
        anchor: _querying_platform_info
        says: >-
          Each query of a platform has the type and the form that the table gives, and its answers agree with each
          other.
      Reading, Writing and Copying Buffer Objects:
        anchor: _reading_writing_and_copying_buffer_objects
        says: >-
          A transfer moves exactly the bytes that it names, and a blocking one returns only when it is complete. One
          that leaves the buffer, overlaps itself or goes against the buffer's flags gets an error code.
      Reading, Writing and Copying Image Objects:
        anchor: _reading_writing_and_copying_image_objects
        says: >-
          A transfer moves exactly the texels of its region, unchanged, and lays them out in host memory by the given
          pitches. A bad region or pitch gets an error code, and so does a copy whose two regions share texels.
      Required OpenCL Extensions:
        anchor: required-opencl-extensions
        says: A device lists the extensions whose features became a part of its OpenCL version, if it has the feature.
      Retaining and Releasing Memory Objects:
        anchor: _retaining_and_releasing_memory_objects
        says: >-
          A released memory object stays usable for the commands and objects that still depend on it. After that it is
          deleted, and its destructor callbacks run, the latest first.
      Retaining and Releasing Program Objects:
        anchor: _retaining_and_releasing_program_objects
        says: >-
          A valid program can be retained and released. A callback for its release needs a device with program-scope
          destructors.
      Sampler Object Queries:
        anchor: _sampler_object_queries
        says: clGetSamplerInfo gives back the coordinate, addressing and filter modes that the sampler was made with.
      Semaphores:
        anchor: _semaphores
        says: >-
          A binary semaphore starts unsignalled, a signal command sets it, and a wait command resets it. Invalid
          properties and lists get the listed error codes.
      Separate Compilation and Linking of Programs:
        anchor: _separate_compilation_and_linking_of_programs
        says: >-
          clCompileProgram finds the headers that it is given by their names, and takes the first where two share one.
          clLinkProgram joins objects and libraries, and either call reports bad source by its error code.
      Setting Kernel Arguments:
        anchor: setting-kernel-arguments
        says: >-
          clSetKernelArg copies a value of the argument's own size and type, and the kernel receives it unchanged. A
          wrong index, size or object gets an error code.
      Setting SPIR-V Specialization Constants:
        anchor: _setting_spir_v_specialization_constants
        says: >-
          The next build uses the latest value that was set for a specialization constant, or else the module's
          default. An unknown id or a wrong size gets an error code.
      Shared Virtual Memory:
        anchor: _shared_virtual_memory
        says: >-
          clSVMAlloc gives NULL for a bad size, alignment or flags. An SVM command with a bad pointer, size or pattern
          gets the error code that is listed with the function.
      Unloading the OpenCL Compiler:
        anchor: _unloading_the_opencl_compiler
        says: Unloading the compiler is only a hint, and a later build still works.
      Unmapping Mapped Memory Objects:
        anchor: unmapping-mapped-memory
        says: >-
          An unmap takes a pointer that a map of the same object has returned. Any other request gets the error code
          that the section lists.

  OpenCL C:
    url: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_C.html
    sections:
      Address Space Qualifiers:
        anchor: address-space-qualifiers
        says: >-
          A pointer reaches the object that it was taken from, in that object's address space. This holds after it has
          been converted to a generic pointer too.
      Addressing and Filter Modes:
        anchor: addressing-and-filter-modes
        says: >-
          The addressing mode maps a coordinate outside the image to an edge texel, a repeated or mirrored one, or the
          border colour. The nearest filter then gives that texel, and the linear one weighs its neighbours by distance.
      Alignment of Types:
        anchor: alignment-of-types
        says: A built-in type is aligned to its size, and a vector of three takes the room of one of four.
      Arithmetic Operators:
        anchor: operators-arithmetic
        says: >-
          +, -, *, / and % work as in C99, on each component of a vector. Integer division rounds toward zero, and
          raises no exception even for a divisor of 0.
      Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch:
        anchor: async-copies
        says: When wait_group_events returns, the work-group's copy has moved all its elements, at the given stride.
      Atomic Functions:
        anchor: atomic-functions
        says: >-
          An atomic function reads and changes its object in one step, so no work-item's update is lost. Each caller
          gets the value that was there just before its own step.
      Attribute Qualifiers:
        anchor: attribute-qualifiers
        says: >-
          The attributes aligned and packed set the layout of a type or a variable. An attribute that is a hint does
          not change what a kernel computes.
      Built-in Functions:
        anchor: built-in-functions
        says: A built-in function exists for all the types that its table lists, and gives the result defined there.
      Built-in Image Query Functions:
        anchor: built-in-image-query-functions
        says: In a kernel, the get_image functions give the sizes, channel order and channel type of the image.
      Built-in Image Sampler-less Read Functions:
        anchor: built-in-image-sampler-less-read-functions
        says: >-
          A read without a sampler gives the texel at the integer coordinate, converted by its channel type. Colour
          channels that the format lacks are 0, and a missing alpha is 1.
      Built-in Image Write Functions:
        anchor: built-in-image-write-functions
        says: write_image converts the colour to the image's format, and stores it in the one texel that it names.
      Built-in Sub-Group Ballot Functions:
        anchor: sub-group-ballot-functions
        says: >-
          In a ballot or mask, bit i stands for the work-item whose sub-group local id is i. The functions make, test
          and count such bits, or broadcast a value, among the active work-items.
      Built-in Sub-Group Clustered Reduction Functions:
        anchor: sub-group-clustered-reduction-functions
        says: >-
          The sub-group is split into clusters of consecutive work-items. Each work-item gets the reduction over the
          active work-items of its own cluster.
      Built-in Sub-Group General Purpose Shuffle Functions:
        anchor: _built_in_sub_group_general_purpose_shuffle_functions
        says: A work-item gets the value of the one whose sub-group local id is the index, or its own id XOR the mask.
      Built-in Sub-Group Non-Uniform Scan and Reduction Functions:
        anchor: _built_in_sub_group_non_uniform_scan_and_reduction_functions
        says: >-
          A reduction combines the values of all active work-items; a scan, of those before the caller, with its own if
          it is inclusive. The logical forms take every value but 0 as true.
      Built-in Sub-Group Non-Uniform Vote Functions:
        anchor: _built_in_sub_group_non_uniform_vote_functions
        says: >-
          Only active work-items vote on all, any and all_equal. sub_group_elect is true just in the active work-item
          with the lowest id.
      Built-in Sub-Group Relative Shuffle Functions:
        anchor: _built_in_sub_group_relative_shuffle_functions
        says: A work-item gets the value of the one whose sub-group local id is delta lower (up) or higher (down).
      Built-in Sub-Group Rotation Functions:
        anchor: sub-group-rotate-functions
        says: A work-item gets the value of the one delta places further on, counted around the sub-group or cluster.
      Common Functions:
        anchor: common-functions
        says: Each common function works on every component by itself, by the formula in its table.
      Conversion Rules:
        anchor: conversion-rules
        says: >-
          A normalized channel reads as its code divided by the greatest code. A write scales, rounds and saturates to
          the channel's range, and a float channel keeps the value.
      Conversion Rules for Half-Precision Floating-Point Channel Data Type:
        anchor: conversion-rules-for-half-precision-floating-point-channel-data-type
        says: A half channel reads exactly. A float that is written to it is rounded to nearest even or toward zero.
      Conversions and Type Casting:
        anchor: conversions-and-type-casting
        says: >-
          Scalars are converted as in C99, and a scalar is widened to a vector by repeating it. A vector is never
          converted to another vector type implicitly, or by a cast.
      Edge Case Behavior:
        anchor: edge-case-behavior
        says: >-
          For special arguments, such as zeros, infinities and NaNs, this section and Annex F of C99 fix the result.
          It must be exact, with the sign of a zero, and no error in ULPs is allowed.
      Enqueuing Kernels:
        anchor: enqueuing-kernels
        says: >-
          A kernel can enqueue a block, which runs with the values that it captured, after what its flags and its wait
          list name. A kernel is complete only when all its children are.
      Equality Operators:
        anchor: operators-equality
        says: == and != give 1 for true on scalars and -1 on vectors, and 0 for false. A NaN is unequal to everything.
      Explicit Conversions:
        anchor: explicit-conversions
        says: >-
          convert_T rounds as its suffix says, and by default toward zero to an integer and to nearest even to a float.
          With _sat, a value out of range becomes the nearest one in range, and a NaN becomes 0.
      Geometric Functions:
        anchor: geometric-functions
        says: The geometric functions take their arguments as whole vectors, and give the result of the usual formula.
      Image Read and Write Functions:
        anchor: image-read-and-write-functions
        says: A kernel reads and writes the texel that its coordinate and sampler select, converted by the format.
      Integer Functions:
        anchor: integer-functions
        says: Each integer function gives exactly the result in its table, on every component.
      Kernel Clock Functions:
        anchor: kernel-clock-functions
        says: A clock counts upwards and may wrap around. The hilo form gives the low and high halves of the same count.
      Math Functions:
        anchor: math-functions
        says: Each math function gives the result in its table, on every component, and rounds to nearest even.
      Math Functions (fma):
        anchor: math-functions
        says: fma(a, b, c) is a * b + c, rounded once.
      Miscellaneous Vector Functions:
        anchor: miscellaneous-vector-functions
        says: shuffle and shuffle2 pick components by a mask, and vec_step counts those of a type.
      Operators:
        anchor: operators
        says: An operator works as in C99, on each component of a vector; a scalar operand serves all components.
      Optional Attribute Qualifiers:
        anchor: optional-attribute-qualifiers
        says: An attribute that is a hint to the compiler does not change what a kernel computes.
      Pipe Functions:
        anchor: pipe-functions
        says: >-
          A pipe gives out its packets in the order in which it took them, and refuses a write when full and a read when
          empty. The packets of one reservation stay together and in order.
      Preprocessor Directives and Macros:
        anchor: preprocessor-directives-and-macros
        says: >-
          The directives of C99 work, and the predefined macros describe the device and the version of OpenCL C that
          the build options select.
      Reading and Writing to the Same Image in a Kernel:
        anchor: reading-and-writing-to-the-same-image-in-a-kernel
        says: After a fence with CLK_IMAGE_MEM_FENCE, a work-item reads from an image what it has written there.
      Reinterpreting Types Using Unions:
        anchor: reinterpreting-types-using-unions
        says: To read another member of a union than the one last written gives the same bytes as that other type.
      Relational Functions:
        anchor: relational-functions
        says: >-
          A test gives 1 for true on scalars and -1 on vectors, and 0 for false. A comparison with a NaN is false,
          except in isnotequal and isunordered.
      Relational Operators:
        anchor: operators-relational
        says: <, >, <= and >= give 1 for true on scalars and -1 on vectors. They give 0 for false, and for any NaN.
      Relative Error as ULPs:
        anchor: relative-error-as-ulps
        says: >-
          A floating-point result may differ from the exact value by at most the number of units in the last place that
          the table gives for the operation, the type and the profile.
      Restrictions:
        anchor: restrictions
        says: >-
          A program that keeps to the restrictions of OpenCL C builds. Where the specification demands an error for
          one that does not, the build fails.
      Samplers:
        anchor: samplers
        says: A sampler that is declared in the program works as one with the same modes that the host passes in.
      Selecting an Image From an Image Array:
        anchor: selecting-an-image-from-an-image-array
        says: >-
          The layer is the array coordinate rounded to nearest even, and clamped to the array. The sampler does not
          normalize, wrap or filter it.
      Specifying Attributes of Types:
        anchor: specifying-attributes-of-types
        says: The attribute aligned raises a type's alignment, and packed leaves out the padding between members.
      Sub-Group Functions:
        anchor: sub-group-functions
        says: >-
          A vote, broadcast, reduction or scan takes the values of exactly the work-items of the caller's sub-group, in
          the order of their sub-group local ids.
      Synchronization Functions:
        anchor: synchronization-functions
        says: >-
          No work-item passes a barrier before all of its group have reached it. Each then sees what the others wrote
          to the memory that the flags name, and still has its own private values.
      The OpenCL C Programming Language:
        anchor: the-opencl-c-programming-language
        says: >-
          A kernel without undefined behaviour computes what its source says by the rules of C99 and OpenCL C, however
          it is optimised.
      The OpenCL C Programming Language (function calls of C99):
        anchor: the-opencl-c-programming-language
        says: As in C99, a function gets a copy of each argument and its caller gets the result, inlined or not.
      The OpenCL C Programming Language (statements of C99):
        anchor: the-opencl-c-programming-language
        says: Each work-item takes its own way through branches, loops and returns, as C99 defines them.
      Vector Components:
        anchor: vector-components
        says: A selector such as .xy, .s3 or .hi reads or writes just the components that it names, in that order.
      Vector Data Load and Store Functions:
        anchor: vector-data-load-and-store-functions
        says: >-
          vloadn and vstoren move n elements at p + offset * n, which need only an element's alignment. A store changes
          no other memory.
      Vector Literals:
        anchor: vector-literals
        says: A vector literal has the components of its operands in order, or one scalar in every component.
      Work-Item Functions:
        anchor: work-item-functions
        says: >-
          The ids and sizes that a work-item is told fit the launch and each other. In a work-group, each has a pair of
          sub-group id and sub-group local id of its own, below the count and size that it is told.
      Work-group Collective Functions:
        anchor: work-group-functions
        says: >-
          A vote, broadcast, reduction or scan takes the values of all the work-group's work-items, in the order of
          their linear ids. A vote takes every value but 0 as true.
      Work-group Collective Uniform Arithmetic Functions:
        anchor: work-group-collective-uniform-arithmetic-functions
        says: >-
          These reduce or scan the work-group's values by multiplication, or by a bitwise or logical operation. The
          logical forms take every value but 0 as true.
      printf:
        anchor: printf
        says: printf formats as in C99. With the vector specifier it prints each component so, with commas between them.
      printf Output Synchronization:
        anchor: printf-output-synchronization
        says: All that a kernel has printed is in the output once its command is complete.

  cl_intel_subgroups:
    url: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_subgroups.html
    sections:
      Restrictions:
        anchor: _add_a_new_section_6_13_x_sub_group_read_and_write_functions
        says: >-
          Block reads and writes work on host memory and in sub-buffers too, if the address has the stated alignment:
          4 bytes for a read and 16 for a write.
      Sub-group Read and Write Functions:
        anchor: _add_a_new_section_6_13_x_sub_group_read_and_write_functions
        says: >-
          In a block, a work-item's first element is at its sub-group local id. Each further one lies a maximum
          sub-group size later in memory, or a row lower in an image.
      Sub-group Shuffle Functions:
        anchor: _add_a_new_section_6_13_x_sub_group_shuffle_functions
        says: >-
          A work-item gets the value of the one that its index, mask or delta selects. Past either end of the
          sub-group, the up and down forms go on in their other operand.

  cl_intel_subgroups_char and _short:
    url: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_subgroups_char.html
    sections:
      Sub-group Functions:
        anchor: _additions_to_section_6_13_15_work_group_functions
        says: >-
          A device with cl_intel_subgroups_char has intel_sub_group_broadcast, reductions and scans for 8-bit integers,
          which work as those for int. cl_intel_subgroups_short adds the same for 16-bit integers.

  cl_intel_required_subgroup_size:
    url: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_required_subgroup_size.html
    sections:
      Optional Attribute Qualifiers:
        anchor: _additions_to_section_6_7_2_optional_attribute_qualifiers
        says: >-
          A kernel may require any size in CL_DEVICE_SUB_GROUP_SIZES_INTEL. It then runs with that sub-group size, and
          the queries report it.

  cl_intel_unified_shared_memory:
    url: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    sections:
      Unified Shared Memory:
        says: >-
          An allocation has the alignment that was asked for, and its queries tell how it was made. A kernel may use
          one that clSetKernelExecInfo names, by its address or by its type. Invalid calls get the listed error codes.

  cl_intel_exec_by_local_thread:
    url: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_exec_by_local_thread.txt
    sections:
      Overview:
        says: >-
          On a queue with this property, the calling thread runs each command, so its event is complete when the call
          returns.

  cl_intel_device_partition_by_names:
    url: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_device_partition_by_names.txt
    sections:
      Overview:
        says: >-
          The partition makes one sub-device of the listed compute units. They are numbered from 0, and none may be
          listed twice.

  cl_ext_float_atomics:
    url: https://registry.khronos.org/OpenCL/extensions/ext/cl_ext_float_atomics.html
    sections:
      Modifications to the OpenCL C Specification:
        says: >-
          Each function that the device claims changes a floating-point object in one step, and returns its earlier
          value. In min and max, a number wins against a quiet NaN.

  cl_arm_shared_virtual_memory:
    url: https://registry.khronos.org/OpenCL/extensions/arm/cl_arm_shared_virtual_memory.txt
    sections:
      Driver functions:
        says: >-
          The functions behave like the functions for shared virtual memory in OpenCL 2.0, and give the same errors.

  cl_pocl_content_size:
    url: https://registry.khronos.org/OpenCL/extensions/pocl/cl_pocl_content_size.html
    sections:
      Indicating Buffer Has Special Purpose:
        says: >-
          Both objects must be buffers of one context, and the one for the size must have at least 8 bytes.

  PTX ISA:
    url: https://docs.nvidia.com/cuda/parallel-thread-execution/index.html
    sections:
      mma:
        anchor: warp-level-matrix-instructions-mma
        says: A warp computes A * B + C, where each thread holds the elements that the shape's layout gives it.
      shfl.sync:
        anchor: data-movement-and-conversion-instructions-shfl-sync
        says: Each thread in the mask gets the register value of the lane that it names.

  SYCL 2020:
    url: https://registry.khronos.org/SYCL/specs/sycl-2020/html/sycl-2020.html
    sections:
      Atomic references:
        anchor: sec:atomic-references
        says: An operation through an atomic_ref is indivisible among the work-items of its memory scope.
      Barriers and fences:
        anchor: sec:barriers-fences
        says: What a work-item stores in local or global memory before a barrier, the others of its group see after it.
      Common functions:
        anchor: sec:common-functions
        says: Each function works on a scalar, or on each element of a vec or an marray.
      Event class:
        anchor: sec:event-class
        says: A wait for an event returns when its command has completed.
      Geometric functions:
        anchor: sec:geometric-functions
        says: The functions take a float, a double or a half, or a vec or an marray of two to four of them.
      Group algorithms library:
        anchor: sec:algorithms
        says: >-
          The work-items of a group together test, move or combine either the values that they hold or those in a range
          of memory. A scan follows the order of the linear ids, and starts from its initial value or from the identity.
      Group functions:
        anchor: sec:group-functions
        says: >-
          A broadcast gives every work-item of a group the value of one of them. What a work-item stores before a
          barrier, the others of its group see after it.
      Image samplers:
        anchor: subsec:samplers
        says: >-
          A sampler takes the nearest texel or mixes the adjacent ones. Outside the image it clamps, repeats, mirrors or
          gives a border colour, as its addressing mode says.
      Images:
        anchor: subsec:images
        says: An image has the range, the format and the pitch in bytes that it was constructed with.
      Integer functions:
        anchor: sec:integer-functions
        says: Each function gives an exact result for a scalar, or for each element of a vec or an marray.
      Local accessor:
        anchor: sec:accessor.local
        says: The work-items of a work-group share the memory of a local accessor, and see each other's stores after a barrier.
      Language restrictions for device functions:
        anchor: sec:language.restrictions.kernels
        says: A kernel may use C++17, apart from a list of features such as recursion, exceptions and virtual calls.
      Math functions:
        anchor: sec:math-functions
        says: Each function works on a float, a double or a half, or on each element of a vec or an marray of them.
      Precision of built-in math functions:
        anchor: _precision_of_built_in_math_functions
        says: On the OpenCL back end, a built-in function is as precise as the OpenCL function of the same name.
      Profiling information descriptors:
        anchor: sec:event-profiling-info-descriptors
        says: The timestamps of a command's submission, start and end are in order, and count nanoseconds from one base.
      Relational functions:
        anchor: sec:relational-functions
        says: A truth value is a bool for a scalar or an marray. In a vec, true is -1, and a condition is the sign bit.
      Rounding modes:
        anchor: table.vec.roundingmodes
        says: >-
          vec::convert rounds as its mode says. The automatic mode rounds toward zero for an integer type, and to the
          nearest even value for a floating-point type.
      SYCL functions for invoking kernels:
        anchor: subsec:invokingkernels
        says: parallel_for runs the kernel once for each work-item of its range.
      Rules for parameter passing to kernels:
        anchor: sec:kernel.parameter.passing
        says: The members of a kernel's function object are copied to the device, and may be scalars, vecs or structs.
      Unsampled image accessors:
        anchor: _unsampled_image_accessors
        says: >-
          An accessor reads and writes the texel at a coordinate, and converts between the image's format and a vector.
          The constructor of one for a kernel throws feature_not_supported if the device lacks the aspect image.
      Vector types:
        anchor: sec:vector.type
        says: >-
          An operator of vec works on each element as it does on a scalar, but a true comparison gives -1. Swizzles,
          load and store move the elements that they name.
      device_event class:
        anchor: device-event-class
        says: When a work-group has waited for the event of an asynchronous copy, all the elements have been copied.
      sub_group class:
        anchor: sub-group-class
        says: Each work-item has an id of its own in one sub-group, and can ask for the size and number of sub-groups.

  sycl_ext_oneapi_group_load_store:
    url: "https://github.com/intel/llvm/blob/sycl/sycl/doc/extensions/experimental/\
      sycl_ext_oneapi_group_load_store.asciidoc"
    sections:
      Load API, Store API:
        anchor: load-api
        says: >-
          With blocked placement a work-item's N elements lie side by side, from its id times N on. With striped
          placement they start at its id, and lie the size of the group apart.

  sycl_ext_oneapi_matrix:
    url: "https://github.com/intel/llvm/blob/sycl/sycl/doc/extensions/experimental/\
      sycl_ext_matrix/sycl_ext_oneapi_matrix.asciidoc"
    sections:
      Multiply and Add:
        anchor: multiply-and-add
        says: joint_matrix_mad stores A * B + C in D, for every combination of types and sizes that the device reports.

  # Headers and drafts under review have no anchors.
  cl_exp_tensor.h 0.2.1:
    url: https://github.com/pocl/pocl/blob/main/include/CL/cl_exp_tensor.h
    sections:
      CL_BUFFER_CREATE_TYPE_TENSOR_VIEW_EXP:
        says: >-
          A view is a sub-buffer that starts at its origin and covers all the tensor's elements. It shares its parent's
          memory, under the rules for any other sub-buffer.
      cl_tensor_datatype_exp:
        says: A tensor's element type is one of the listed values.
      cl_tensor_desc_exp:
        says: >-
          A descriptor with a rank of at most 20, a listed element type and a layout that fits them describes a tensor.
          The driver makes a buffer for such a one, and for no other.
      cl_tensor_layout_blas_exp:
        says: leading_dims orders the dimensions from the fastest on, names each at most once, and leaves no gaps.
      cl_tensor_layout_blas_pitched_exp:
        says: >-
          leading_dims orders the dimensions from the fastest on, and names each at most once. Each stride is at least
          the span of the faster dimensions.
      cl_tensor_layout_ml_exp:
        says: ml_type is one of the listed layouts, such as NCHW, whose letters order the tensor's dimensions.
      cl_tensor_layout_type_exp:
        says: layout_type is one of the listed values, and layout points to its struct, unless it is opaque.
      cl_tensor_properties_exp:
        says: >-
          A tensor has only the listed properties. A mutable shape, type or layout lets a built-in kernel's argument
          differ in that from the descriptor that the program was made with.

  cl_exp_tensor draft 0.2.0:
    url: https://github.com/KhronosGroup/OpenCL-Docs/pull/1006
    sections:
      BLAS Tensor Layout:
        says: Strides are valid if they are large enough for no two elements to share memory, and invalid otherwise.
      Creating Buffer Objects:
        says: A tensor's buffer has room for all its elements. For a size of 0, the driver works the size out.
      New API Functions:
        says: The extension brings commands that import, export and copy tensors, and they belong together.
      Querying Devices:
        says: A device takes tensors of up to 4 dimensions and 65,536 elements at the least.
      Tensor Descriptions:
        says: A tensor may have an opaque layout, which leaves the order of its elements to the driver.

  cl_exp_defined_builtin_kernels.h 0.3.1:
    url: https://github.com/pocl/pocl/blob/main/include/CL/cl_exp_defined_builtin_kernels.h
    sections:
      img_color_convert_exp:
        says: The kernel converts a picture between the formats in its attributes, here from NV12 to RGB by BT.709.
      jpeg_decode_exp:
        says: The kernel turns a JPEG of the given length into the picture's RGB pixels.
      jpeg_encode_exp:
        says: The kernel turns RGB pixels into a JPEG of the size and quality in its attributes, and stores its length.
      matmul_exp:
        says: The kernel multiplies two matrices, each transposed if its attribute says so, in the tensors' layouts.

tests:
  kernelwriter/builtin:
    abs: abs(x) is the magnitude of x, as an unsigned number.
    abs_diff: abs_diff(x, y) is the magnitude of x - y, as an unsigned number, and does not overflow.
    add_sat sub_sat: The exact sum or difference is clamped to the range of the type.
    mad_sat: mad_sat(a, b, c) is the exact a * b + c, clamped to the range of the type.
    hadd rhadd: hadd is (x + y) >> 1 and rhadd is (x + y + 1) >> 1, where the sum does not overflow.
    mul_hi mad_hi: mul_hi is the upper half of the full product, and mad_hi adds its third argument to that.
    mul24 mad24: For factors that fit into 24 bits, mul24 is their product, and mad24 adds its third argument to that.
    clz ctz: clz counts the zero bits at the top and ctz those at the bottom. For 0 both give the width of the type.
    popcount: popcount counts the bits that are set.
    rotate: rotate(v, i) shifts v left by i modulo its width, and the bits that leave come back in on the right.
    upsample: upsample(hi, lo) is a number of twice the width, with hi as its upper half and lo as its lower.
    max min: max gives the greater argument and min the lesser.
    clamp: clamp(x, lo, hi) is min(max(x, lo), hi). On floating-point types it uses fmin and fmax, which ignore a NaN.
    bit_reverse: bit_reverse gives the bits in the opposite order.
    bitfield_insert: The count bits of base from offset on are replaced by the lowest bits of insert.
    bitfield_extract_*: The result is count bits from offset on, extended by their sign or by zeros as the name says.
    dot dot_4x8packed_*: The result is the sum of the products of the components.
    dot_acc_sat*: The exact sum of the products and the accumulator is clamped to the range of the result.
    ceil floor trunc: These round to an integer upward, downward and toward zero, and keep the sign of a zero.
    rint round: Both round to the nearest integer. At a tie, rint takes the even one and round the one further from 0.
    fabs copysign: fabs clears the sign, and copysign(x, y) gives x the sign of y.
    fmod: fmod(x, y) is exactly x - y * trunc(x / y).
    remainder remquo: >-
      The result is exactly x - n * y, where n is x / y rounded to nearest even. remquo also stores at least the lowest
      seven bits of n with its sign, and 0 where the result is a NaN.
    logb ilogb: The result is the exponent of x to the base 2, rounded down.
    fdim: fdim(x, y) is x - y if that is positive and +0 if not. It is a NaN if either argument is.
    nextafter: nextafter(x, y) is the next number of the type after x in the direction of y.
    maxmag minmag: These give the argument of the greater or lesser magnitude, and at a tie what fmax or fmin gives.
    fmax fmin: These give the greater or lesser argument. If just one is a NaN, they give the other.
    fma: fma(a, b, c) is a * b + c, rounded once.
    mad: mad(a, b, c) comes near a * b + c, and may round the product first.
    nan: nan gives a quiet NaN.
    ldexp: ldexp(x, k) is x times 2 to the power k, correctly rounded.
    fract: >-
      fract gives x - floor(x), kept below 1, and stores floor(x). For an infinity it gives a zero of the same sign.
    modf: modf stores trunc(x), and gives the rest with the sign of x.
    frexp: frexp splits x into a magnitude from 0.5 up to 1 and a power of 2, which is 0 for 0, infinity and NaN.
    lgamma_r: lgamma_r stores the sign of gamma(x), and stores 0 at its poles 0, -1, -2 and so on.
    sincos: sincos gives the sine and stores the cosine.
    pown: pown(x, n) is x to the integer power n. For n = 0 it is exactly 1, whatever x is.
    powr: >-
      powr(x, y) is x to the power y for x >= 0. It is a NaN for x < 0, for 0 or infinity to the power 0, and for 1 to
      an infinite power.
    rootn: rootn(x, n) is the n-th root of x. It is a NaN for n = 0, and for a negative x with an even n.
    sinpi cospi tanpi: These take the angle pi * x. Their zeros and poles are exact, with a prescribed sign.
    asinpi acospi atanpi atan2pi: The result is that of the function without pi in its name, divided by pi.
    half_*: A half_ function may be off by 8192 ULPs, but has the exact special results of the function without half_.
    native_*: A native_ function has an accuracy of the driver's choice, but still stands for the function it names.
    degrees radians: degrees multiplies by 180 / pi, and radians by pi / 180.
    sign: sign gives 1 or -1 by the sign of x, a zero for the same zero, and 0 for a NaN.
    step: step(edge, x) is 0 if x < edge, and 1 in every other case, so also for a NaN.
    mix: mix(x, y, a) is x + (y - x) * a.
    smoothstep: With t = (x - edge0) / (edge1 - edge0) clamped to 0 to 1, the result is t * t * (3 - 2 * t).
    cross: cross gives the cross product of the first three components, and 0 in a fourth.
    length distance: The result is the Euclidean length, of the vector or the difference, without overflow on the way.
    normalize: >-
      normalize keeps the direction and gives a length of 1. Zeros stay as they are, a NaN spreads to all components,
      and beside an infinity, which counts as 1 with its sign, finite components count as 0.
    fast_*: The result is that of the function without fast_, to about the accuracy of half_sqrt.
    any all: These give 1 if the top bit is set in any component, or in all, and otherwise 0.
    bitselect: bitselect(a, b, c) takes each bit from b where c has a 1, and from a where it has a 0.
    select: select(a, b, c) gives b where a scalar c is not 0 or a component of c has its top bit set, and otherwise a.
    vload_half vloada_half: Halves are read exactly. In the aligned form, a vector of three takes the room of four.
    vstore_half* vstorea_half*: >-
      Each value is rounded to half as the suffix says, or else to nearest even. In the aligned form, a vector of
      three takes the room of four.
    vec_step: vec_step is the number of components, and 4 for a vector of three.
    shuffle shuffle2: >-
      Component i of the result is the one of the input that mask[i] names; shuffle2 counts on through its second input.
      Only as many low bits of the mask count as are needed to number the input.

  subgroup/function/ballot:
    get_sub_group_*_mask: >-
      The mask has the bits whose index is equal to, at least, above, at most or below the caller's sub-group local id,
      as its name says.
    sub_group_ballot: The ballot has the bit of each active work-item whose predicate is not 0, and no other.
    sub_group_inverse_ballot sub_group_ballot_bit_extract: The result is true if the caller's or the named bit is set.
    sub_group_ballot_bit_count: Only the set bits that stand for work-items of the sub-group are counted.
    sub_group_ballot_*_scan: The set bits below the caller's are counted, and its own if the scan is inclusive.
    sub_group_ballot_find_*: The result is the lowest or highest set bit that stands for a work-item of the sub-group.
    sub_group_non_uniform_broadcast: Every active work-item gets the value of the one that the index names.
    sub_group_broadcast_first: Every active work-item gets the value of the active one with the lowest id.

  subgroup:
    load store: Each work-item moves just the elements that its sub-group ids give it, and nothing else changes.
    staging: The matrices pass through the work-items' registers and local memory without a change.
    image/*/at=past_*: A block read outside the image is clamped to its edge, and a block write there is dropped.
    layout/group_limit: A work-group above CL_KERNEL_WORK_GROUP_SIZE is refused with CL_INVALID_WORK_GROUP_SIZE.

  images:
    sample/*/address=none: With CL_ADDRESS_NONE, a coordinate inside the image selects its texels as in any other mode.
    sample/*/address=clamp: >-
      With CL_ADDRESS_CLAMP, a texel outside the image is the border colour: all 0, but with an alpha of 1 for CL_R,
      CL_RG, CL_RGB and CL_LUMINANCE.
    sample/*/address=clamp_to_edge: With CL_ADDRESS_CLAMP_TO_EDGE, a texel outside the image is the nearest one inside.
    sample/*/address=repeat: With CL_ADDRESS_REPEAT, only the fraction of a coordinate counts, and filters wrap around.
    sample/*/address=mirrored_repeat: With CL_ADDRESS_MIRRORED_REPEAT, the image is reflected at every whole coordinate.
    "*/negative_zero": A float or half channel keeps the sign of a zero.
    write/edge/*/values=nan: A NaN is stored as 0 in a normalized channel, and as a NaN in a float or half channel.
    write/edge/*/values=saturation: A value beyond the range of a normalized or integer channel is stored as its limit.
    write/edge/*/values=infinity: An infinity is stored as the limit of a normalized channel, and stays one in a float.
    write/edge/*/values=ties: A value between two codes of a normalized channel is stored within 0.6 of a code.
    transfer/read transfer/write: In host memory, the layers of a 1D or 2D array lie the slice pitch apart.
    transfer/copy_within: A copy within one image is valid if its regions share no texel, as in different layers.

  kernelwriter:
    op/divisor: A division or remainder by a constant gives the same as by a variable of that value.
    op/constant: An operation on literals has the same limits on its result as one on values from memory.
    source: A program may use every construct of C99 that OpenCL C does not restrict, with the meaning that C99 gives it.
    source/invalid: The build of a program fails if the specification demands an error for it.

  api:
    call: >-
      A valid call succeeds, also if errcode_ret is NULL. A command waits for its wait list, and its event names the
      command's type, queue and context.
    error: A call that breaks one rule returns the error code that the function's section lists for that rule.
    query: >-
      A query gives the size of its type and the value that follows from how the object was made. It accepts memory
      that is absent or longer than the answer, and refuses memory that is too short.
    size: A command moves exactly the bytes or runs exactly the work-items that it is given, be they none or many.

  commands:
    event/blocking: When a blocking command has returned, its event is CL_COMPLETE.
    event/failed: >-
      If a user event gets a negative status, the commands that wait for it are terminated. Their events get negative
      statuses, and their callbacks are called with those.
    lifetime/growth: Objects that have been released give their memory back, so a loop of them does not grow.
    lifetime/program: >-
      A kernel runs the code of the build or link that it was created from, with the arguments that it was given or
      cloned with. A program can be built again once it has no kernels, also after a build that failed.
    pipe: >-
      A pipe keeps its packets from one kernel to the next, up to its capacity. They are read in the order in which
      they were written, and a read from an empty pipe fails and changes nothing.
    command_buffer/update: An update changes one recorded kernel, for the submissions that come after it.
    build/overwritten_binary: A binary with damage inside gets an error code, and does not crash the driver.
    build/siblings: A kernel gives the same results whichever other kernels share its program.

  bandwidth:
    buffer image slice subgroup tensor generated local latency compute sycl: The kernel that is timed gives right results.

  tensor_ext:
    absent/property: A device without cl_exp_tensor refuses its buffer property with CL_INVALID_PROPERTY.
    absent/view: A device without cl_exp_tensor refuses its kind of sub-buffer with CL_INVALID_VALUE.
    builtin/gemm: gemm_exp multiplies the product by alpha, and adds beta times a third matrix.

subjects:
  images:
    sample: read_image from $order $type with $filter and $address
    read: read_image from $order $type
    read/pitched: read_image from a $4 image with host pitches
    write: write_image to $order $type
    write/pitched: write_image to a $4 image with host pitches
    write/fence: a read_write image
    slice precision: read_image and write_image
    sycl: a SYCL image accessor
    transfer/create: clCreateImage of a $4 image
    transfer/read: clEnqueueReadImage of a $4 image
    transfer/write: clEnqueueWriteImage of a $4 image
    transfer/map: clEnqueueMapImage of a $4 image
    transfer/copy: clEnqueueCopyImage from a $4 to a $to image
    transfer/copy_within: clEnqueueCopyImage within a $4 image
    transfer/to_buffer: clEnqueueCopyImageToBuffer of a $4 image
    transfer/from_buffer: clEnqueueCopyBufferToImage of a $4 image
    transfer/fill: clEnqueueFillImage of $order $type
    query/info query/pitch: clGetImageInfo of a $4 image
    query/bad_descriptor: clCreateImage ($words)
    query/bad_command: ($words)
  kernelwriter:
    builtin sweep: $3($vector)
    relaxed: $3($vector) with $option
    version: $3($vector) in OpenCL C $std
    folding: $3($vector) on $operands operands
    op/elementwise op/broadcast op/constant: $op($type)
    op/divisor: division of $type by a constant
    op/matmul: a matrix product of $type
    cast: conversion of $from to $to
    control/branch: comparison of $type
    control/flow control/nest control/nest_spirv: a kernel with branches and loops
    control/barrier: a kernel with barriers
    memory: a $3 of $type in a kernel
    print: printf
    source: a kernel ($words)
    operator random fuzz: a generated kernel
    random/regression: a kernel ($words)
    language/helper: a function call ($words)
    language/layout: a struct or union ($words)
    language/argument: a kernel argument of $type
    language/pointer: a pointer to $into memory
    language/atomic: atomic functions on $type in $in memory
    language/async_copy: async_work_group_copy of $type
  subgroup:
    function: $4($type)
    layout: sub-group ids and sizes
    load store: a sub-group $2 ($3)
    load/block* store/block*: a sub-group block $2
    image/load*: intel_sub_group_block_read from an image
    image/store*: intel_sub_group_block_write to an image
    staging: matrix tiles in sub-groups
    sycl: SYCL group_load and group_store
    sycl/plain_staging: matrix tiles in SYCL's local memory
  sycl:
    image: a SYCL $3 of an image
    image/pitched image/query image/aspect: a SYCL image ($3)
    group: a SYCL group function ($words)
    builtin: SYCL's $4
  commands:
    reject: "($3: $words)"
    build/header: clCompileProgram with headers ($words)
    build/link: clLinkProgram ($words)
    build/damaged_binary: a program binary that is $4
    build/damaged_module: a SPIR-V module that is $4
    build/language: -cl-std=CL$version
    build/constant build/bad_constant: clSetProgramSpecializationConstant
    alias: objects that share memory ($words)
    object: a memory object ($words)
    host: a transfer ($3 $4)
    order: the order of commands ($3)
    random/regression: ($words)
    event/info event/profiling event/blocking event/callback: ($words)
    event/failed: (after a user event is set to an error)
    lifetime: a release ($3)
    lifetime/program: a program ($words)
    lifetime/unbuilt: a program that has not been built ($words)
    build/overwritten_binary: a program binary that is overwritten inside
    command_buffer: a command-buffer ($3)
    pipe: a pipe
  api:
    call: a valid call of $3
    error: "$3 ($words)"
    query: a query of a $3 ($words)
    flags size: "($3: $words)"
    argument: a kernel argument ($words)
    native_kernel: a native kernel ($words)
    order: the order of commands ($3)
    program: "a program ($3: $words)"
    sub_device: a sub-device ($words)
    svm_free: clEnqueueSVMFree ($words)
    thread: calls from several threads ($words)
    timer: the device's and the host's timers
  tensor_ext:
    create reject query data: a cl_exp_tensor buffer
    view: a cl_exp_tensor view
    builtin: a defined built-in kernel ($words)
