// This is all of the engine that the window's editor and setup form may use.
export type { Profile } from '../analysis/profile/record';
export {
  ADDRESS_MODES,
  COMPARE_FUNCTIONS,
  DEFAULT_BENCHMARK,
  DEFAULT_LOOP_LIMIT,
  FILTERS,
  setupJsonSchema,
} from '../kernel/setup';
export { BLANK_SETUP, settingAt, settingsIn, SETUP_SUFFIX, withSetting } from '../kernel/setup-file';
export { expectationSchema } from '../oracles/expectation';
export { foldSchema } from '../oracles/fold';
export { OPERATORS } from '../oracles/operators';
export { BUILTIN_DOCS } from '../reference/builtins/docs';
export { editorHelp } from '../run/editor-help';
export type { Outline } from '../run/outline';
export type { Completion } from '../wgsl/editor/completions';
export { describeLayout } from '../wgsl/editor/layout-table';
export type { SymbolInfo } from '../wgsl/editor/symbols';
export { NAME } from '../wgsl/preprocessor/defines';
export { namesAskedBy } from '../wgsl/preprocessor/survey';
export type { Sources } from '../wgsl/source';
export { TEXEL_FORMATS } from '../wgsl/texel-formats';
