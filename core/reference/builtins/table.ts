import { BIT_BUILTINS } from './bits';
import type { Builtin } from './builtin';
import { GEOMETRY_BUILTINS } from './geometry';
import { MEMORY_BUILTINS } from './memory';
import { NUMERIC_BUILTINS } from './numeric';
import { PACKING_BUILTINS } from './packing';
import { SUBGROUP_BUILTINS } from './subgroups';

export const BUILTINS = new Map<string, Builtin>(
  [NUMERIC_BUILTINS, GEOMETRY_BUILTINS, BIT_BUILTINS, PACKING_BUILTINS, MEMORY_BUILTINS, SUBGROUP_BUILTINS]
    .flat()
    .map((builtin) => [builtin.name, builtin]),
);
