/* The calls of the driver API that kernels for Hopper need, and the ways of looking them up. */
#include "runner/guest/runtime.h"

#include <cuda.h>
#include <string.h>

CUresult cuInit(unsigned int Flags)
{
    return Flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/* The errors that these calls give have the same numbers in both APIs. */
CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    *pStr = cudaGetErrorString((cudaError_t)error);
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_SUCCESS               ? "CUDA_SUCCESS"
            : error == CUDA_ERROR_INVALID_VALUE ? "CUDA_ERROR_INVALID_VALUE"
                                                : "CUDA_ERROR_UNKNOWN";
    return CUDA_SUCCESS;
}

/* Completes the request with the arrays that both kinds of map have, and sends it. */
static CUresult encode(CUtensorMap *map, struct tensor_map_request *request,
                       const cuuint64_t *extents, const cuuint64_t *strides,
                       const cuuint32_t *steps)
{
    struct command command = {.kind = COMMAND_ENCODE_TENSOR_MAP, .payload_bytes = sizeof *request};
    struct tensor_map_answer answer;

    for (uint32_t i = 0; i < request->rank; i++) {
        request->extents[i] = extents[i];
        request->strides[i] = i + 1 < request->rank ? strides[i] : 0;
        request->steps[i] = steps[i];
    }

    judge_ask(&command, request, &answer, sizeof answer);
    memcpy(map, answer.map, sizeof answer.map);
    return (CUresult)answer.status;
}

CUresult cuTensorMapEncodeTiled(CUtensorMap *tensorMap, CUtensorMapDataType tensorDataType,
                                cuuint32_t tensorRank, void *globalAddress,
                                const cuuint64_t *globalDim, const cuuint64_t *globalStrides,
                                const cuuint32_t *boxDim, const cuuint32_t *elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion l2Promotion, CUtensorMapFloatOOBfill oobFill)
{
    struct tensor_map_request request = {
        .address = (uintptr_t)globalAddress,
        .rank = tensorRank,
        .layout = {tensorDataType, interleave, swizzle, l2Promotion, oobFill},
    };

    if (tensorRank < 1 || tensorRank > TENSOR_RANK_LIMIT)
        return CUDA_ERROR_INVALID_VALUE;

    memcpy(request.box, boxDim, tensorRank * sizeof *boxDim);
    return encode(tensorMap, &request, globalDim, globalStrides, elementStrides);
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap *tensorMap, CUtensorMapDataType tensorDataType,
                                 cuuint32_t tensorRank, void *globalAddress,
                                 const cuuint64_t *globalDim, const cuuint64_t *globalStrides,
                                 const int *pixelBoxLowerCorner, const int *pixelBoxUpperCorner,
                                 cuuint32_t channelsPerPixel, cuuint32_t pixelsPerColumn,
                                 const cuuint32_t *elementStrides, CUtensorMapInterleave interleave,
                                 CUtensorMapSwizzle swizzle, CUtensorMapL2promotion l2Promotion,
                                 CUtensorMapFloatOOBfill oobFill)
{
    struct tensor_map_request request = {
        .address = (uintptr_t)globalAddress,
        .rank = tensorRank,
        .layout = {tensorDataType, interleave, swizzle, l2Promotion, oobFill},
        .is_im2col = true,
        .channels = channelsPerPixel,
        .pixels = pixelsPerColumn,
    };

    if (tensorRank < 3 || tensorRank > TENSOR_RANK_LIMIT)
        return CUDA_ERROR_INVALID_VALUE;

    /* A corner has no batch and no channel. */
    memcpy(request.lower, pixelBoxLowerCorner, (tensorRank - 2) * sizeof *request.lower);
    memcpy(request.upper, pixelBoxUpperCorner, (tensorRank - 2) * sizeof *request.upper);
    return encode(tensorMap, &request, globalDim, globalStrides, elementStrides);
}

/* A call that is not here ends the run, with a verdict that names it. */
static void *look_up(const char *symbol)
{
    static const struct {
        const char *name;
        void *function;
    } calls[] = {
        {"cuInit", (void *)cuInit},
        {"cuGetErrorName", (void *)cuGetErrorName},
        {"cuGetErrorString", (void *)cuGetErrorString},
        {"cuTensorMapEncodeTiled", (void *)cuTensorMapEncodeTiled},
        {"cuTensorMapEncodeIm2col", (void *)cuTensorMapEncodeIm2col},
    };
    struct command command = {.kind = COMMAND_NAME_MISSING_CALL, .payload_bytes = strlen(symbol)};
    char never_comes;

    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        if (strcmp(calls[i].name, symbol) == 0)
            return calls[i].function;
    }
    judge_ask(&command, symbol, &never_comes, sizeof never_comes);
    return NULL;
}

CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *symbolStatus)
{
    (void)cudaVersion;
    (void)flags;
    *pfn = look_up(symbol);
    if (symbolStatus)
        *symbolStatus = CU_GET_PROC_ADDRESS_SUCCESS;
    return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned int cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus)
{
    (void)cudaVersion;
    (void)flags;
    *funcPtr = look_up(symbol);
    if (driverStatus)
        *driverStatus = cudaDriverEntryPointSuccess;
    return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *driverStatus)
{
    return cudaGetDriverEntryPointByVersion(symbol, funcPtr, CUDART_VERSION, flags, driverStatus);
}
