import type { Profile } from '@core/profile/record';
import type { CaseResult } from '@core/record/record';

export function profileJson({ profile }: CaseResult): Pick<Profile, 'lines' | 'advice' | 'dispatches'> {
  return profile ?? { lines: [], advice: [], dispatches: [] };
}
