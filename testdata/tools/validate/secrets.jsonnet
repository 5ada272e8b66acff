local password = 'hunter2-hunter2';
local secret(name) = { apiVersion: 'v1', kind: 'Secret', metadata: { name: name } };
[
  secret('raw') { data: { password: password } },
  secret('number') { stringData: { pin: 86421357 } },
  secret('inline') { stringdata: { password: 'hunter2-hunter2' } },
  secret('valid') { stringData: { password: password } },
]
