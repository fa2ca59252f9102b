package cl

// DeviceKind is a cl_device_type.
type DeviceKind uint64

// The values of DeviceKind, named as in the Khronos headers.
const (
	DeviceTypeCPU         DeviceKind = 0x2
	DeviceTypeGPU         DeviceKind = 0x4
	DeviceTypeAccelerator DeviceKind = 0x8
	DeviceTypeAll         DeviceKind = 0xffffffff
)

// FPConfig is a cl_device_fp_config.
type FPConfig uint64

// The values of FPConfig, named as in the Khronos headers.
const (
	FPDenorm                     FPConfig = 0x1
	FPInfNaN                     FPConfig = 0x2
	FPRoundToNearest             FPConfig = 0x4
	FPRoundToZero                FPConfig = 0x8
	FPRoundToInf                 FPConfig = 0x10
	FPFMA                        FPConfig = 0x20
	FPCorrectlyRoundedDivideSqrt FPConfig = 0x80
)

// MemFlags is a cl_mem_flags.
type MemFlags uint64

// The values of MemFlags, named as in the Khronos headers.
const (
	MemReadWrite          MemFlags = 0x1
	MemWriteOnly          MemFlags = 0x2
	MemReadOnly           MemFlags = 0x4
	MemUseHostPtr         MemFlags = 0x8
	MemAllocHostPtr       MemFlags = 0x10
	MemCopyHostPtr        MemFlags = 0x20
	MemHostWriteOnly      MemFlags = 0x80
	MemHostReadOnly       MemFlags = 0x100
	MemHostNoAccess       MemFlags = 0x200
	MemKernelReadAndWrite MemFlags = 0x1000
)

// MapFlags is a cl_map_flags.
type MapFlags uint64

// The values of MapFlags, named as in the Khronos headers.
const (
	MapRead                  MapFlags = 0x1
	MapWrite                 MapFlags = 0x2
	MapWriteInvalidateRegion MapFlags = 0x4
)

// MigrationFlags is a cl_mem_migration_flags.
type MigrationFlags uint64

// The values of MigrationFlags, named as in the Khronos headers.
const (
	MigrateMemObjectHost             MigrationFlags = 0x1
	MigrateMemObjectContentUndefined MigrationFlags = 0x2
)

// QueueFlags is a cl_command_queue_properties.
type QueueFlags uint64

// The values of QueueFlags, named as in the Khronos headers.
const (
	QueueOutOfOrderExecModeEnable QueueFlags = 0x1
	QueueProfilingEnable          QueueFlags = 0x2
)

// Execution is the status of an event. A negative one is an error.
type Execution int32

// The values of Execution, named as in the Khronos headers.
const (
	Complete  Execution = 0
	Running   Execution = 1
	Submitted Execution = 2
	Queued    Execution = 3
)

// CommandType is a cl_command_type.
type CommandType uint32

// The values of CommandType, named as in the Khronos headers.
const (
	CommandNDRangeKernel     CommandType = 0x11f0
	CommandReadBuffer        CommandType = 0x11f3
	CommandWriteBuffer       CommandType = 0x11f4
	CommandCopyBuffer        CommandType = 0x11f5
	CommandReadImage         CommandType = 0x11f6
	CommandWriteImage        CommandType = 0x11f7
	CommandCopyImage         CommandType = 0x11f8
	CommandCopyImageToBuffer CommandType = 0x11f9
	CommandCopyBufferToImage CommandType = 0x11fa
	CommandMapBuffer         CommandType = 0x11fb
	CommandMapImage          CommandType = 0x11fc
	CommandUnmapMemObject    CommandType = 0x11fd
	CommandMarker            CommandType = 0x11fe
	CommandReadBufferRect    CommandType = 0x1201
	CommandWriteBufferRect   CommandType = 0x1202
	CommandCopyBufferRect    CommandType = 0x1203
	CommandUser              CommandType = 0x1204
	CommandBarrier           CommandType = 0x1205
	CommandMigrateMemObjects CommandType = 0x1206
	CommandFillBuffer        CommandType = 0x1207
	CommandFillImage         CommandType = 0x1208
	CommandSVMFree           CommandType = 0x1209
	CommandSVMMemcpy         CommandType = 0x120a
	CommandSVMMemfill        CommandType = 0x120b
	CommandSVMMap            CommandType = 0x120c
	CommandSVMUnmap          CommandType = 0x120d
)

