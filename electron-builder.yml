appId: dev.lanescope.app
directories:
  buildResources: packaging
  output: .cache/packages
files:
  - out/{main,preload,renderer,report}/**
  # Only the command line needs Dawn, and Electron's installer.
  - '!node_modules/{webgpu,electron,@electron,@electron-internal,@types}/**'
# electron-builder refuses Electron as a dependency, which it has to be for `npx lanescope`.
extraMetadata:
  dependencies: null
# libsql is built against N-API, so it needs no rebuild, but a native module cannot load from an archive.
npmRebuild: false
asarUnpack:
  - node_modules/@libsql/**/*.node
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableCookieEncryption: true
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse breaks the signature, without which an Apple silicon Mac refuses to start the app.
  resetAdHocDarwinSignature: true
fileAssociations:
  - { ext: wgsl, name: WGSL shader, mimeType: text/wgsl, role: Editor }
  - { ext: wesl, name: WESL shader, mimeType: text/wesl, role: Editor }
linux:
  target: [AppImage, tar.gz]
  category: Development
  # The window system is chosen before any script runs, and WebGPU over Vulkan needs X11.
  executableArgs: [--ozone-platform=x11]
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
nsis:
  # File associations are installed only for all users.
  perMachine: true
  oneClick: false
