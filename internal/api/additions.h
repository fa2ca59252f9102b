// What the suites use and Khronos's headers lack. The generator reads this file in the same way as cl_ext.h.

/*
* cl_exp_tensor
*/
typedef cl_uint cl_tensor_datatype_exp;
typedef cl_uint cl_tensor_layout_type_exp;
typedef cl_uint cl_tensor_layout_ml_type_exp;
typedef cl_properties cl_tensor_properties_exp;

#define CL_MEM_MAX_TENSOR_RANK_EXP 20
#define CL_MAX_TENSOR_DESC_PROPERTIES_EXP 16

/* cl_mem_properties */
#define CL_MEM_TENSOR_EXP 0x8000

/* cl_buffer_create_type */
#define CL_BUFFER_CREATE_TYPE_TENSOR_VIEW_EXP 0x12340001

/* cl_tensor_datatype_exp */
#define CL_TENSOR_DTYPE_UINT4_EXP 1
#define CL_TENSOR_DTYPE_UINT8_EXP 2
#define CL_TENSOR_DTYPE_UINT16_EXP 3
#define CL_TENSOR_DTYPE_UINT32_EXP 4
#define CL_TENSOR_DTYPE_UINT64_EXP 5
#define CL_TENSOR_DTYPE_INT4_EXP 6
#define CL_TENSOR_DTYPE_INT8_EXP 7
#define CL_TENSOR_DTYPE_INT16_EXP 8
#define CL_TENSOR_DTYPE_INT32_EXP 9
#define CL_TENSOR_DTYPE_INT64_EXP 10
#define CL_TENSOR_DTYPE_FP8E4M3_EXP 11
#define CL_TENSOR_DTYPE_FP8E5M2_EXP 12
#define CL_TENSOR_DTYPE_FP16_EXP 13
#define CL_TENSOR_DTYPE_FP32_EXP 14
#define CL_TENSOR_DTYPE_FP64_EXP 15
#define CL_TENSOR_DTYPE_BFLOAT16_EXP 16
#define CL_TENSOR_DTYPE_COMPLEX64_EXP 17
#define CL_TENSOR_DTYPE_COMPLEX128_EXP 18

/* cl_tensor_layout_type_exp */
#define CL_TENSOR_LAYOUT_OPAQUE_EXP 0
#define CL_TENSOR_LAYOUT_BLAS_EXP 1
#define CL_TENSOR_LAYOUT_BLAS_PITCHED_EXP 2
#define CL_TENSOR_LAYOUT_ML_EXP 3

/* cl_tensor_properties_exp */
#define CL_TENSOR_PROPERTY_MUTABLE_SHAPE_EXP 1
#define CL_TENSOR_PROPERTY_MUTABLE_DTYPE_EXP 2
#define CL_TENSOR_PROPERTY_MUTABLE_LAYOUT_EXP 3

/* cl_tensor_layout_ml_type_exp */
#define CL_TENSOR_LAYOUT_ML_C_EXP 1
#define CL_TENSOR_LAYOUT_ML_NC_EXP 2
#define CL_TENSOR_LAYOUT_ML_CN_EXP 3
#define CL_TENSOR_LAYOUT_ML_HW_EXP 4
#define CL_TENSOR_LAYOUT_ML_WH_EXP 5
#define CL_TENSOR_LAYOUT_ML_CHW_EXP 6
#define CL_TENSOR_LAYOUT_ML_NCHW_EXP 7
#define CL_TENSOR_LAYOUT_ML_NHWC_EXP 8

typedef struct {
	cl_uint rank;
	cl_tensor_datatype_exp dtype;
	cl_tensor_properties_exp properties[CL_MAX_TENSOR_DESC_PROPERTIES_EXP];
	cl_ulong shape[CL_MEM_MAX_TENSOR_RANK_EXP];
	const void *layout;
	cl_tensor_layout_type_exp layout_type;
} cl_tensor_desc_exp;

typedef struct {
	cl_uint leading_dims[CL_MEM_MAX_TENSOR_RANK_EXP];
} cl_tensor_layout_blas_exp;

typedef struct {
	cl_uint leading_dims[CL_MEM_MAX_TENSOR_RANK_EXP];
	cl_ulong leading_strides[CL_MEM_MAX_TENSOR_RANK_EXP];
} cl_tensor_layout_blas_pitched_exp;

typedef struct {
	cl_tensor_layout_ml_type_exp ml_type;
} cl_tensor_layout_ml_exp;

typedef struct {
	size_t origin;
	const cl_tensor_desc_exp *tensor_desc;
} cl_tensor_view_exp;

/*
* cl_exp_defined_builtin_kernels
*/
extern cl_program clCreateProgramWithDefinedBuiltInKernelsEXP(
	cl_context context, cl_uint num_devices, const cl_device_id *device_list, cl_uint num_kernels,
	const cl_uint *kernel_ids, const char **kernel_names, const void **kernel_attributes,
	cl_int *device_errcode_ret, cl_int *errcode_ret);
