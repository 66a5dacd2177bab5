import { type CaseResult, countVerdicts, describeProblem, parseCaseId, type Verdict } from '@core';

export type JunitCase = Pick<CaseResult, 'id' | 'verdict' | 'summary' | 'problems'> & { seconds: number };

/** The other verdicts count as passed, and are told apart by their output. */
const ELEMENTS: Partial<Record<Verdict, string>> = { fail: 'failure', error: 'error', skip: 'skipped' };

/** XML 1.0 cannot hold these, even as references. */
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escaped(text: string): string {
  return text
    .replace(NOT_XML, '\ufffd')
    .replace(/[<>&"'\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

function group(tag: string, name: string, cases: JunitCase[], children: string[]): string {
  const { fail = 0, error = 0, skip = 0 } = countVerdicts(cases);
  const time = cases.reduce((total, { seconds }) => total + seconds, 0).toFixed(3);
  const totals = { name, tests: cases.length, failures: fail, errors: error, skipped: skip, time };
  return element(tag, totals, `\n${children.join('\n')}\n`);
}

function testCase({ id, verdict, summary, problems, seconds }: JunitCase): string {
  const { suite, test } = parseCaseId(id);
  const outcome = ELEMENTS[verdict];
  const content = outcome
    ? element(outcome, { message: summary }, escaped(problems.map(describeProblem).join('\n')))
    : element('system-out', {}, escaped(`${verdict}: ${summary}`));
  return element('testcase', { classname: `${suite}.${test}`, name: id, time: seconds.toFixed(4) }, content);
}

export function junitXml(title: string, cases: JunitCase[]): string {
  const suiteOf = ({ id }: JunitCase): string => id.split('/')[0];
  const suites = [...new Set(cases.map(suiteOf))].map((suite) => {
    const own = cases.filter((entry) => suiteOf(entry) === suite);
    return group('testsuite', suite, own, own.map(testCase));
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${group('testsuites', title, cases, suites)}\n`;
}
