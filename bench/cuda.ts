import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import which from 'which';

/** Builds bench/NAME.cu, and gives the program. Undefined without an NVIDIA GPU and its compiler. */
export function cudaProgram(name: string): string | undefined {
  const [program, has] = [`.cache/${name}`, (tool: string): unknown => which.sync(tool, { nothrow: true })];
  if (!has('nvidia-smi')) return undefined;
  if (!existsSync(program) && has('nvcc'))
    execFileSync('nvcc', ['-O3', '-std=c++17', '-arch=native', `bench/${name}.cu`, '-o', program]);
  return existsSync(program) ? program : undefined;
}
