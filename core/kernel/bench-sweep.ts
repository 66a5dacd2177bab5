// A benchmark that sweeps an override or a define stands for one benchmark at each of its values.
import type { DefineValues } from '../wgsl/preprocessor/defines';
import type { Setup } from './setup';

export interface SweepPoint {
  name: string;
  value: DefineValues[string];
  setup: Setup;
}

/** Empty if nothing is swept. */
export function sweepPointsOf(setup: Setup): SweepPoint[] {
  const { define, override = '', values = [] } = setup.benchmark?.sweep ?? {};
  const once = { ...setup, benchmark: { ...setup.benchmark, sweep: undefined } };
  return values.map((value) => ({
    name: define ?? override,
    value,
    setup:
      define === undefined
        ? withOverride(once, override, value as number | boolean)
        : { ...once, defines: { ...once.defines, [define]: value } },
  }));
}

function withOverride(setup: Setup, name: string, value: number | boolean): Setup {
  return {
    ...setup,
    overrides: { ...setup.overrides, [name]: value },
    passes: setup.passes?.map((pass) =>
      Object.hasOwn(pass.overrides ?? {}, name)
        ? { ...pass, overrides: { ...pass.overrides, [name]: value } }
        : pass,
    ),
  };
}
