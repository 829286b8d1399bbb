// Streams, their pools, and their capture into graphs. Part of emulator.cpp.
#pragma once

#include "emulator_memory.h"

namespace gs_emu {
namespace {

// Does the work now, or leaves it to the graph that the stream is captured into.
cudaError_t enqueue(cudaStream_t stream, std::function<cudaError_t()> work) {
  GS_EMU_TRY(checkContext());
  cudaGraph_t graph = captureOf(stream);
  if (graph == nullptr) return work();
  if (graph->broken) return fail(cudaErrorStreamCaptureInvalidated);
  graph->work.push_back(std::move(work));
  return cudaSuccess;
}

cudaError_t checkPools() { return lacks("pools") ? fail(cudaErrorNotSupported) : checkContext(); }

}  // namespace
}  // namespace gs_emu

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  static std::atomic<uintptr_t> last{16};
  *stream = reinterpret_cast<cudaStream_t>(++last);
  return checkContext();
}

// As in CUDA, this is the only time when a pool shrinks.
cudaError_t cudaDeviceSynchronize() {
  GS_EMU_TRY(checkUnsafeCall());
  Lock lock(memory().mutex);
  for (CUmemPoolHandle_st& pool : memory().pools) {
    pool.reserved = std::clamp(pool.threshold, pool.used, pool.reserved);
  }
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  cudaGraph_t graph = captureOf(stream);
  if (graph == nullptr) return cudaDeviceSynchronize();
  graph->broken = true;
  return fail(cudaErrorStreamCaptureUnsupported);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return enqueue(stream, [=] { return cudaMemcpy(to, from, bytes, kind); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return enqueue(stream, [=] { return cudaMemset(to, value, bytes); });
}

// ---- Events. Work is done as it is enqueued, so there is never any to wait for.

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  static std::atomic<uintptr_t> last{0};
  *event = reinterpret_cast<cudaEvent_t>(++last);
  return checkContext();
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  return event == nullptr ? fail(cudaErrorInvalidValue) : checkContext();
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return cudaEventRecord(event, stream);
}

// ---- Pools

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps*) {
  GS_EMU_TRY(checkPools());
  GS_EMU_TRY(checkUnsafeCall());
  Lock lock(memory().mutex);
  *pool = &memory().pools.emplace_back();
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr, void* value) {
  GS_EMU_TRY(checkUnsafeCall());
  Lock lock(memory().mutex);
  pool->threshold = *static_cast<uint64_t*>(value);
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  GS_EMU_TRY(checkPools());
  cudaGraph_t graph = captureOf(stream);
  if (graph == nullptr) {
    GS_EMU_TRY(checkUnsafeCall());
    return allocateOnDevice(pointer, bytes, pool);
  }
  if (graph->broken) return fail(cudaErrorStreamCaptureInvalidated);
  GS_EMU_TRY(allocateOnDevice(pointer, bytes, nullptr));
  graph->blocks.insert(*pointer);
  // Each launch of the graph gets the block anew.
  return cudaMemsetAsync(*pointer, kGarbage, bytes, stream);
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(pointer, bytes, nullptr, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  if (lacks("pools")) return fail(cudaErrorNotSupported);
  cudaGraph_t graph = captureOf(stream);
  if (graph == nullptr) return cudaFree(pointer);
  return graph->blocks.count(pointer) != 0 ? cudaSuccess : fail(cudaErrorInvalidValue);
}

// ---- Graphs

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  std::swap(*mode, captureMode);
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  cudaGraph_t graph = captureOf(stream);
  *status = graph == nullptr ? cudaStreamCaptureStatusNone
            : graph->broken  ? cudaStreamCaptureStatusInvalidated
                             : cudaStreamCaptureStatusActive;
  return checkContext();
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  if (stream == nullptr || captureOf(stream) != nullptr) return fail(cudaErrorIllegalState);
  Lock lock(captures().mutex);
  captures().active[keyOf(stream)] = new CUgraph_st{std::this_thread::get_id(), mode, false, {}, {}};
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = captureOf(stream);
  if (*graph == nullptr) return fail(cudaErrorIllegalState);
  Lock lock(captures().mutex);
  captures().active.erase(keyOf(stream));
  if (!(*graph)->broken) return cudaSuccess;
  for (void* block : (*graph)->blocks) freeOnDevice(block);
  delete *graph;
  *graph = nullptr;
  return fail(cudaErrorStreamCaptureInvalidated);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long) {
  *exec = graph;
  return graph == nullptr ? fail(cudaErrorInvalidValue) : cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  for (const auto& work : exec->work) GS_EMU_TRY(enqueue(stream, work));
  return cudaSuccess;
}
