// The text that instrumentation hands to a compiler, and the way back from it to the user's lines.
import { describe, expect, test } from 'vitest';
import { GUARD_FORMS } from '@core/instrument/guard';
import { atSubgroupSize, instrument, type Instrumentation } from '@core/instrument/instrument';
import { Rewriter } from '@core/instrument/rewriter';
import { sourceFile } from '@core/wgsl/source';
import { kernelOf, planOf } from '../support/kernels';

describe('a rewriter', () => {
  const rewriterOf = () => new Rewriter(sourceFile('a.wgsl', 'let a = b;\nlet c = d;'));

  test('keeps insertions at one offset in order, and before a replacement that starts there', () => {
    const rewriter = rewriterOf();
    rewriter.append('end');
    rewriter.replace({ start: 8, end: 9 }, 'x');
    rewriter.insert(8, 'f(');
    rewriter.insert(8, 'g(');
    rewriter.insert(9, '))');
    expect(rewriter.result().text).toBe('let a = f(g(x));\nlet c = d;\nend');
  });

  test('leads kept text back to its line through two rewrites, and added text nowhere', () => {
    const first = rewriterOf();
    first.insert(0, 'one\ntwo\n');
    const second = new Rewriter(first.result());
    second.insert(first.result().text.indexOf('= d'), ': u32 ');
    const { text, locate } = second.result();
    expect(locate(text.indexOf('c'), 'c : u32 = d'.length)).toMatchObject({ line: 2, column: 5, length: 5 });
    expect(['two', 'u32'].map((added) => locate(text.indexOf(added), 3))).toEqual([undefined, undefined]);
  });

  test('refuses edits that overlap', () => {
    const rewriter = rewriterOf();
    rewriter.replace({ start: 0, end: 5 }, '');
    rewriter.insert(4, 'x');
    expect(() => rewriter.result()).toThrow('overlap');
  });
});

describe('an instrumented pass', () => {
  const passOf = (...lines: string[]) => planOf(kernelOf(lines.join('\n'))).passes[0];
  const guarded: Instrumentation = { guard: { form: GUARD_FORMS[0], limit: 9 }, recordLanes: false };
  /** The user's lines. Helpers come after them. */
  const rewritten = (how: Instrumentation, ...lines: string[]) =>
    instrument(passOf(...lines), how).source.text.split('\n', lines.length);
  const MAIN = '@compute @workgroup_size(1) fn main() { _ = f(); }';

  test('spends a trip at the top of a loop, and returns where that loop now falls through', () => {
    const [, line] = rewritten(guarded, MAIN, 'fn f() -> u32 { loop /* { */ { return 1; } }');
    expect(line).toBe(
      'fn f() -> u32 { var lanescope_trips_0 = 0u; loop /* { */ { ' +
        'if lanescope_spent >= 9u { lanescope_stop(0u, lanescope_trips_0); break; } ' +
        'lanescope_spent += 1u; lanescope_trips_0 += 1u; return 1; } return u32(); }',
    );
  });

  test('hands a loop with a barrier the budget of its workgroup', () => {
    const [main, line] = rewritten(
      guarded,
      MAIN,
      'fn f() -> u32 { while true { workgroupBarrier(); } return 1; }',
    );
    expect(main).toContain('_ = f(lanescope_spent_together, );');
    expect(line).toContain('fn f(lanescope_spent_together: ptr<function, u32>, )');
    expect(line).toContain('if (*lanescope_spent_together) >= 9u {');
  });

  test('reads the builtin values that the entry point has, and adds those that it lacks', () => {
    const [, main] = rewritten(
      { guard: undefined, recordLanes: true },
      'struct In { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) i: u32 }',
      '@compute @workgroup_size(1) fn main(@builtin(subgroup_size) size: u32, input: In) {}',
    );
    expect(main).toBe(
      '@compute @workgroup_size(1) fn main(@builtin(num_workgroups) lanescope_num_workgroups: vec3<u32>, ' +
        '@builtin(subgroup_invocation_id) lanescope_subgroup_invocation_id: u32, ' +
        '@builtin(subgroup_size) size: u32, input: In) { ' +
        'lanescope_enter(input.group, lanescope_num_workgroups, input.i); ' +
        'lanescope_record_lane(input.i, lanescope_subgroup_invocation_id, size);}',
    );
  });

  test('puts a directive before the attribute that needs it', () => {
    expect(atSubgroupSize(passOf('@compute @workgroup_size(32) fn main() {}'), 16).text).toBe(
      'enable subgroup_size_control; @subgroup_size(16) @compute @workgroup_size(32) fn main() {}',
    );
  });
});
