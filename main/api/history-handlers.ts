// The calls that reach the run store.
import { renderComparison, renderReport, renderSelection, renderTrend } from '../report/report';
import { exportRuns } from '../store/archive/export-runs';
import { readExport } from '../store/archive/read-export';
import { latestVerdicts, jobsOf } from '../store/catalog-runs';
import { baselineOf, compareStored } from '../store/compare-stored';
import type { RunStore } from '../store/run-store';
import type { Handlers, HistoryCall } from './contract';

export function historyHandlers(store: () => RunStore): Pick<Handlers, HistoryCall> {
  return {
    appendCases: ({ header, cases, plannedCases }) => store().append(header, cases, plannedCases),
    listRuns: ({ filter, limit }) =>
      store()
        .search.list(filter, limit)
        .map((run) => ({ ...run, file: store().tests.fileOf(run) })),
    readRun: ({ run }) => store().read(run),
    readCase: ({ run, position }) => ({
      header: store().readHeader(run),
      result: store().readCase(run, position),
    }),
    readJobs: ({ run }) => jobsOf(store(), run),
    readTrend: ({ path, ...test }) => store().tests.trend(test, path),
    readFileVerdicts: ({ files, adapter, subgroupSize }) =>
      files.map(({ identity, inputsHashes }) =>
        store().tests.latest(identity, inputsHashes, adapter, subgroupSize),
      ),
    findMissingRuns: ({ runs }) => store().search.missing(runs),
    readCatalogVerdicts: ({ adapter }) => latestVerdicts(store(), adapter),
    annotateRun: ({ run, annotations }) => store().annotate(run, annotations),
    deleteRuns: ({ runs, unlessAnnotated }) => store().delete(runs, { unlessAnnotated }),
    storeStatus: () => store().status(),
    capStore: ({ bytes }) => store().cap.change(bytes),
    findBaseline: ({ run }) => baselineOf(store(), run),
    compareRuns: ({ before, after }) => compareStored(store(), before, after),

    renderReport: ({ runs, previousProfile }) => renderReport(store(), runs, previousProfile),
    renderSelection: (selection) => renderSelection(store(), selection),
    renderComparison: ({ before, after }) => renderComparison(store(), compareStored(store(), before, after)),
    renderTrend({ runs, path, ...test }) {
      const points = store().tests.trend(test, path);
      return renderTrend(
        store(),
        test.id,
        points.filter(({ run }) => runs.includes(run)),
      );
    },
    exportRuns: ({ runs }) => exportRuns(store(), runs),
    importRuns({ name, bytes }) {
      const incoming = readExport(name, bytes);
      return { runs: [...new Set(incoming.map(({ header }) => header.id))], ...store().adopt(incoming) };
    },
  };
}
