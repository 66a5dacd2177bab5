// This is all of the engine that main/, apart from its captures, may use.
export { isFinding } from '../analysis/checks/findings';
export { type Profile, profileSchema } from '../analysis/profile/record';
export { adapterFor, type Gpus } from '../backend/choice';
export { help } from '../backend/threads/help';
export type { Assignment, Threads } from '../backend/threads/threads';
export { atSubgroupSize, selectCases, textOfCase } from '../catalog/catalog';
export { catalogCaseOf, findCase } from '../catalog/own-case';
export type { CatalogCase } from '../catalog/suite';
export {
  type AdapterInfo,
  adapterInfoSchema,
  deviceKeyOf,
  type Runtime,
  VULKAN_MEMORY_MODEL_TOGGLE,
} from '../gpu/adapter';
export { Gpu, keepOpen } from '../gpu/device';
export { EXPECTED_SUFFIX } from '../judge/keep-expected';
export {
  concludeRun,
  describeRunProblem,
  describeShortfall,
  type Tally,
  tallyOf,
} from '../judge/run-verdict';
export type { Kernel } from '../kernel/kernel';
export { nameDispatch } from '../kernel/schedule';
export { SETUP_SUFFIX, setupFileOf } from '../kernel/setup-file';
export { ValueStatus } from '../oracles/comparison';
export type { LitmusRecord } from '../oracles/litmus/record';
export type { Statistics } from '../oracles/timing/record';
export { type FindingValues, findValuesOf } from '../recording/finding-values';
export { findProducer, type Producer } from '../recording/producer';
export { referenceAdapter } from '../reference/adapter';
export type { KernelFile } from '../run/load';
export { perform } from '../run/perform';
export { performCatalog, type Performer } from '../run/perform-run';
export type { Layout } from '../wgsl/layout';
export { MANIFEST, MANIFEST_LEVELS, PROJECT_FILES } from '../wgsl/manifest';
export { isShaderFile } from '../wgsl/modules';
export { decodeText, LINE_BREAK } from '../wgsl/source';
export { replayBatchSchema, replayEndSchema } from '../recording/replay/batch';
export type { ReplayOptions } from '../recording/replay/replay';
