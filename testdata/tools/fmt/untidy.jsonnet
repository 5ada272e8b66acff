#!/usr/bin/env jsonnet
local web = import "web.libsonnet";
local base = import "base.libsonnet";   # sorted with its line



# The service.
base + {
        "name": "cart", 'app.kubernetes.io/name': "it's",
   ports: [ 80,443 ],
   image: web["image"], ["tag"]: (("v1")),
   command(shell="sh",
        quiet = false):: [shell,
      "-c"],
   script: |||
          echo hi
            echo there
   |||,
   replicas: if self.name=="cart"
   then 3 else -1,  /* kept */
   sizes: [n*1_000 for n in [1,2,] if n>1][0:1:]
}
