local key = 'hunter2-' + 'private';
function(fault='') {
  secrets: [{
    name: 'site',
    tls_certificate: {
      certificate_chain: { inline_string: 'public' },
      private_key: { inline_string: if fault == 'error' then std.parseInt(key) else key },
      [if fault == 'bytes' then 'password']: { inline_bytes: '!hunter2!' },
      [if fault == 'import' then 'pkcs12']: { inline_string: importstr 'absent.pem' },
    },
  }],
  clusters: [{
    name: 'redis',
    typed_extension_protocol_options: { redis: {
      '@type': 'type.googleapis.com/envoy.extensions.filters.network.redis_proxy.v3.RedisProtocolOptions',
      auth_password: { inline_string: if fault == 'inline' then error key else key },
    } },
  }],
}
