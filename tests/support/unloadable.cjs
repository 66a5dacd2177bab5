// Preloaded, it fails the native module whose path holds UNLOADABLE, as a system too old for it would.
const { dlopen, env } = process;
process.dlopen = (module, path, ...flags) => {
  if (path.includes(env.UNLOADABLE)) throw new Error("version `GLIBC_2.34' not found");
  return dlopen.call(process, module, path, ...flags);
};
