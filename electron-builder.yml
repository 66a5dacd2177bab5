appId: dev.lanescope.app
directories:
  buildResources: packaging
  output: .cache/packages
files:
  - out/{main,preload,renderer,report}/**
  # The window has Chromium's WebGPU. Only the command line needs Dawn.
  - '!node_modules/webgpu/**'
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
