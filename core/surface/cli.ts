// This is all of the engine that the command line may use.
export { CHECKS } from '../analysis/checks/table';
export { isFinding } from '../analysis/checks/findings';
export type { Advice, Profile } from '../analysis/profile/record';
export { adapterFor, type Gpus, isNoAdapter } from '../backend/choice';
export { matchesQuery, selectCases, shardOf, SUITES } from '../catalog/catalog';
export { type CatalogCase, parseCaseId } from '../catalog/suite';
export { type AdapterInfo, describeSubgroupSizes } from '../gpu/adapter';
export type { SubgroupSize } from '../gpu/subgroup-size';
export { acceptedIn, textOfKey } from '../judge/accepted';
export { keepAsExpected } from '../judge/keep-expected';
export { concludeRun, describeRunProblem, describeShortfall, tallyOf } from '../judge/run-verdict';
export { type Conclusion, EXIT_STATUS } from '../judge/verdict';
export type { SetupPatch } from '../kernel/patch';
export { nameDispatch } from '../kernel/schedule';
export { type Benchmark, benchmarkSchema, DEFAULT_BENCHMARK, type Setup } from '../kernel/setup';
export { describeIssue, parseSetup, SETUP_SUFFIX, setupFileOf, withSetting } from '../kernel/setup-file';
export { type LitmusRecord, OUTCOME_CLASSES } from '../oracles/litmus/record';
export type { TimeSeries, Timing } from '../oracles/timing/record';
export type { DispatchCase } from '../recording/dispatch-case';
export { KernelNames } from '../recording/kernel-names';
export { CAPTURE_BUDGET } from '../recording/selection';
export { isReference } from '../reference/adapter';
export { planToRepeat } from '../run/again';
export {
  type FileTest,
  type KernelFile,
  type LoadedKernel,
  loadKernel,
  loadTests,
  patchKernel,
} from '../run/load';
export { type Batch, performRun, planOf, type RunListener, type RunPlan, titleFor } from '../run/perform-run';
export { withoutComments } from '../wgsl/preprocessor/comments';
export { type DefineValues, NAME } from '../wgsl/preprocessor/defines';
export type { OverrideValues } from '../wgsl/program';
export { decodeText, LINE_BREAK, type Sources } from '../wgsl/source';
export { measureCost } from '../recording/replay/cost';
export { jobByReplay } from '../recording/replay/dispatch-at';
export type { Edit } from '../recording/replay/edits';
export { replay } from '../recording/replay/replay';
