// Its package entry does not load in Node, and the module that does has no types of its own.
declare module 'wgsl_reflect/wgsl_reflect.module.js' {
  export { WgslExec, WgslParser } from 'wgsl_reflect';
}
