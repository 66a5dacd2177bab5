import { localIdentityOf } from '@core/record/identity';
import type { Job } from '@core/record/request';
import { call } from '../host/api';
import type { Tab } from './tab';

/** Says which test a tab's runs are of. A kernel that was never saved is known by its tab. */
export async function testOf(tab: Tab): Promise<Omit<Job, 'kernel' | 'request'>> {
  const { origin, path } = tab;
  const test = { id: tab.caseId, isEdited: tab.isEditedCopy || undefined };
  if (origin.kind === 'catalog') return test;
  if (origin.kind === 'run') {
    const { identity, hostMistakes, refusal } = origin;
    return { ...test, identity, hostMistakes, refusal: tab.isEdited ? undefined : refusal };
  }
  return { ...test, identity: path ? await call('identifyKernel', { path }) : localIdentityOf(tab.id) };
}
