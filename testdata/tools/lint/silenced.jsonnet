// jitsonnet-ignore-file: unused-import
local helpers = import 'lib/helpers.libsonnet';
local kept = 1;  // jitsonnet-ignore: unused-local because a script replaces it
// jitsonnet-ignore: missing-import, unused-local
local generated = [import 'generated.json'];
local wrongRule = 2;  // jitsonnet-ignore: missing-import
{}
