local unread = import 'also_absent.libsonnet';
{ lib: import 'absent.libsonnet' }