// DeviceSVMCoarseGrainBuffer is a bit of [DeviceSVMCapabilities].
const DeviceSVMCoarseGrainBuffer = 0x1

// MemKind is a cl_mem_object_type.
type MemKind uint32

// The values of MemKind, named as in the Khronos headers.
const (
	MemObjectBuffer        MemKind = 0x10f0
	MemObjectImage2D       MemKind = 0x10f1
	MemObjectImage3D       MemKind = 0x10f2
	MemObjectImage2DArray  MemKind = 0x10f3
	MemObjectImage1D       MemKind = 0x10f4
	MemObjectImage1DArray  MemKind = 0x10f5
	MemObjectImage1DBuffer MemKind = 0x10f6
)

// CreateType is a cl_buffer_create_type.
type CreateType uint32

// The values of CreateType, named as in the Khronos headers.
const (
	BufferCreateTypeRegion CreateType = 0x1220
)

// Addressing is a cl_addressing_mode.
type Addressing uint32

// The values of Addressing, named as in the Khronos headers.
const (
	AddressNone           Addressing = 0x1130
	AddressClampToEdge    Addressing = 0x1131
	AddressClamp          Addressing = 0x1132
	AddressRepeat         Addressing = 0x1133
	AddressMirroredRepeat Addressing = 0x1134
)

// Filter is a cl_filter_mode.
type Filter uint32

// The values of Filter, named as in the Khronos headers.
const (
	FilterNearest Filter = 0x1140
	FilterLinear  Filter = 0x1141
)

// Param names what a clGet*Info call asks for.
type Param uint32

