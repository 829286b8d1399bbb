// A stand-in for the CUDA runtime, so that a host compiler can build and run generated code.
// Every call finishes before it returns, so streams order nothing, unless one is being captured.
#ifndef GS_EMULATOR_CUDA_RUNTIME_H
#define GS_EMULATOR_CUDA_RUNTIME_H

#define GS_EMULATOR 1

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <type_traits>
#include <utility>

#define __host__
#define __device__
#define __global__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// Each resident block has an OS thread to itself.
#define __shared__ thread_local

// ---- Vectors, aligned as CUDA's are, so that the compiler's alignment checks see a bad access.

#define GS_EMU_VECTORS(name, T)                                                  \
  struct alignas(2 * sizeof(T)) name##2 {                                        \
    T x, y;                                                                      \
  };                                                                             \
  struct alignas(4 * sizeof(T) < 16 ? 4 * sizeof(T) : 16) name##4 {              \
    T x, y, z, w;                                                                \
  };                                                                             \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                     \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
GS_EMU_VECTORS(uchar, unsigned char)
GS_EMU_VECTORS(int, int)
GS_EMU_VECTORS(uint, unsigned)
GS_EMU_VECTORS(ulonglong, unsigned long long)
GS_EMU_VECTORS(float, float)
GS_EMU_VECTORS(double, double)
#undef GS_EMU_VECTORS

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
};

extern __thread uint3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

// ---- The runtime API, with CUDA's numbers.

enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorStubLibrary = 34,
  cudaErrorInsufficientDriver = 35,
  cudaErrorCallRequiresNewerDriver = 36,
  cudaErrorDevicesUnavailable = 46,
  cudaErrorInvalidDeviceFunction = 98,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorDeviceNotLicensed = 102,
  cudaErrorNoKernelImageForDevice = 209,
  cudaErrorECCUncorrectable = 214,
  cudaErrorJitCompilerNotFound = 221,
  cudaErrorUnsupportedPtxVersion = 222,
  cudaErrorJitCompilationDisabled = 223,
  cudaErrorIllegalState = 401,
  cudaErrorSymbolNotFound = 500,
  cudaErrorIllegalAddress = 700,
  cudaErrorLaunchTimeout = 702,
  cudaErrorAssert = 710,
  cudaErrorHardwareStackError = 714,
  cudaErrorIllegalInstruction = 715,
  cudaErrorMisalignedAddress = 716,
  cudaErrorInvalidAddressSpace = 717,
  cudaErrorInvalidPc = 718,
  cudaErrorLaunchFailure = 719,
  cudaErrorCooperativeLaunchTooLarge = 720,
  cudaErrorNotSupported = 801,
  cudaErrorSystemNotReady = 802,
  cudaErrorSystemDriverMismatch = 803,
  cudaErrorCompatNotSupportedOnDevice = 804,
  cudaErrorStreamCaptureUnsupported = 900,
  cudaErrorStreamCaptureInvalidated = 901,
};

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};

enum cudaMemoryType {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged,
};

struct cudaPointerAttributes {
  cudaMemoryType type;
};

struct cudaFuncAttributes {};

enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal,
  cudaStreamCaptureModeThreadLocal,
  cudaStreamCaptureModeRelaxed,
};

enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone,
  cudaStreamCaptureStatusActive,
  cudaStreamCaptureStatusInvalidated,
};

enum cudaDeviceAttr {
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrKernelExecTimeout = 17,
  cudaDevAttrCooperativeLaunch = 95,
  cudaDevAttrMemoryPoolsSupported = 115,
};
enum cudaMemAllocationType { cudaMemAllocationTypePinned = 1 };
enum cudaMemLocationType { cudaMemLocationTypeDevice = 1 };
enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold = 4 };

struct cudaMemPoolProps {
  cudaMemAllocationType allocType;
  struct {
    cudaMemLocationType type;
    int id;
  } location;
};

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUmemPoolHandle_st* cudaMemPool_t;
typedef struct CUgraph_st *cudaGraph_t, *cudaGraphExec_t;

#define cudaStreamPerThread (reinterpret_cast<cudaStream_t>(2))
constexpr unsigned cudaStreamNonBlocking = 1;
constexpr unsigned cudaEventDisableTiming = 2;
constexpr unsigned cudaHostAllocDefault = 0;
constexpr unsigned cudaHostAllocPortable = 1;

cudaError_t cudaGetLastError();
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)());

cudaError_t cudaMalloc(void** pointer, size_t bytes);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaMemGetInfo(size_t* free, size_t* total);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer);
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemset(void* to, int value, size_t bytes);

template <class T>
cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return cudaMalloc(reinterpret_cast<void**>(pointer), bytes);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream = nullptr);
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream = nullptr);

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream);
cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream);
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream);

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status);
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);

namespace gs_emu {

// The device allocations that have not been freed.
size_t liveAllocations();

// Starts or ends a loan of device memory from the emulator in another library.
void borrow(const void* pointer, size_t bytes, bool starts);

// Whether the calling code is a kernel's, where nvcc would define __CUDA_ARCH__.
bool inKernel();

// Whether an address lies in device memory, or at its end.
bool isGlobal(const void* pointer);

// The running block's dynamic shared memory.
void* dynamicShared();

struct Shape {
  dim3 grid, block;
  size_t sharedBytes;
};

// Calls `thread(closure)` once for each thread of the grid. A graph keeps a copy of the closure.
void launch(const Shape& shape, cudaStream_t stream, bool onDeviceMemory, void (*thread)(void*),
            void* closure, size_t closureBytes);

template <class T>
bool isDeviceArgument(const T& argument) {
  if constexpr (std::is_pointer<T>::value) {
    return argument == nullptr || isGlobal(argument);
  } else {
    return true;
  }
}

template <class F>
struct BoundLaunch {
  F run;
};

// `kernel<<<grid, block>>>(arguments)` is rewritten as `kernel << Launch(grid, block)(arguments)`.
class Launch {
 public:
  Launch(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = nullptr)
      : shape_{grid, block, sharedBytes}, stream_(stream) {}

  template <class... A>
  auto operator()(const A&... arguments) const {
    auto run = [&](auto* kernel) { start(kernel, arguments...); };
    return BoundLaunch<decltype(run)>{run};
  }

 private:
  // Converts the arguments once, on the host, as a real launch does.
  template <class... P>
  void start(void (*kernel)(P...), std::common_type_t<P>... arguments) const {
    auto thread = [=] { kernel(arguments...); };
    launch(
        shape_, stream_, (isDeviceArgument(arguments) && ...),
        [](void* closure) { (*static_cast<decltype(thread)*>(closure))(); }, &thread, sizeof thread);
  }

  Shape shape_;
  cudaStream_t stream_;
};

template <class F, class... P>
void operator<<(void (*kernel)(P...), const BoundLaunch<F>& bound) {
  bound.run(kernel);
}

template <class... P, size_t... K>
void launchFrom(void (*kernel)(P...), Launch launch, void** arguments, std::index_sequence<K...>) {
  kernel << launch(*static_cast<P*>(arguments[K])...);
}

}  // namespace gs_emu

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int, size_t) {
  *blocks = 1;
  return cudaSuccess;
}

// Any launch gets more resident blocks when those that it has wait.
template <class... P>
cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(P...), dim3 grid, dim3 block,
                                        void** arguments, size_t shared, cudaStream_t stream) {
  gs_emu::launchFrom(kernel, {grid, block, shared, stream}, arguments,
                     std::index_sequence_for<P...>());
  return cudaGetLastError();
}

#include "emulator_atomics.h"
#include "emulator_math.h"
#include "emulator_warp.h"

#endif
