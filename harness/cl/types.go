package cl

// The types of the API's constants. The constants themselves are generated, in constants.go.
type (
	// AccessQualifier is a cl_kernel_arg_access_qualifier.
	AccessQualifier uint32
	// AddressQualifier is a cl_kernel_arg_address_qualifier.
	AddressQualifier uint32
	// Addressing is a cl_addressing_mode.
	Addressing uint32
	// CommandType is a cl_command_type.
	CommandType uint32
	// CreateType is a cl_buffer_create_type.
	CreateType uint32
	// DeviceKind is a cl_device_type.
	DeviceKind uint64
	// Execution is the execution status of an event. A negative value is an error.
	Execution int32
	// FPConfig is a cl_device_fp_config.
	FPConfig uint64
	// Filter is a cl_filter_mode.
	Filter uint32
	// MapFlags is a cl_map_flags.
	MapFlags uint64
	// MemFlags is a cl_mem_flags.
	MemFlags uint64
	// MemKind is a cl_mem_object_type.
	MemKind uint32
	// MigrationFlags is a cl_mem_migration_flags.
	MigrationFlags uint64
	// Param is the param_name of a clGet*Info call.
	Param uint32
	// QueueFlags is a cl_command_queue_properties.
	QueueFlags uint64
)
