{ args: error 'args must be set' }
+ { args+: ['--verbose'] }
