local k = import 'kube.libsonnet';

local environment(name, tier, version) = {
  apiVersion: 'tanka.dev/v1alpha1',
  kind: 'Environment',
  metadata: { name: 'web/' + name, labels: { tier: tier } },
  spec: { namespace: name, injectLabels: tier == 'prod' },
  data: {
    b: k.object('Widget', 'b', 'example.com/v1'),
    a: k.object('Widget', 'a', 'example.com/v1') + k.in_('z-' + name),
    gadget: k.object('Gadget', 'web', 'example.com/v1') { spec: { version: version } },
  },
};

function(version='1') {
  east: environment('east', 'prod', version),
  others: [environment('east-test', 'test', version)],
}
