// What the commands share: common flags, and how an outcome becomes output and an exit status.
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Verdict } from '@core';

export const EXIT = { ok: 0, failed: 1, badInput: 2, interrupted: 130 } as const;

export interface OutputFlags {
  json?: boolean;
}

export interface RecordFlags extends OutputFlags {
  adapter?: string;
  report?: string;
  junit?: string;
}

export function jsonOption(): Option {
  return new Option('--json', 'print one JSON document, and nothing else');
}

export function junitOption(): Option {
  return new Option('--junit <file.xml>', 'write the verdicts as JUnit XML');
}

export function adapterOption(): Option {
  return new Option('--adapter <text>', 'the adapter whose name contains this');
}

/** A command that runs kernels and keeps the run. */
export function recordingCommand(name: string): Command {
  return new Command(name)
    .addOption(adapterOption())
    .option('--report <file.html>', 'write a report of the run')
    .addOption(jsonOption());
}

export function wholeNumber(text: string, least = 1): number {
  const value = Number(text.replaceAll('_', '').trim() || NaN);
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw new InvalidArgumentError(`Expected a whole number, ${least} or more.`);
}

export function count(text: string): number {
  return wholeNumber(text);
}

export function printJson(document: object): void {
  console.log(JSON.stringify(document));
}

export function exitStatusOf(cases: { verdict: Verdict }[]): number {
  if (cases.some(({ verdict }) => verdict === 'error')) return EXIT.badInput;
  return cases.some(({ verdict }) => verdict === 'fail') ? EXIT.failed : EXIT.ok;
}
