local app = import 'app.libsonnet';
local mixins = import 'mixins.libsonnet';

{
  local apps = $.apps,
  local service(name) = app($._config, name),

  apps+: {
    storefront: service('storefront') {
      route:: '/',
      memory:: '512Mi',
      availability:: 99.9,
      upstreams+:: [apps.catalog, apps.cart, apps.search],
      settings+:: { locales: ['de-DE', 'en-GB', 'en-US', 'ja-JP'], banner: 'Free delivery over 50 €' },
    },
    catalog: service('catalog') + mixins.withDatabase(apps.postgres) + {
      route:: '/api/products',
      upstreams+:: [apps.redis],
    },
    search: service('search') {
      route:: '/api/search',
      cpu:: '500m',
      memory:: '2Gi',
      upstreams+:: [apps.catalog],
      flags+:: { 'refresh-interval': '30s' },
    },
    cart: service('cart') { route:: '/api/cart', upstreams+:: [apps.redis, apps.catalog] },
    checkout: service('checkout') + mixins.withDatabase(apps.postgres) + {
      route:: '/api/checkout',
      availability:: 99.95,
      upstreams+:: [apps.cart, apps.payments, apps.queue],
    },
    payments: service('payments') + mixins.withDatabase(apps.postgres) + {
      availability:: 99.95,
      settings+:: { sandbox: true, currencies: std.set(['USD', 'EUR', 'JPY', 'GBP']) },
    },
    mailer: service('order-mailer') { replicas:: 1, upstreams+:: [apps.queue] },
  },
}
