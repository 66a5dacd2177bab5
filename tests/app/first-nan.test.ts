// The expected cells follow from reading tests/programs/nans.mjs.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeNonFinite } from '@core/present/non-finite';
import { StoredCapture } from '@main/capture/stored-capture';
import { cliWith } from '../support/cli';
import { PROGRAMS } from '../support/programs';
import { openStore } from '../support/runs';

test('a NaN leads to its cause, and is never saved as the right answer', async () => {
  const cli = cliWith();
  const program = [process.execPath, join(PROGRAMS, 'nans.mjs')];
  const { stdout } = await cli.run('capture', '--json', '--save', 'saved', '--', ...program);
  const capture = new StoredCapture(openStore(cli.home), JSON.parse(stdout).run);
  const [own, copied, inPlace, leftAlone] = [1, 2, 3, 4].map((number) => {
    const { output, dispatch, problems } = capture.readDispatch(number);
    return dispatch.nan && describeNonFinite(output, dispatch.nan, problems);
  });
  expect(own).toEqual({ message: expect.stringMatching(/in out\[3\], and line 5 makes one/) });
  expect(copied.input).toEqual({ buffer: 'x', scalar: 2 });
  expect(inPlace.input).toEqual({ buffer: 'out', scalar: 1 });
  expect(leftAlone).toBeUndefined();

  const expectationOf = (name) => JSON.parse(cli.read(`saved/${name}.lanescope.json`).toString()).expect;
  expect(expectationOf('0003-in-place')).toBeUndefined();
  expect(expectationOf('0004-left-alone')).toBeDefined();
  expect(expectationOf('0005-overflow')).toBeUndefined();
});
