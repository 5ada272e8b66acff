local database = { password: 'hunter2', port: 99999 };
local object(kind) = { apiVersion: 'v1', kind: kind, metadata: { name: 'database' } };
local secret = object('Secret') { stringData: { url: 'postgres://admin:%s@db.example.com/shop' % database.password } };
function(asText=false) [
  if asText then std.manifestYamlDoc(secret) else secret,
  object('Service') { spec: { ports: [{ port: database.port }] } },
]
