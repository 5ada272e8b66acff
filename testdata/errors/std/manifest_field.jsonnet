{ 'config.yaml': std.manifestYamlDoc({ servers: [{ host: error 'no host' }] }) }