// The values of Param, named as in the Khronos headers.
const (
	PlatformVersion                      Param = 0x901
	PlatformName                         Param = 0x902
	PlatformExtensions                   Param = 0x904
	DeviceType                           Param = 0x1000
	DeviceMaxComputeUnits                Param = 0x1002
	DeviceMaxWorkItemDimensions          Param = 0x1003
	DeviceMaxWorkGroupSize               Param = 0x1004
	DeviceMaxWorkItemSizes               Param = 0x1005
	DeviceAddressBits                    Param = 0x100d
	DeviceMaxReadImageArgs               Param = 0x100e
	DeviceMaxWriteImageArgs              Param = 0x100f
	DeviceMaxMemAllocSize                Param = 0x1010
	DeviceImage2DMaxWidth                Param = 0x1011
	DeviceImage2DMaxHeight               Param = 0x1012
	DeviceImage3DMaxWidth                Param = 0x1013
	DeviceImage3DMaxHeight               Param = 0x1014
	DeviceImage3DMaxDepth                Param = 0x1015
	DeviceImageSupport                   Param = 0x1016
	DeviceMaxParameterSize               Param = 0x1017
	DeviceMaxSamplers                    Param = 0x1018
	DeviceMemBaseAddrAlign               Param = 0x1019
	DeviceSingleFPConfig                 Param = 0x101b
	DeviceGlobalMemCacheSize             Param = 0x101e
	DeviceGlobalMemSize                  Param = 0x101f
	DeviceMaxConstantBufferSize          Param = 0x1020
	DeviceMaxConstantArgs                Param = 0x1021
	DeviceLocalMemSize                   Param = 0x1023
	DeviceProfilingTimerResolution       Param = 0x1025
	DeviceCompilerAvailable              Param = 0x1028
	DeviceName                           Param = 0x102b
	DeviceVendor                         Param = 0x102c
	DeviceProfile                        Param = 0x102e
	DeviceVersion                        Param = 0x102f
	DeviceExtensions                     Param = 0x1030
	DeviceDoubleFPConfig                 Param = 0x1032
	DeviceHalfFPConfig                   Param = 0x1033
	DeviceHostUnifiedMemory              Param = 0x1035
	DeviceNativeVectorWidthFloat         Param = 0x103a
	DeviceOpenCLCVersion                 Param = 0x103d
	DeviceLinkerAvailable                Param = 0x103e
	DeviceBuiltInKernels                 Param = 0x103f
	DeviceImageMaxBufferSize             Param = 0x1040
	DeviceImageMaxArraySize              Param = 0x1041
	DevicePrintfBufferSize               Param = 0x1049
	DeviceImagePitchAlignment            Param = 0x104a
	DeviceImageBaseAddressAlignment      Param = 0x104b
	DeviceMaxReadWriteImageArgs          Param = 0x104c
	DeviceILVersion                      Param = 0x105b
	DeviceMaxNumSubGroups                Param = 0x105c
	DeviceExtensionsWithVersion          Param = 0x1060
	DeviceAtomicFenceCapabilities        Param = 0x1064
	DeviceNonUniformWorkGroupSupport     Param = 0x1065
	DeviceOpenCLCAllVersions             Param = 0x1066
	DeviceOpenCLCFeatures                Param = 0x106f
	DeviceSPIRVExtensions                Param = 0x12BA
	DeviceSubGroupSizesIntel             Param = 0x4108
	DeviceComputeCapabilityMajorNV       Param = 0x4000
	DeviceWarpSizeNV                     Param = 0x4003
	DriverVersion                        Param = 0x102d
	MemType                              Param = 0x1100
	MemObjectFlags                       Param = 0x1101
	MemSize                              Param = 0x1102
	MemHostPtr                           Param = 0x1103
	MemAssociatedMemObject               Param = 0x1107
	MemOffset                            Param = 0x1108
	MemProperties                        Param = 0x110a
	ImageFormat                          Param = 0x1110
	ImageElementSize                     Param = 0x1111
	ImageRowPitch                        Param = 0x1112
	ImageSlicePitch                      Param = 0x1113
	ImageWidth                           Param = 0x1114
	ImageHeight                          Param = 0x1115
	ImageDepth                           Param = 0x1116
	ImageArraySize                       Param = 0x1117
	ImageBuffer                          Param = 0x1118
	ImageNumMipLevels                    Param = 0x1119
	ImageNumSamples                      Param = 0x111a
	SamplerNormalizedCoords              Param = 0x1152
	SamplerAddressingMode                Param = 0x1153
	SamplerFilterMode                    Param = 0x1154
	ProgramBinarySizes                   Param = 0x1165
	ProgramBinaries                      Param = 0x1166
	ProgramBinaryType                    Param = 0x1184
	ProgramBuildLog                      Param = 0x1183
	KernelNumArgs                        Param = 0x1191
	KernelArgAddressQualifier            Param = 0x1196
	KernelArgAccessQualifier             Param = 0x1197
	KernelArgTypeName                    Param = 0x1198
	KernelWorkGroupSize                  Param = 0x11b0
	KernelCompileWorkGroupSize           Param = 0x11b1
	KernelLocalMemSize                   Param = 0x11b2
	KernelPreferredWorkGroupSizeMultiple Param = 0x11b3
	KernelMaxSubGroupSizeForNDRange      Param = 0x2033
	KernelSubGroupCountForNDRange        Param = 0x2034
	KernelLocalSizeForSubGroupCount      Param = 0x11b8
	KernelMaxNumSubGroups                Param = 0x11b9
	KernelCompileSubGroupSizeIntel       Param = 0x410a
	ProfilingCommandQueued               Param = 0x1280
	ProfilingCommandStart                Param = 0x1282
	ProfilingCommandEnd                  Param = 0x1283
	DeviceQueueProperties                Param = 0x102a
	DeviceSVMCapabilities                Param = 0x1053
	QueueProperties                      Param = 0x1093
	EventCommandQueue                    Param = 0x11d0
	EventCommandType                     Param = 0x11d1
	EventCommandExecutionStatus          Param = 0x11d3
	EventContext                         Param = 0x11d4
	ProfilingCommandSubmit               Param = 0x1281
	ProfilingCommandComplete             Param = 0x1284
)

// AddressQualifier is a cl_kernel_arg_address_qualifier.
type AddressQualifier uint32

// The address qualifiers.
const (
	KernelArgAddressGlobal   AddressQualifier = 0x119b
	KernelArgAddressLocal    AddressQualifier = 0x119c
	KernelArgAddressConstant AddressQualifier = 0x119d
	KernelArgAddressPrivate  AddressQualifier = 0x119e
)

// AccessQualifier is a cl_kernel_arg_access_qualifier.
type AccessQualifier uint32

// The access qualifiers.
const (
	KernelArgAccessReadOnly  AccessQualifier = 0x11a0
	KernelArgAccessWriteOnly AccessQualifier = 0x11a1
	KernelArgAccessReadWrite AccessQualifier = 0x11a2
	KernelArgAccessNone      AccessQualifier = 0x11a3
)
