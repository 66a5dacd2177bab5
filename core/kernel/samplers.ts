import { refuse } from '../problem';
import type { Program } from '../wgsl/program';
import { reflect } from '../wgsl/reflect';
import { unknownName } from '../wording';
import type { Binding } from './plan';
import type { Setup } from './setup';

export function requireKnownSamplers({ samplers = {} }: Setup, programs: Map<string, Program>): void {
  for (const name of Object.keys(samplers)) {
    const declared = [...programs.values()]
      .flatMap((program) => reflect(program).resources)
      .flatMap((resource) => (resource.handle?.kind === 'sampler' ? resource.name : []));
    if (!declared.includes(name))
      refuse(unknownName('sampler', name, declared), { setupPath: ['samplers', name] });
  }
}

export function withSampler(binding: Binding, { samplers }: Setup): Binding {
  const { handle, name } = binding.resource;
  if (handle?.kind !== 'sampler') return binding;
  const { filter, address, compare = 'less' } = samplers?.[name] ?? {};
  return { ...binding, sampler: { filter, address, compare: handle.compares ? compare : undefined } };
}
