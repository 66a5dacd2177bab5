import { windowWith } from './window';
import { describeValues } from '@core/trace/value-text';

export const TWO_PASSES = {
  'k.wgsl': `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn fill(@builtin(global_invocation_id) id: vec3u) {
  out[id.x] = 100 * id.x;
}
@compute @workgroup_size(4) fn grow(@builtin(global_invocation_id) id: vec3u) {
  for (var k = 0u; k < 3; k++) {
    // @print k if id.x == 6
    out[id.x] += 1;
  }
}`,
  'k.lanescope.json':
    '{ "dispatch": 2, "elements": 8, "passes": [{ "entry": "fill" }, { "entry": "grow", "repeat": 2 }] }',
};

/** What is on screen: the traced dispatch and workgroup, the invocation, its line and its values there. */
export function shownIn({ debugPosition }) {
  if (!debugPosition) return undefined;
  const { timeline, row, invocation } = debugPosition;
  const { pass, turn, workgroup } = timeline.trace.request;
  const values = describeValues(timeline.trace, timeline.valuesAt(row, invocation));
  return `pass ${pass} turn ${turn} [${workgroup}:${invocation}] line ${timeline.siteAt(row).place.line} ${values}`.trim();
}

export const openOne = async (source: string, setup: object) =>
  (await windowWith({ 'k.wgsl': source, 'k.lanescope.json': JSON.stringify(setup) })).open('k.wgsl');
