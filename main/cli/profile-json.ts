import type { CaseResult, Profile } from '@core';

export function profileJson({ profile }: CaseResult): Pick<Profile, 'lines' | 'advice' | 'dispatches'> {
  return profile ?? { lines: [], advice: [], dispatches: [] };
}
