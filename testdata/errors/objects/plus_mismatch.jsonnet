{ labels: { app: 'web' } }
+ { labels+: ['tier'] }
+ { labels+: { zone: 'a' } }
