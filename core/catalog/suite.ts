import type { AdapterInfo } from '../gpu/adapter';
import type { Kernel } from '../kernel/kernel';

export interface CatalogCase {
  /** `suite/test?param=value&...` */
  id: string;
  title: string;
  checks: string;
  failureMeans: string;
  /** Made on demand, as a sweep has many thousands. */
  kernel(): Kernel;
}

export interface CatalogOptions {
  /** Every case, not only the quick preset. */
  full: boolean;
  /** What the cases are fitted to. Without it, a typical GPU: 32 lanes and 1024 invocations. */
  adapter?: AdapterInfo;
}

export interface Suite {
  name: string;
  description: string;
  cases(options: CatalogOptions): CatalogCase[];
}

export function caseId(
  suite: string,
  test: string,
  parameters: Record<string, string | number> = {},
): string {
  const query = Object.entries(parameters).map(([name, value]) => `${name}=${value}`);
  return `${suite}/${test}${query.length > 0 ? '?' : ''}${query.join('&')}`;
}

/** The inverse of `caseId`. */
export function parseCaseId(id: string): { suite: string; test: string; parameters: Record<string, string> } {
  const [path, query] = id.split('?');
  const [suite, test = ''] = path.split('/');
  return { suite, test, parameters: Object.fromEntries(new URLSearchParams(query)) };
}
