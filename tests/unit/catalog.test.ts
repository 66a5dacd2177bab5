import { describe, expect, test } from 'vitest';
import { caseById, matchesQuery, selectCases, shardOf } from '@core/catalog/catalog';
import { parseCaseId } from '@core/catalog/suite';
import type { AdapterInfo } from '@core/gpu/adapter';
import { setupSchema } from '@core/kernel/setup';
import { SHAPE_NAMES } from '@core/oracles/litmus/shapes';
import { planOf } from '../support/kernels';

const idsOf = (cases: { id: string }[]) => cases.map(({ id }) => id);
const valuesOf = (cases: { id: string }[], name: string) => [
  ...new Set(cases.map(({ id }) => parseCaseId(id).parameters[name])),
];

const quick = selectCases([], { full: false });
const full = selectCases([], { full: true });
const inSuite = (cases: typeof full, start: string) => cases.filter(({ id }) => id.startsWith(start));

describe('the full catalog', () => {
  test('has 25,248 checks of u32 for 32 lanes and 1024 invocations, with every item count', () => {
    const checks = inSuite(full, 'arithmetic').filter(({ id }) => id.includes('type=u32'));
    expect(checks).toHaveLength(25_248);
    expect(valuesOf(inSuite(checks, 'arithmetic/workgroup'), 'items')).toHaveLength(1024);
  });

  test('has ids that each select themselves alone', () => {
    const sorted = idsOf(full).sort();
    expect(sorted.filter((id, index) => matchesQuery(sorted[index + 1] ?? '', id))).toEqual([]);
    expect(sorted.filter((id) => !matchesQuery(id, id))).toEqual([]);
  });

  test('has cases that their ids alone bring back', () => {
    const sample = full.filter(({ family }, index) => family === undefined || index % 50 === 0);
    for (const entry of sample) {
      const again = caseById(entry.id);
      expect([again.id, again.kernel()]).toEqual([entry.id, entry.kernel()]);
    }
  });

  test('has valid setups that can be planned', () => {
    for (const entry of full.filter(({ family }, index) => family === undefined || index % 500 === 0)) {
      const kernel = entry.kernel();
      expect(setupSchema.parse(kernel.setup)).toEqual(kernel.setup);
      expect(planOf(kernel).passes).not.toHaveLength(0);
    }
  });

  test('has each size of an adapter that can force them, and leaves the choice to one that cannot', () => {
    const limits = { maxComputeInvocationsPerWorkgroup: 128, maxComputeWorkgroupSizeX: 128 };
    const sizesWith = (...features: string[]) => {
      const adapter = { subgroupSizes: { min: 8, max: 32 }, features, limits } as unknown as AdapterInfo;
      return valuesOf(selectCases(['arithmetic'], { full: true, adapter }), 'subgroup');
    };
    expect(sizesWith('subgroup-size-control')).toEqual(['8', '16', '32']);
    expect(sizesWith()).toEqual([undefined]);
  });
});

test('the quick preset has each operation and operator, teaching length and litmus shape', () => {
  const pairs = inSuite(quick, 'arithmetic').map(({ id }) => id.replace(/\?.*operator=(\w+).*/, ' $1'));
  expect(new Set(pairs).size).toBe(3 * 7 + 3 * 8);
  expect(valuesOf(inSuite(quick, 'scan/two-pass'), 'length').join()).toBe(
    '32,64,128,256,512,1024,2048,4096,16384,32768,65536',
  );
  expect([...new Set(inSuite(quick, 'litmus').map(({ id }) => parseCaseId(id).test))]).toEqual(SHAPE_NAMES);
});

test('shards share out every case once', () => {
  const shards = [1, 2, 3].flatMap((index) => shardOf(quick, { index, count: 3 }));
  expect(idsOf(shards).sort()).toEqual(idsOf(quick).sort());
});

describe('a selection', () => {
  test('takes the id of a case that no preset lists, and fills in its defaults', () => {
    expect(idsOf(selectCases(['scan/single-pass?length=77'], { full: false }))).toEqual([
      'scan/single-pass?length=77&stalls=0&input=random',
    ]);
  });

  test('changes a parameter in just the cases that have it', () => {
    const cases = selectCases(['arithmetic', 'timing'], { full: false, parameters: { elements: '2000000' } });
    expect(valuesOf(cases, 'elements')).toEqual(['2000000', undefined]);
  });

  test.each([
    ['scan/nothing', 'No case of the quick preset matches "scan/nothing"'],
    ['scan/singlepass?length=1', 'Did you mean "single-pass"?'],
    ['scan/single-pass?lenght=9', 'Did you mean "length"?'],
    ['scan/single-pass?length=-9', 'parameter length'],
    ['scan/single-pass?stalls=9', 'parameter length: This is required'],
    ['arithmetic/subgroup-reduce?size=8&operator=ballot', 'u32 has no "ballot" at this scope'],
    ['arithmetic/workgroup-reduce?size=8&items=9&operator=add', 'cannot take 9 items'],
    ['litmus/corr?memory=workgroup', 'workgroups share no workgroup memory'],
    ['litmus/atomicity?barrier=storage', 'no place for a barrier'],
  ])('refuses %s', (query, message) => {
    expect(() => selectCases([query], { full: false })).toThrow(message);
  });

  test('refuses a parameter that none of its cases has', () => {
    expect(() => selectCases(['litmus'], { full: false, parameters: { iteration: 5 } })).toThrow(
      'Did you mean "iterations"?',
    );
  });
});
