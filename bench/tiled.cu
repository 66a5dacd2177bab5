// examples/matrix-product/tiled.wgsl in CUDA, for compute-sanitizer to check. It exits with 1 on a wrong product.
constexpr unsigned SIDE = 512, TILE = 16;

__managed__ float a[SIDE * SIDE], b[SIDE * SIDE], c[SIDE * SIDE];

__global__ void multiply(unsigned rows, unsigned inner, unsigned columns) {
  __shared__ float tile_a[TILE * TILE], tile_b[TILE * TILE];
  const unsigned x = threadIdx.x, y = threadIdx.y, slot = y * TILE + x;
  const unsigned column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
  float sum = 0;
  for (unsigned start = 0; start < inner; start += TILE) {
    tile_a[slot] = tile_b[slot] = 0;
    if (row < rows && start + x < inner) tile_a[slot] = a[row * inner + start + x];
    if (column < columns && start + y < inner) tile_b[slot] = b[(start + y) * columns + column];
    __syncthreads();
    for (unsigned k = 0; k < TILE; k++) sum += tile_a[y * TILE + k] * tile_b[k * TILE + x];
    __syncthreads();
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

int main() {
  for (unsigned at = 0; at < SIDE * SIDE; at++) a[at] = at / SIDE, b[at] = at % 7;
  multiply<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(SIDE, SIDE, SIDE);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (unsigned at = 0; at < SIDE * SIDE; at++) {
    unsigned column_sum = 0;
    for (unsigned k = 0; k < SIDE; k++) column_sum += (k * SIDE + at % SIDE) % 7;
    if (c[at] != at / SIDE * column_sum) return 1;
  }
}
