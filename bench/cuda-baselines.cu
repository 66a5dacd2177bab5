// Prints the median milliseconds of CUB's exclusive sum and of a device copy, for the length in argv[1].
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

#include <cub/device/device_scan.cuh>

template <typename Work> float median_milliseconds(Work work) {
  // As many untimed rounds as it takes an idle GPU to raise its clocks.
  for (int round = 0; round < 1500; round++) work();
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  std::vector<float> times(31);
  for (float &time : times) {
    cudaEventRecord(start);
    work();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&time, start, end);
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

int main(int, char **argv) {
  const int length = std::atoi(argv[1]);
  const size_t bytes = sizeof(unsigned) * length;
  std::vector<unsigned> values(length), sums(length);
  std::generate(values.begin(), values.end(), std::mt19937(0xdeadbeef));

  unsigned *input, *output;
  void *scratch;
  size_t scratch_bytes = 0;
  cudaMalloc(&input, bytes);
  cudaMalloc(&output, bytes);
  cudaMemcpy(input, values.data(), bytes, cudaMemcpyHostToDevice);
  cub::DeviceScan::ExclusiveSum(nullptr, scratch_bytes, input, output, length);
  cudaMalloc(&scratch, scratch_bytes);

  const float copy = median_milliseconds([&] { cudaMemcpyAsync(output, input, bytes, cudaMemcpyDeviceToDevice); });
  const float scan = median_milliseconds([&] { cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, input, output, length); });
  cudaMemcpy(sums.data(), output, bytes, cudaMemcpyDeviceToHost);
  std::exclusive_scan(values.begin(), values.end(), values.begin(), 0u);
  if (sums != values) return 1;
  std::printf("{\"scan\": %f, \"copy\": %f}\n", scan, copy);
}
