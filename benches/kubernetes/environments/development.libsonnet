{
  _config+:: {
    version: 'latest',
    logging: std.mergePatch(super.logging, { level: 'debug', format: 'text', sampling: null }),
    paging: false,
    appMixin+: { flags+:: { profiling: true }, container+:: { imagePullPolicy: 'Always' } },
  },
}
