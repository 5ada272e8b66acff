local lib = import 'broken.libsonnet';
{ a: lib.a }
