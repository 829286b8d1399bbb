// Times the steps of a call for `gridstride profile`. bridge.h includes it in a traced build, ahead
// of the support headers, so that it sees their copies and waits. Java's Trace class reads it.
#ifndef GS_TRACE_H
#define GS_TRACE_H

#include <cuda_runtime.h>
#include <stdint.h>

#include <atomic>
#include <chrono>
#include <sstream>
#include <string>
#include <vector>

namespace gs_trace {

inline int64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// A moment in the stream's work. The emulator does its work at once.
struct Mark {
#ifdef GS_EMULATOR
  int64_t time;
  void set() { time = now(); }
  int64_t since(const Mark& earlier) const { return time - earlier.time; }
#else
  cudaEvent_t event;
  void set() {
    if (!event) cudaEventCreate(&event);
    cudaEventRecord(event, cudaStreamPerThread);
  }
  int64_t since(const Mark& earlier) const {
    float millis = 0;
    cudaEventSynchronize(event);
    cudaEventElapsedTime(&millis, earlier.event, event);
    return int64_t(millis * 1e6);
  }
#endif
};

// Times are in nanoseconds since the call began. The host's are replaced by the stream's.
struct Step {
  int site;
  char kind;  // Stream, host or wait.
  int64_t start, end;
  int64_t up, down, bytes, blocks, threads, registers, localBytes, residentBlocks;
};

constexpr size_t mostMarked = 4096;

inline thread_local bool tracing = false;
inline std::atomic<int64_t> up{0}, down{0};  // Large copies have several threads.
inline int64_t began;
inline Mark origin, marks[mostMarked][2];
inline std::vector<size_t> marked;
inline std::vector<Step> steps;
inline Step current;

inline void readMarks() {
  for (size_t k = 0; k < marked.size(); k++) {
    Step& step = steps[marked[k]];
    step.start = marks[k][0].since(origin);
    step.end = step.start + marks[k][1].since(marks[k][0]);
  }
  marked.clear();
}

inline void end() {
  if (!tracing || !current.kind) return;
  current.end = now() - began;
  current.up = up.exchange(0);
  current.down = down.exchange(0);
  if (current.kind == 's' && (current.up || current.down || current.blocks)) {
    marks[marked.size()][1].set();
    marked.push_back(steps.size());
    steps.push_back(current);
    if (marked.size() == mostMarked) readMarks();
  } else if (current.kind == 'h') {
    steps.push_back(current);
  }
  current = {-1};
}

inline void begin(int site, char kind, Step facts = {}) {
  if (!tracing) return;
  end();
  up = down = 0;
  current = facts;
  current.site = site;
  current.kind = kind;
  current.start = now() - began;
  if (kind == 's') marks[marked.size()][0].set();
}

#ifdef __CUDACC__
// Keeps an idle stream busy while the host launches, or that delay would count as the kernel's.
[[maybe_unused]] static __global__ void pause() {
  for (long long start = clock64(); clock64() - start < 60000;) {
  }
}
#endif

template <class Kernel>
void launch(int site, [[maybe_unused]] Kernel kernel, dim3 grid, dim3 block,
            [[maybe_unused]] size_t shared, uint64_t bytes) {
  if (!tracing) return;
  Step facts{};
  facts.bytes = bytes;
  facts.blocks = int64_t(grid.x) * grid.y * grid.z;
  facts.threads = block.x * block.y * block.z;
#ifndef GS_EMULATOR
  cudaFuncAttributes attributes{};
  int resident = 0;
  cudaFuncGetAttributes(&attributes, kernel);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, int(facts.threads), shared);
  facts.registers = attributes.numRegs;
  facts.localBytes = attributes.localSizeBytes;
  facts.residentBlocks = resident;
#endif
#ifdef __CUDACC__
  end();
  if (marked.empty() || steps[marked.back()].blocks == 0 || steps.back().kind == 'w') {
    pause<<<1, 1, 0, cudaStreamPerThread>>>();
  }
#endif
  begin(site, 's', facts);
}

inline cudaError_t copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                        cudaStream_t stream) {
  if (kind == cudaMemcpyHostToDevice) up += bytes;
  if (kind == cudaMemcpyDeviceToHost) down += bytes;
  return cudaMemcpyAsync(to, from, bytes, kind, stream);
}

// The waits among the parts of a large copy belong to that copy.
inline cudaError_t wait(cudaStream_t stream) {
  bool isPeek = down > 0 && down <= 16;  // An announced one has a stream of its own.
  if (!tracing || (stream != cudaStreamPerThread && !isPeek) || up + down >= 1 << 20) {
    return cudaStreamSynchronize(stream);
  }
  int64_t start = now() - began;
  cudaError_t result = cudaStreamSynchronize(stream);
  steps.push_back({current.site, 'w', start, now() - began});
  return result;
}

// A resident kernel gets no more blocks than can run at once.
template <class Kernel>
cudaError_t launchTogether(Kernel kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                           cudaStream_t stream) {
  if (tracing) current.blocks = grid.x;
  return cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared, stream);
}

inline void start() {
  steps.clear();
  current = {-1};
  tracing = true;
  origin.set();
  began = now();
}

// The card's name; its multiprocessors, their threads and its bytes a second; then the steps.
inline const std::string& stop() {
  readMarks();
  std::ostringstream text;
#ifdef GS_EMULATOR
  text << "the emulator\n0 0 0\n";
#else
  cudaDeviceProp card{};
  int device = 0, kilohertz = 0;
  cudaGetDevice(&device);
  cudaGetDeviceProperties(&card, device);
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device);
  text << card.name << '\n' << card.multiProcessorCount << ' ' << card.maxThreadsPerMultiProcessor
       << ' ' << int64_t(kilohertz) * 2000 * card.memoryBusWidth / 8 << '\n';
#endif
  for (const Step& s : steps) {
    text << s.site << ' ' << (s.kind == 'w') << ' ' << s.start << ' ' << s.end << ' ' << s.up << ' '
         << s.down << ' ' << s.bytes << ' ' << s.blocks << ' ' << s.threads << ' ' << s.registers
         << ' ' << s.localBytes << ' ' << s.residentBlocks << '\n';
  }
  static std::string kept;
  return kept = text.str();
}

}  // namespace gs_trace

#define cudaMemcpyAsync gs_trace::copy
#define cudaStreamSynchronize gs_trace::wait
#define cudaLaunchCooperativeKernel gs_trace::launchTogether

#endif
