// Finds the values that a finding of a captured dispatch is about, by running its workgroup on the reference.
import { formatValue } from '../data/format';
import { scalarHolding, Scalars, slotAt } from '../data/scalars';
import type { Cell } from '../present/cells';
import { ignoreRefusal, type Problem } from '../problem';
import type { CaseResult } from '../record/record';
import { WORK_BUDGET } from '../reference/work';
import { type Address, FaultSlice } from './fault-slice';
import { rerunOf } from './rerun';

export interface NamedValue extends Cell {
  path: string;
  /** This is the value as the dispatch found it. */
  text: string;
}

export interface FindingValues {
  /** The value that the faulty access reached, or that the faulty result was stored in. */
  reached?: Cell;
  /** The faulty operation's operands were computed from these. Those of uniforms come last. */
  inputs: NamedValue[];
}

/** It finds nothing where the reference cannot get that far. */
export async function findValuesOf(result: CaseResult, finding: Problem): Promise<FindingValues> {
  const { kind, place, invocation, subgroupSizes } = finding;
  const { kernel, output } = result;
  if (!place || !invocation || !output) return { inputs: [] };
  const slice = new FaultSlice({ kind, place, invocation });
  try {
    const subgroupSize = subgroupSizes?.at(0);
    await rerunOf(kernel, output, WORK_BUDGET)
      .under({ choose: () => [invocation.workgroup], ...(subgroupSize && { subgroupSize }) })
      .run(slice);
  } catch (error) {
    // What the slice had found by then still holds.
    ignoreRefusal(error);
  }

  const valueAt = ({ buffer, offset }: Address): (NamedValue & { isUniform: boolean })[] => {
    const record = output.buffers.find(({ name }) => name === buffer);
    const scalar = record && scalarHolding(record.layout, offset);
    if (!record || scalar === undefined) return [];
    const values = new Scalars(record.layout, record.before);
    const text = formatValue(values.get(scalar), values.kindAt(scalar));
    const path = buffer + slotAt(record.layout, scalar).path;
    return [{ buffer, scalar, path, text, isUniform: record.space === 'uniform' }];
  };
  const [reached] = slice.reached ? valueAt(slice.reached) : [];
  const inputs = slice.inputs.flatMap(valueAt).sort((a, b) => Number(a.isUniform) - Number(b.isUniform));
  return { reached, inputs };
}
